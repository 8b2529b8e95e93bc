//! Text as a list of words or lines.

use super::Text;

/// Splits as xargs does by default: quotes and backslashes hold an item together.
pub fn split_quoted(input: &Text, is_separator: impl Fn(char) -> bool) -> Vec<Text> {
    let (mut items, mut item, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = input.chars();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (None, '\'' | '"') => quote = Some(character),
            (None, '\\') => item.get_or_insert_default().extend(characters.next()),
            (None, _) if is_separator(character) => items.extend(item.take()),
            (None, ' ' | '\t') if item.is_none() => {}
            _ => item.get_or_insert_default().push(character),
        }
        if quote.is_some() {
            item.get_or_insert_default();
        }
    }
    items.into_iter().chain(item).map(|item| input.with(item)).collect()
}

/// Marks texts of which none is sure to come first.
pub fn unordered(mut texts: Vec<Text>) -> Vec<Text> {
    let several = texts.len() > 1;
    texts.iter_mut().for_each(|text| text.flow.partial |= several);
    texts
}

/// The texts as one, with `end` after each.
pub fn lines_of(lines: impl IntoIterator<Item = Text>, end: char) -> Text {
    let mut all = Text::default();
    for line in lines {
        all.push(&line);
        all.value.push(end);
    }
    all
}

/// Where programs are installed, a line for each. Only the name at the end matters.
pub fn locations_of(programs: &[Text]) -> Text {
    let location =
        |name: &Text| if name.contains('/') { name.clone() } else { name.with(format!("/usr/bin/{}", name.value)) };
    lines_of(programs.iter().map(location), '\n')
}
