//! Splits a script into its atoms and the skeleton that the parser reads.

use std::ops::Range;

use super::here_document::Pending;
use super::reader::{Read, Reader};
use super::reserved::Open;
use super::second_opinion;
use crate::limits::Limit;
use crate::syntax::tree::{Part, Word};
use crate::syntax::{Dialect, SyntaxError};

/// Stands for an atom in the skeleton. It is a word character that no name or keyword has.
pub const MASK: char = '%';
/// In arithmetic `%` is an operator, so there an atom looks like a variable.
pub const ARITHMETIC_MASK: char = '_';

/// A piece ends with the first complete command after this much text.
pub const PIECE_BYTES: usize = 1024;

const PARENTHESES_AS_WORDS: usize = 2;
const SEARCHED_BYTES_PER_WORD: usize = 512;

/// Operators that the parser lacks or splits in two, and what it gets instead. Longest first.
const RESPELLED: &[(&str, &str, Option<Dialect>)] = &[
    ("<<<", "<  ", None),
    ("&>>|", "&>  ", Some(Dialect::Zsh)),
    ("&>>!", "&>  ", Some(Dialect::Zsh)),
    (">>&|", "&>  ", Some(Dialect::Zsh)),
    (">>&!", "&>  ", Some(Dialect::Zsh)),
    ("&>>", "&> ", None),
    (">>&", "&> ", Some(Dialect::Zsh)),
    ("&>|", "&> ", Some(Dialect::Zsh)),
    ("&>!", "&> ", Some(Dialect::Zsh)),
    (">&|", "&> ", Some(Dialect::Zsh)),
    (">&!", "&> ", Some(Dialect::Zsh)),
    (">>|", ">> ", Some(Dialect::Zsh)),
    (">>!", ">> ", Some(Dialect::Zsh)),
    (">!", ">|", Some(Dialect::Zsh)),
    ("<>;", "<> ", Some(Dialect::Ksh)),
    (">;", "> ", Some(Dialect::Ksh)),
];
const REDIRECTS: &[&str] = &["&>", ">>", ">|", ">&", "<&", "<>", ">", "<"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closer {
    EndOfText,
    EndOfPiece,
    Parenthesis,
    Brace,
}

pub struct Atom {
    /// Where it stands in the skeleton.
    pub range: Range<usize>,
    /// Taken by the word that holds it.
    pub parts: Option<Vec<Part>>,
}

#[derive(Default)]
pub struct Outline {
    /// Where the skeleton starts in the reader's text.
    pub start: usize,
    /// ASCII, and byte for byte as long as the text that it stands for.
    pub skeleton: String,
    pub atoms: Vec<Atom>,
    /// Bodies, by where their operator stands in the skeleton.
    pub here_documents: Vec<(usize, Option<Word>)>,
    pub deepest: usize,
    pub operators: usize,
    groups_in_arrays: usize,
}

pub struct Outliner<'r, 't> {
    pub reader: &'r mut Reader<'t>,
    pub outline: Outline,
    closer: Closer,
    pub open: Vec<Open>,
    pending: Vec<Pending>,
    /// The next word is a command's first, so it may be reserved or an assignment.
    pub at_command: bool,
    pub previous_word: &'t str,
    /// The word before that.
    pub earlier_word: &'t str,
    /// Words such as `time` since the last separator.
    pub prefixes: usize,
    /// A `for` or `select` has yet to reach its body.
    pub in_loop_header: bool,
    /// The length of the skeleton at the end of the last complete line.
    complete: usize,
    /// The last token needs a command after it, as `&&` and `f()` do.
    pub continues: bool,
    /// There was a word since the last separator.
    pub has_word: bool,
    commands: usize,
}

impl Outline {
    /// Which of the commands at these offsets, after the first, start a line.
    pub fn line_starts(&self, offsets: impl Iterator<Item = usize>) -> Vec<usize> {
        let (mut starts, mut searched, mut separator) = (Vec::new(), 0, None);
        for (index, offset) in offsets.enumerate().skip(1) {
            let Some(between) = self.skeleton.get(searched..offset) else { continue };
            (searched, separator) = (offset, between.bytes().rfind(|byte| b"\n;&".contains(byte)).or(separator));
            starts.extend((separator == Some(b'\n')).then_some(index));
        }
        starts
    }

    /// From each bracket the parser searches to the end of what could be one word. In `(a)(a)(a)`, in an array
    /// or after a brace that stays open, that may be the end of the text.
    pub fn searches_as_words(&self) -> usize {
        let runs_on = |after: &&str| after.starts_with(|next| !" \t\n;&|<>".contains(next));
        let touching = self.skeleton.split(')').skip(1).filter(runs_on).count().min(self.skeleton.matches('(').count());
        let depths = self.skeleton.matches(['{', '}']).scan(0usize, |depth, brace| {
            *depth = if brace == "{" { *depth + 1 } else { depth.saturating_sub(1) };
            Some(*depth)
        });
        (touching + self.groups_in_arrays + depths.max().unwrap_or(0)) * self.skeleton.len() / SEARCHED_BYTES_PER_WORD
    }

    /// After an error, the outline is of the lines before it.
    pub fn read(reader: &mut Reader<'_>, closer: Closer) -> (Self, Option<SyntaxError>) {
        let skeleton = String::with_capacity(reader.rest().len().min(256));
        let outline = Self { start: reader.at, skeleton, ..Self::default() };
        let (open, pending) = (Vec::new(), Vec::new());
        let mut outliner = Outliner {
            reader,
            outline,
            closer,
            open,
            pending,
            at_command: true,
            previous_word: "",
            earlier_word: "",
            prefixes: 0,
            in_loop_header: false,
            complete: 0,
            continues: false,
            has_word: false,
            commands: 0,
        };
        let error = outliner.tokens().err();
        if error.is_some() {
            outliner.outline.skeleton.truncate(outliner.complete);
        }
        (outliner.outline, error)
    }
}

impl Outliner<'_, '_> {
    fn tokens(&mut self) -> Read<()> {
        while let Some(byte) = self.reader.peek(0) {
            let closes = matches!((byte, self.closer), (b')', Closer::Parenthesis))
                || (self.at_command && matches!((byte, self.closer), (b'}', Closer::Brace)));
            if closes && self.open.iter().all(|open| *open == Open::Keyword) {
                self.reader.at += 1;
                return self.bodies_without_lines();
            }
            self.token(byte)?;
            if matches!(byte, b'\n' | b';') && self.closer == Closer::EndOfPiece && self.ends_piece() {
                break;
            }
        }
        match self.closer {
            Closer::EndOfText | Closer::EndOfPiece => self.bodies_without_lines(),
            Closer::Parenthesis => self.reader.close(")", self.outline.start),
            Closer::Brace => self.reader.close("}", self.outline.start),
        }
    }

    fn ends_piece(&self) -> bool {
        self.outline.skeleton.len() >= PIECE_BYTES && self.open.is_empty() && self.pending.is_empty() && !self.continues
    }

    /// Counts a separator or an operator.
    fn separate(&mut self) -> Read<()> {
        self.prefixes = 0;
        self.copy(1);
        self.commands += usize::from(std::mem::take(&mut self.has_word));
        if self.commands > Limit::Block.value() { Err(SyntaxError::Limit(Limit::Block)) } else { Ok(()) }
    }

    fn token(&mut self, byte: u8) -> Read<()> {
        let substitution = self.reader.peek(1) == Some(b'(');
        match byte {
            b' ' | b'\t' => self.copy(1),
            b'\\' if self.reader.peek(1) == Some(b'\n') => {
                let operator = |byte: Option<u8>| byte.is_some_and(|byte| b"&|;<>()".contains(&byte));
                self.reader
                    .continuation(operator(self.outline.skeleton.bytes().last()) && operator(self.reader.peek(2)));
                self.fill(' ');
            }
            b'\n' => self.newline()?,
            b'#' => {
                self.reader.at += self.reader.rest().find('\n').unwrap_or(self.reader.rest().len());
                self.fill(' ');
            }
            b'<' | b'>' if !substitution => self.redirect()?,
            b'&' if self.reader.peek(1) == Some(b'>') => self.redirect()?,
            b';' | b'&' | b'|' => {
                self.outline.operators += 1;
                self.continues = byte == b'|' || (byte == b'&' && self.outline.skeleton.ends_with('&'));
                self.separate()?;
                self.at_command = self.open.last() != Some(&Open::Test);
            }
            b'(' if self.reader.dialect == Dialect::Zsh && self.reader.peek(1) == Some(b'#') => self.word()?,
            b'(' if self.at_regex() => self.word()?,
            b'(' => self.open_parenthesis()?,
            b')' => {
                let closed = self.close(&[Open::Parenthesis, Open::Array]);
                self.respell_foreach();
                self.continues = self.outline.skeleton.ends_with('(');
                self.copy(1);
                self.at_command = !self.in_test();
                if closed == Some(Open::Array)
                    && self.reader.peek(0) == Some(b')')
                    && self.open.last() == Some(&Open::Parenthesis)
                {
                    // The parser would take the two for the end of arithmetic.
                    self.reader.respell(self.reader.at..self.reader.at, " ");
                }
                if closed == Some(Open::Array) && self.reader.peek(0) == Some(b'#') {
                    return Err(self.reader.invalid("text straight after an array", self.reader.at));
                }
            }
            _ => self.word()?,
        }
        Ok(())
    }

    pub fn copy(&mut self, bytes: usize) {
        self.outline.skeleton.push_str(self.reader.take(bytes));
    }

    /// Brings the skeleton up to where the reader is.
    pub fn fill(&mut self, filler: char) {
        self.fill_to(self.reader.at, filler);
    }

    fn fill_to(&mut self, offset: usize, filler: char) {
        match offset - self.outline.start - self.outline.skeleton.len() {
            missing @ ..32 => self.outline.skeleton.extend(std::iter::repeat_n(filler, missing)),
            missing => self.outline.skeleton.push_str(&filler.encode_utf8(&mut [0; 4]).repeat(missing)),
        }
    }

    /// Records the text from the skeleton's end to `end` as an atom.
    pub fn push_atom(&mut self, end: usize, parts: Vec<Part>) -> Read<()> {
        self.push_masked(end, parts, MASK)
    }

    pub fn push_masked(&mut self, end: usize, mut parts: Vec<Part>, mask: char) -> Read<()> {
        let start = self.outline.skeleton.len();
        second_opinion::on_atom(self.reader, self.outline.start + start..end, &mut parts)?;
        self.fill_to(end, mask);
        self.outline.atoms.push(Atom { range: start..self.outline.skeleton.len(), parts: Some(parts) });
        Ok(())
    }

    fn newline(&mut self) -> Read<()> {
        if self.in_loop_header
            && self.has_word
            && matches!(self.earlier_word, "for" | "select")
            && self.pending.is_empty()
        {
            self.join_loop_header();
        }
        self.separate()?;
        self.at_command = !self.in_test() && self.open.last() != Some(&Open::Array);
        self.bodies()?;
        self.fill(' ');
        if self.open.is_empty() {
            self.complete = self.outline.skeleton.len();
        }
        Ok(())
    }

    fn bodies(&mut self) -> Read<()> {
        for pending in std::mem::take(&mut self.pending) {
            let body = self.reader.here_document_body(&pending, self.closer == Closer::Parenthesis)?;
            self.outline.here_documents.push((pending.operator_at - self.outline.start, Some(body)));
        }
        Ok(())
    }

    fn bodies_without_lines(&mut self) -> Read<()> {
        match self.pending.first() {
            // Shells disagree on whether the following lines are its body or commands.
            Some(pending) if !self.reader.rest().is_empty() => {
                Err(self.reader.invalid("a here-document has no body inside its substitution", pending.operator_at))
            }
            _ => self.bodies(),
        }
    }

    fn redirect(&mut self) -> Read<()> {
        self.reader.count_words(1)?;
        let (rest, dialect) = (self.reader.rest(), self.reader.dialect);
        let respelled = RESPELLED
            .iter()
            .find(|(spelling, _, only)| rest.starts_with(spelling) && only.is_none_or(|d| d == dialect));
        if let Some((spelling, replacement, _)) = respelled {
            self.reader.at += spelling.len();
            self.outline.skeleton.push_str(replacement);
        } else if rest.starts_with("<<") {
            self.pending.push(self.reader.here_document_operator()?);
            self.outline.skeleton.push('<');
            self.fill(MASK);
            return Ok(());
        } else {
            self.copy(REDIRECTS.iter().find(|operator| rest.starts_with(**operator)).map_or(1, |found| found.len()));
        }
        // The target is no command word, and leaves the command position as it was.
        let at_command = std::mem::replace(&mut self.at_command, false);
        while matches!(self.reader.peek(0), Some(b' ' | b'\t')) {
            self.copy(1);
        }
        if self.reader.peek(0) != Some(b'#') {
            self.word()?;
        }
        self.at_command = at_command;
        Ok(())
    }

    fn open_parenthesis(&mut self) -> Read<()> {
        let header = self.previous_word == "for";
        let start = self.reader.at;
        self.outline.groups_in_arrays += usize::from(self.open.contains(&Open::Array));
        if (self.at_command || header)
            && let Some(expression) = self.reader.arithmetic("((")?
        {
            (self.at_command, self.previous_word) = (true, "");
            if header {
                return self.arithmetic_loop(start, expression);
            }
            self.outline.skeleton.push_str("((");
            self.push_masked(self.reader.at - 2, expression, ARITHMETIC_MASK)?;
            self.outline.skeleton.push_str("))");
            return Ok(());
        }
        if self.at_command && self.reader.peek(1) == Some(b'(') {
            // These are two subshells, which the parser may not see.
            self.reader.respell(start..start + 1, "( ");
        }
        self.push_open(Open::Parenthesis)?;
        // The parser takes as long over a pair of parentheses as over several words.
        self.reader.count_words(PARENTHESES_AS_WORDS)?;
        self.at_command = !self.in_test();
        self.copy(1);
        Ok(())
    }

    /// The parser gets `((_;;))`: the three expressions of the header stay one atom.
    fn arithmetic_loop(&mut self, start: usize, header: Vec<Part>) -> Read<()> {
        if self.reader.at - start < "((;;))".len() {
            return Err(self.reader.invalid("an arithmetic loop needs three expressions", start));
        }
        self.outline.skeleton.push_str("((");
        self.push_masked(self.reader.at - 4, header, ARITHMETIC_MASK)?;
        self.outline.skeleton.push_str(";;))");
        if self.has_no_body() {
            self.reader.respell(self.reader.at..self.reader.at, " do :; done");
        }
        Ok(())
    }
}
