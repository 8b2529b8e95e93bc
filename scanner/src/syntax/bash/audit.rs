//! Hands atoms to the words that hold them, and proves afterwards that lowering left nothing out.

use std::ops::Range;

use super::outline::{MASK, Outline};
use super::words::is_plain;
use crate::syntax::Origin;
use crate::syntax::tree::{Command, Part, Span, Word, push_text};

/// All that may stand in a script outside its words, besides operators and descriptors.
pub const RESERVED: &[&str] = &[
    "always", "case", "coproc", "do", "done", "elif", "else", "end", "esac", "fi", "for", "foreach", "function", "if",
    "in", "-p", "repeat", "select", "then", "time", "until", "while",
];

pub fn in_word(byte: &u8) -> bool {
    is_plain(*byte) || *byte == MASK as u8
}

pub struct Ledger<'t> {
    /// The text that the skeleton stands for.
    pub text: &'t str,
    origin: Origin,
    outline: Outline,
    /// The skeleton, blanked where a node has claimed it.
    unclaimed: Vec<u8>,
    /// A word that the parser and the shell end in different places.
    misread_word: Option<Range<usize>>,
}

impl<'t> Ledger<'t> {
    pub fn new(text: &'t str, origin: Origin, outline: Outline) -> Self {
        let range = outline.start..outline.start + outline.skeleton.len();
        let unclaimed = outline.skeleton.clone().into_bytes();
        Self { text: &text[range.clone()], origin: origin.nested(range, true), outline, unclaimed, misread_word: None }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        self.origin.span(range)
    }

    pub fn span_of_command(&self, range: Range<usize>) -> Span {
        let masked = self.outline.skeleton.get(range.clone()).unwrap_or_default();
        self.span(range.start..range.start + masked.trim_end_matches([' ', '\t', '\n', ';', '&', '|']).len())
    }

    /// Marks text as understood.
    pub fn claim(&mut self, range: Range<usize>) {
        self.unclaimed.get_mut(range).unwrap_or_default().fill(b' ');
    }

    /// The word at `range`: its atoms, and the plain text between them.
    pub fn word(&mut self, range: Range<usize>) -> Word {
        let first = self.outline.atoms.partition_point(|atom| atom.range.start < range.start);
        let (mut parts, mut at) = (Vec::with_capacity(1), range.start);
        let plain = |parts: &mut Vec<Part>, range: Range<usize>| match self.text.get(range) {
            Some("") | None => {}
            Some(text) => push_text(parts, text, false),
        };
        // An atom that the range cuts in two stays behind, for the audit to find.
        for atom in self.outline.atoms[first..].iter_mut().take_while(|atom| atom.range.end <= range.end) {
            plain(&mut parts, at..atom.range.start);
            parts.extend(atom.parts.take().unwrap_or_default());
            at = atom.range.end;
        }
        plain(&mut parts, at..range.end);
        let continues = |offset: usize| self.outline.skeleton.as_bytes().get(offset).is_some_and(in_word);
        let runs_on = self.outline.skeleton.get(range.clone()).is_some_and(|word| word.contains([' ', '\t', '\n']));
        if runs_on || (!range.is_empty() && continues(range.end - 1) && continues(range.end)) {
            self.misread_word.get_or_insert(range.clone());
        }
        self.claim(range.clone());
        Word { parts, span: self.span(range) }
    }

    /// The body of the here-document whose operator stands at `offset`.
    pub fn here_document(&mut self, offset: usize) -> Option<Word> {
        let index = self.outline.here_documents.binary_search_by_key(&offset, |(at, _)| *at).ok()?;
        self.outline.here_documents[index].1.take()
    }

    /// Returns a stand-in for whatever no lowered node accounts for.
    pub fn audit(&self) -> Option<Command> {
        let atom = self.outline.atoms.iter().find(|atom| atom.parts.is_some()).map(|atom| atom.range.clone());
        let body = || self.outline.here_documents.iter().find(|(_, body)| body.is_some()).map(|(at, _)| *at..*at);
        let range = atom.or_else(body).or(self.misread_word.clone()).or_else(|| self.unclaimed_word())?;
        Some(Command::Unread { span: self.span(range), why: "the parser left this text out".into() })
    }

    fn unclaimed_word(&self) -> Option<Range<usize>> {
        let mut rest = &self.unclaimed[..];
        loop {
            while let Some(after) = rest.strip_prefix(&[b' '; 16]) {
                rest = after;
            }
            let length = rest.iter().take_while(|byte| in_word(byte)).count();
            let (token, at) = (&rest[..length], self.unclaimed.len() - rest.len());
            if !token.iter().all(u8::is_ascii_digit) && !RESERVED.iter().any(|word| word.as_bytes() == token) {
                return Some(at..at + length);
            }
            rest = rest.get(length + 1..)?;
        }
    }
}
