//! Text to tree. No other module names a shell parser crate.

mod bash;
#[cfg(test)]
mod contract;
pub mod escapes;
mod posix;
mod posix_repairs;
pub mod tree;

use std::ops::Range;

use crate::limits::Limit;
use tree::{Command, Part, Script, Span};

/// One way to read shell text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Bash,
    Zsh,
    Ksh,
    Posix,
}

impl Dialect {
    /// Its own entry in a table's row.
    pub fn column<T>(self, [bash, zsh, ksh, posix]: [T; 4]) -> T {
        match self {
            Self::Bash => bash,
            Self::Zsh => zsh,
            Self::Ksh => ksh,
            Self::Posix => posix,
        }
    }
}

/// What a front end made of a text.
#[derive(Debug, Default)]
pub struct Reading {
    pub script: Script,
    /// Which of its commands, after the first, start a line. Only the bash front end says.
    pub line_starts: Vec<usize>,
    pub error: Option<SyntaxError>,
    /// How many of the script's commands come after the error. The parser guessed where they start.
    recovered: usize,
    /// How often the text was repaired and parsed again.
    pub repairs: usize,
    /// How many bytes each of those parses read again, beyond what an ordinary text needs.
    pub reread: usize,
}

/// What the bash front end made of a text that is only expanded.
pub struct Expansions {
    pub parts: Result<Vec<Part>, SyntaxError>,
    pub reread: usize,
}

#[derive(Clone, Debug)]
pub enum SyntaxError {
    Invalid { message: String, span: Span },
    Limit(Limit),
}

/// Each way in which shells of this dialect read the text. Nearly always there is one.
pub fn parse(text: &str, dialect: Dialect) -> Vec<Reading> {
    match dialect {
        Dialect::Posix => posix::parse(text),
        _ if text.len() > Limit::Size.value() => vec![Reading::past(Limit::Size)],
        Dialect::Bash | Dialect::Zsh | Dialect::Ksh => vec![bash::parse(text, dialect)],
    }
}

/// The one reading of a dash that takes `$'` for a dollar sign and a plain quote.
pub fn parse_as_old_dash(text: &str) -> Reading {
    posix::parse_without_dollar_quotes(text)
}

/// Reads text that a shell expands as it does a here-document: prompts and subscripts.
pub fn parse_expansions(text: &str, dialect: Dialect) -> Expansions {
    bash::parse_expansions(text, if dialect == Dialect::Zsh { dialect } else { Dialect::Bash })
}

impl Reading {
    fn failed(error: SyntaxError) -> Self {
        Self { error: Some(error), ..Self::default() }
    }

    fn past(limit: Limit) -> Self {
        Self::failed(SyntaxError::Limit(limit))
    }

    pub fn before_error(&self) -> &[Command] {
        &self.script[..self.script.len() - self.recovered]
    }

    /// For text that the shell parses only when it gets there, so that an error is no parse failure.
    fn deferred(mut self) -> Result<Script, SyntaxError> {
        match self.error {
            None => {}
            Some(SyntaxError::Invalid { message, span }) => self.script.push(Command::Unread { span, why: message }),
            Some(limit @ SyntaxError::Limit(_)) => return Err(limit),
        }
        Ok(self.script)
    }
}

/// Where a text being parsed stands in the outermost one.
#[derive(Clone, Copy, Debug)]
enum Origin {
    Offset(usize),
    /// The text was rewritten, so all that is known is what holds it.
    Within(Span),
}

impl Origin {
    fn span(self, range: Range<usize>) -> Span {
        match self {
            Self::Offset(base) => Span { start: base + range.start, end: base + range.end },
            Self::Within(span) => span,
        }
    }

    /// The origin of the text at `range`, which is `verbatim` or was rewritten.
    fn nested(self, range: Range<usize>, verbatim: bool) -> Self {
        match self {
            Self::Offset(base) if verbatim => Self::Offset(base + range.start),
            Self::Offset(_) | Self::Within(_) => Self::Within(self.span(range)),
        }
    }
}

pub fn parser_accepts(text: &str) -> bool {
    bash::run_parser(text, Dialect::Bash).is_ok()
}
