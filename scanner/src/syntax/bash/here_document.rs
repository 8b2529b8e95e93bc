//! Finds where a here-document ends, and reads its body.

use std::rc::Rc;

use super::reader::{Context, Read, Reader};
use super::second_opinion;
use crate::syntax::escapes::{self, Escapes};
use crate::syntax::tree::{Part, Substitution, Word};
use crate::syntax::{Reading, SyntaxError};

/// A here-document whose body starts on the next line.
pub struct Pending {
    pub operator_at: usize,
    delimiter: String,
    quoted: bool,
    strip_tabs: bool,
}

impl Reader<'_> {
    /// Reads `<<` or `<<-`, and the end word.
    pub fn here_document_operator(&mut self) -> Read<Pending> {
        let operator_at = self.at;
        self.at += 2;
        let strip_tabs = self.eat("-");
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        let (mut delimiter, mut quoted, word_at) = (String::new(), false, self.at);
        while self.peek(0).is_some_and(|byte| !b" \t\n;&|<>()".contains(&byte)) {
            let start = self.at;
            if !self.atom(Context::Unquoted, &mut Vec::new())? {
                self.take_char();
            }
            // The end word loses its quotes, but nothing in it is expanded.
            let raw = &self.text[start..self.at];
            quoted |= raw != "\\\n" && (raw.starts_with(['\\', '\'', '"']) || raw.starts_with("$'"));
            match raw.as_bytes() {
                [b'\\', b'\n'] => {}
                [b'\\', _, ..] => delimiter.push_str(&raw[1..]),
                [b'\'', ..] => delimiter.push_str(&raw[1..raw.len() - 1]),
                [b'$', b'\'', ..] => delimiter.push_str(&escapes::decode(&raw[2..raw.len() - 1], Escapes::AnsiC)),
                [b'$'] if self.peek(0) == Some(b'"') => {}
                [b'"', ..] => delimiter.push_str(&without_double_quote_escapes(&raw[1..raw.len() - 1])),
                _ => delimiter.push_str(raw),
            }
        }
        if self.at == word_at {
            return Err(self.invalid("a here-document needs an end word", operator_at));
        }
        Ok(Pending { operator_at, delimiter, quoted, strip_tabs })
    }

    /// Reads a body and its end line. The end of the text ends it too, as in bash.
    pub fn here_document_body(&mut self, pending: &Pending, in_substitution: bool) -> Read<Word> {
        let start = self.at;
        let mut body = String::new();
        while !self.rest().is_empty() {
            let (line_at, length_before) = (self.at, body.len());
            while pending.strip_tabs && self.eat("\t") {}
            if in_substitution && self.rest().strip_prefix(&pending.delimiter).is_some_and(|end| end.starts_with(')')) {
                self.at += pending.delimiter.len();
                break;
            }
            self.logical_line(&mut body, !pending.quoted);
            if body[length_before..] == pending.delimiter && self.at > line_at {
                body.truncate(length_before);
                break;
            }
            body.push('\n');
        }
        let span = self.origin.span(start..self.at);
        if pending.quoted {
            return Ok(Word::quoted(body, span));
        }
        let origin = self.origin.nested(start..self.at, self.text[start..].starts_with(&body));
        let parts = self.inner(&body, origin)?.until_settled(|reader| {
            let mut parts = Vec::new();
            match reader.parts_into(&mut parts, Context::HereDocument, b"") {
                Ok(()) => second_opinion::on_here_document(reader, &mut parts)?,
                Err(error @ SyntaxError::Invalid { .. }) => {
                    parts.push(Part::Substitution(Rc::new(Reading::failed(error).deferred()?), Substitution::Output));
                }
                Err(limit @ SyntaxError::Limit(_)) => return Err(limit),
            }
            Ok(parts)
        })??;
        Ok(Word { parts: vec![Part::DoubleQuoted(parts)], span })
    }

    /// Adds a line to `body` without its newline. Continued lines are joined before the end word is looked for.
    fn logical_line(&mut self, body: &mut String, continuations: bool) {
        loop {
            let line = self.take(self.rest().find('\n').unwrap_or(self.rest().len()));
            let backslashes = line.len() - line.trim_end_matches('\\').len();
            let continued = self.eat("\n") && continuations && backslashes % 2 == 1;
            body.push_str(&line[..line.len() - usize::from(continued)]);
            if !continued {
                return;
            }
        }
    }
}

fn without_double_quote_escapes(text: &str) -> String {
    let mut characters = text.chars().peekable();
    let mut plain = String::new();
    while let Some(character) = characters.next() {
        let escaped = (character == '\\').then(|| characters.next_if(|&next| "$`\"\\".contains(next)));
        plain.push(escaped.flatten().unwrap_or(character));
    }
    plain
}
