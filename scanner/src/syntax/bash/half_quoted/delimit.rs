//! Finds where half-quoted text ends, and whether its expansion will see more than that pass did.

use std::ops::Range;

use crate::syntax::Dialect;
use crate::syntax::bash::reader::{Context, Read, Reader, Stage, escapes_in};
use crate::syntax::bash::words::is_plain;
use crate::syntax::escapes::{self, Escapes};
use crate::syntax::tree::{Part, push_text};

/// The quotes that hide the end of the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quotes {
    All,
    Double,
    None,
}

/// A stretch that the shell has replaced by the time it expands.
pub type Rewrite = (Range<usize>, String);

/// Text whose end has been found.
#[derive(Default)]
pub struct Delimited {
    pub parts: Vec<Part>,
    pub range: Range<usize>,
    /// Whether expansion sees more than `parts` has.
    pub hides: bool,
    pub rewritten: Vec<Rewrite>,
    pub brackets: Brackets,
}

#[derive(Default)]
pub struct Brackets {
    round: usize,
    square: usize,
    has_stray_square: bool,
}

impl Brackets {
    pub fn squares_pair_up(&self) -> bool {
        self.square == 0 && !self.has_stray_square
    }

    fn count(&mut self, byte: u8) {
        match byte {
            b'(' => self.round += 1,
            b')' => self.round = self.round.saturating_sub(1),
            b'[' => self.square += 1,
            b']' if self.square > 0 => self.square -= 1,
            b']' => self.has_stray_square = true,
            _ => {}
        }
    }

    /// Whether an open bracket keeps this byte from ending the text.
    fn hide(&self, byte: u8, dialect: Dialect) -> bool {
        match byte {
            b')' | b':' | b' ' | b'|' => self.round > 0,
            b']' => self.square > 0,
            b'\n' => self.square > 0 && dialect != Dialect::Zsh,
            _ => false,
        }
    }
}

impl Reader<'_> {
    pub(super) fn delimit(&mut self, context: Context, quotes: Quotes, stops: &[u8]) -> Read<Delimited> {
        let (start, mut text) = (self.at, Delimited::default());
        let loses_quotes = (self.dialect, context, quotes) == (Dialect::Bash, Context::QuotedOperand, Quotes::None);
        let (mut is_in_quotes, mut lost) = (false, Vec::new());
        while let Some(byte) = self.peek(0) {
            if stops.contains(&byte) && !text.brackets.hide(byte, self.dialect) {
                break;
            }
            if quotes == Quotes::All
                && (self.single_quote(context, &mut text)? || self.bash_oddity(stops, &mut text)?)
            {
                continue;
            }
            let from = self.at;
            match (byte, self.peek(1)) {
                (b'"', _) if quotes == Quotes::None => {
                    is_in_quotes ^= loses_quotes;
                    lost.extend(loses_quotes.then_some(from));
                    self.at += 1;
                    continue;
                }
                (b'\\', Some(next)) if is_in_quotes && next != b'\n' && !escapes_in(Context::DoubleQuotes, next) => {
                    lost.push(from);
                    self.at += 1;
                }
                (b'$', Some(b'(')) if quotes == Quotes::None && self.stage == Stage::Expanding => {
                    self.late_substitution(context, &mut text.parts)?;
                    continue;
                }
                _ if self.atom(context, &mut text.parts)? => continue,
                // In zsh's `((`, a backslash hides only a closing parenthesis.
                (b'\\', Some(b'(')) if quotes == Quotes::None && stops == b")" => self.at += 1,
                (b'\\', _) => {
                    self.at += 1;
                    self.take_char();
                }
                _ => {
                    text.brackets.count(byte);
                    self.take_char();
                    self.at += self.rest().bytes().take_while(|byte| is_plain(*byte)).count();
                }
            }
            push_text(&mut text.parts, &self.text[from..self.at], true);
        }
        // Until line continuations are gone, a substitution's quotes may pass for the word's own.
        if self.is_settled() {
            lost.into_iter().for_each(|at| self.respell(at..at + 1, ""));
        }
        Ok(Delimited { range: start..self.at, ..text })
    }

    /// Reads the `'…'` or `$'…'` that starts here, if one does.
    fn single_quote(&mut self, context: Context, text: &mut Delimited) -> Read<bool> {
        let from = self.at;
        let content = if self.rest().starts_with('\'') {
            self.atom(Context::Unquoted, &mut Vec::new())?;
            self.text[from..self.at].to_owned()
        } else if self.rest().starts_with("$'") {
            let decoded = escapes::decode(self.delimited("$'", "'")?, Escapes::AnsiC);
            // Only in arithmetic does it stay in quotes, which keep a backslash from what follows.
            let quote = if context == Context::Arithmetic { "'" } else { "" };
            text.rewritten.push((from..self.at, format!("{quote}{decoded}{quote}")));
            decoded
        } else {
            return Ok(false);
        };
        text.hides |= content.contains(['$', '`', '"', '\\']);
        push_text(&mut text.parts, &content, true);
        Ok(true)
    }

    /// Steps over what bash's parser takes otherwise than its expansion does, if that starts here.
    fn bash_oddity(&mut self, stops: &[u8], text: &mut Delimited) -> Read<bool> {
        let from = self.at;
        match self.rest().as_bytes() {
            _ if self.dialect != Dialect::Bash => return Ok(false),
            // A text to translate. In a here-document it is none, so the sign stays where it could start a command.
            [b'$', b'"', next, ..] if !b"({[\"\\".contains(next) => {
                self.at += 1;
                text.rewritten.push((from..self.at, String::new()));
            }
            // The brackets of arithmetic are counted without regard to these expansions.
            [b'$', b'{' | b'[', ..] if matches!(stops, b")" | b"]") => {
                self.at += 1;
                text.hides = true;
            }
            // A process substitution hides a brace, though it is never run.
            [b'<' | b'>', b'(', ..] if stops.contains(&b'}') => {
                let substitution = self.atom(Context::Unquoted, &mut Vec::new()).map(Some);
                if self.keep_or_back_to(from, substitution)?.is_none() {
                    return Ok(false);
                }
                text.hides = true;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
