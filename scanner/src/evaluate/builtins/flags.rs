//! The options of builtins, which are single letters before the operands.

use crate::text::Text;

/// A builtin's options: each letter, with its value if it is among `valued`.
pub struct Flags<'a> {
    pub given: Vec<(char, Option<Text>)>,
    pub operands: &'a [Text],
}

impl<'a> Flags<'a> {
    pub fn parse(arguments: &'a [Text], valued: &str) -> Self {
        let (mut given, mut operands) = (Vec::new(), &arguments[1..]);
        while let [first, rest @ ..] = operands
            && let Some(letters) = first.strip_prefix('-').filter(|letters| !letters.is_empty())
        {
            operands = rest;
            if letters == "-" {
                break;
            }
            for (at, letter) in letters.char_indices() {
                if !valued.contains(letter) {
                    given.push((letter, None));
                    continue;
                }
                let attached = &letters[at + letter.len_utf8()..];
                let value =
                    if attached.is_empty() { operands.split_off_first().cloned() } else { Some(first.with(attached)) };
                given.push((letter, value));
                break;
            }
        }
        Self { given, operands }
    }

    pub fn has(&self, letter: char) -> bool {
        self.given.iter().any(|(own, _)| *own == letter)
    }

    pub fn value(&self, letter: char) -> Option<&Text> {
        self.given.iter().rfind(|(own, _)| *own == letter)?.1.as_ref()
    }
}

pub fn after_options<'a>(arguments: &'a [Text], valued: &str) -> &'a [Text] {
    Flags::parse(arguments, valued).operands
}
