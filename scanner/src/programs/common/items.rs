//! The items that `xargs` and its kin build commands from.

use crate::path;
use crate::process::{Manner, Process};
use crate::programs::options::Given;
use crate::syntax::escapes::{self, Escapes};
use crate::text::{ANY, NUMBER, Text};

/// With more inputs than this, a command is followed for a sample, for all that are guarded, and for the rest as
/// crowds.
const MOST_RUNS: usize = 200;

pub fn thinned(process: &mut dyn Process<'_>, items: Vec<Text>) -> Vec<Text> {
    process.gather(items, MOST_RUNS)
}

pub fn split_at(input: &Text, delimiter: char) -> Vec<Text> {
    input.split(delimiter).filter(|item| !item.is_empty()).map(|item| input.with(item)).collect()
}

/// The character that an option's value names, or a NUL if the option for that was given.
pub fn delimiter(given: Option<&Text>, null: Option<&Given>) -> Option<char> {
    let named = given.and_then(|text| escapes::decode(text, Escapes::Format).chars().next());
    named.or(null.map(|_| '\0'))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Positions {
    Unnumbered,
    /// `{2}` is the second item, and `{=…=}` is code.
    Numbered,
}

/// Fills in `{}`, `{.}`, `{/}`, `{//}` and `{/.}`.
pub fn filled(template: &str, items: &[&Text], positions: Positions, quote: impl Fn(&str) -> String) -> String {
    let (mut text, mut rest, numbered) = (String::new(), template, positions == Positions::Numbered);
    while let Some((before, after)) = rest.split_once('{') {
        let inside = after.get(..after.bytes().take(256).position(|byte| byte == b'}').unwrap_or(usize::MAX));
        let replacement = inside.and_then(|inside| {
            let (position, modifier) =
                inside.split_at(inside.bytes().take_while(|byte| numbered && byte.is_ascii_digit()).count());
            let chosen = position.parse::<usize>().map_or(Some(items), |n| items.get(n.saturating_sub(1)..n.max(1)))?;
            let stem = |name: &str| {
                name.rsplit_once('.').filter(|(_, end)| !end.contains('/')).map_or(name, |(stem, _)| stem).to_owned()
            };
            let modify = |item: &&Text| match modifier {
                "" => Some(item.value.clone()),
                "." => Some(stem(item)),
                "/" | "%" => Some(path::base_name(item).into()),
                "//" => Some(path::parent(item).into()),
                "/." | "%." => Some(stem(path::base_name(item))),
                "#" => Some(NUMBER.into()),
                _ => (numbered && modifier.starts_with('=') && modifier.ends_with('=')).then(|| ANY.into()),
            };
            Some(chosen.iter().map(|item| Some(quote(&modify(item)?))).collect::<Option<Vec<_>>>()?.join(" "))
        });
        text.push_str(before);
        text.push_str(replacement.as_deref().unwrap_or("{"));
        rest = if replacement.is_some() { &after[inside.map_or(0, str::len) + 1..] } else { after };
    }
    text + rest
}

/// Runs a command that was built for one file of a search.
pub fn run_for(process: &mut dyn Process<'_>, file: &Text, command: &[Text]) {
    if file.flow.partial {
        process.within(Manner::Doubtful, &mut |process| process.run(command));
    } else {
        process.run(command);
    }
}
