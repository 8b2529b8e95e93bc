//! Collects the pieces of a word, and splits them into fields.
//!
//! Of words that a filter may have dropped, all, none and single ones are tried, and no other selection.

use std::ops::Range;

use crate::pattern;
use crate::text::{Flow, Text};

/// How a piece of a word is treated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Quoted,
    /// As quoted, except that it makes no field when it is empty.
    Whole,
    /// Unquoted in the source: it globs, but does not split.
    Literal,
    /// The result of an unquoted expansion: it splits and globs.
    Expanded,
}

#[derive(Default)]
pub struct Pieces {
    /// `None` stands between the elements of `$@` or an array.
    pieces: Vec<Option<(String, Quoting)>>,
    pub flow: Flow,
    /// What stands between elements where the word is not split, if that is no space.
    pub joiner: Option<String>,
}

#[derive(Default)]
pub struct Field {
    pub text: String,
    /// Where it is quoted.
    quoted: Vec<Range<usize>>,
    pub globs: bool,
    /// It has an unquoted sign that is a pattern only under zsh's `extended_glob`.
    pub has_extended_signs: bool,
    started: bool,
}

impl Field {
    fn push(&mut self, text: &str, quoting: Quoting) {
        let start = self.text.len();
        self.text.push_str(text);
        self.started |= quoting == Quoting::Quoted || !text.is_empty();
        match quoting {
            Quoting::Quoted | Quoting::Whole => {
                self.quoted.extend((!text.is_empty()).then_some(start..self.text.len()))
            }
            Quoting::Literal | Quoting::Expanded => {
                self.globs |= pattern::is_pattern(text);
                self.has_extended_signs |= text.contains(['^', '#']);
            }
        }
    }

    /// The text with its quoted characters escaped.
    pub fn pattern(&self) -> String {
        crate::spelling::settled(self.escaped(pattern::escape_into))
    }

    pub fn escaped(&self, escape_into: fn(&mut String, &str)) -> String {
        let (mut pattern, mut at) = (String::with_capacity(self.text.len()), 0);
        for quoted in &self.quoted {
            pattern.push_str(&self.text[at..quoted.start]);
            escape_into(&mut pattern, &self.text[quoted.clone()]);
            at = quoted.end;
        }
        pattern + &self.text[at..]
    }
}

impl Pieces {
    pub fn push_str(&mut self, text: &str, quoting: Quoting) {
        self.pieces.push(Some((text.into(), quoting)));
    }

    pub fn push(&mut self, text: &Text, quoting: Quoting) {
        self.flow.add(&text.flow);
        self.push_str(text, quoting);
    }

    pub fn push_all(&mut self, texts: &[Text], quoting: Quoting) {
        for (index, text) in texts.iter().enumerate() {
            if index > 0 {
                self.pieces.push(None);
            }
            self.push(text, quoting);
        }
    }

    pub fn size(&self) -> usize {
        self.pieces.iter().flatten().map(|(text, _)| text.len() + 1).sum()
    }

    pub fn splits(&self) -> bool {
        self.pieces.iter().flatten().any(|(_, quoting)| *quoting == Quoting::Expanded)
    }

    /// All of it as one field, as in an assignment.
    pub fn joined(&self) -> Field {
        let mut field = Field::default();
        for piece in &self.pieces {
            let (text, quoting) = piece
                .as_ref()
                .map_or((self.joiner.as_deref().unwrap_or(" "), Quoting::Quoted), |(text, quoting)| (text, *quoting));
            field.push(text, quoting);
        }
        field
    }

    pub fn split(&self, separators: &str) -> Vec<Field> {
        let (mut fields, mut field) = (Vec::new(), Field::default());
        // White space and one other separator next to it end a single field.
        let mut after_space = false;
        for piece in &self.pieces {
            match piece {
                Some((text, Quoting::Expanded)) => {
                    for character in text.chars() {
                        if !separators.contains(character) {
                            field.push(character.encode_utf8(&mut [0; 4]), Quoting::Expanded);
                            continue;
                        }
                        let space = matches!(character, ' ' | '\t' | '\n');
                        let started = field.started;
                        if started || !(space || after_space) {
                            fields.push(std::mem::take(&mut field));
                        }
                        after_space = space && (started || after_space);
                    }
                }
                Some((text, quoting)) => field.push(text, *quoting),
                None if field.started => fields.push(std::mem::take(&mut field)),
                None => {}
            }
        }
        fields.extend(field.started.then_some(field));
        fields
    }
}
