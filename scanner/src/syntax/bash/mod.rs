//! The front end for bash, zsh and ksh.
//!
//! shuck-parser reads the grammar well and the inside of words unreliably. So the [`outline`] reads each
//! quote, expansion and here-document (an *atom*), and the parser gets a *skeleton* of the same length with
//! those masked. [`lower`] puts the two together, and the [`audit`] proves that nothing fell between.

mod allowance;
mod audit;
mod half_quoted;
mod here_document;
mod lower;
mod lower_compound;
mod outline;
mod parameter;
mod plain;
mod reader;
mod reserved;
pub(super) mod second_opinion;
mod words;

use shuck_parser::parser::{ParseResult, ParseStatus, Parser};
use shuck_parser::{ShellDialect, ShellProfile};

use super::{Dialect, Expansions, Origin, Reading, SyntaxError};
use crate::limits::{Limit, with_stack};
use allowance::Allowance;
use outline::{Closer, Outline, PIECE_BYTES};
use reader::{Context, Reader};

/// The parser reports its own limits as errors, in these words.
const PARSER_LIMITS: [(&str, Limit); 2] = [("too long", Limit::Chain), ("too deep", Limit::Nesting)];

pub(super) fn parse(text: &str, dialect: Dialect) -> Reading {
    let allowance = Allowance::new(text);
    let reading = Reader::new(text, dialect, Origin::Offset(0), 0, &allowance).whole_script();
    Reading { reread: allowance.excess(), ..reading }
}

pub(super) fn parse_expansions(text: &str, dialect: Dialect) -> Expansions {
    let allowance = Allowance::new(text);
    let reader = Reader::new(text, dialect, Origin::Offset(0), 0, &allowance);
    let parts = reader.until_settled(|reader| reader.parts(Context::HereDocument, b"")).flatten();
    Expansions { parts, reread: allowance.excess() }
}

impl Reader<'_> {
    fn whole_script(self) -> Reading {
        let read = |reader: &mut Reader<'_>| {
            reader.script_in_pieces().unwrap_or_else(|| {
                *reader = Reader::new(reader.text, reader.dialect, reader.origin, reader.depth, reader.allowance);
                reader.script(Closer::EndOfText)
            })
        };
        self.until_settled(read).unwrap_or_else(Reading::failed)
    }

    /// Reads a long text a few commands at a time, because the parser's tree is some 200 times its size. Gives up
    /// on a syntax error, which a cut in the wrong place would also cause.
    fn script_in_pieces(&mut self) -> Option<Reading> {
        let (mut script, mut line_starts) = (Vec::new(), Vec::new());
        while self.text.len() > PIECE_BYTES {
            let is_first = self.at == 0;
            let piece = self.script(Closer::EndOfPiece);
            match piece.error {
                _ if is_first && self.rest().is_empty() => return Some(piece),
                None => {
                    let own = piece.line_starts.iter().map(|index| script.len() + index);
                    line_starts.extend(Some(script.len()).filter(|index| *index > 0).into_iter().chain(own));
                    script.extend(piece.script);
                }
                Some(limit @ SyntaxError::Limit(_)) => return Some(Reading::failed(limit)),
                Some(SyntaxError::Invalid { .. }) => break,
            }
            if self.rest().is_empty() {
                return Some(Reading { script, line_starts, ..Reading::default() });
            }
        }
        None
    }

    /// Reads commands up to and including `closer`.
    fn script(&mut self, closer: Closer) -> Reading {
        let (outline, error) = Outline::read(self, closer);
        if let Some(limit @ SyntaxError::Limit(_)) = error {
            return Reading::failed(limit);
        }
        let reading = match plain::Plain::read(&outline.skeleton) {
            Some(plain) => {
                let line_starts = outline.line_starts(plain.command_starts());
                let mut ledger = audit::Ledger::new(self.text, self.origin, outline);
                let mut script = plain.lower(&mut ledger);
                script.extend(ledger.audit());
                Reading { script, line_starts, ..Reading::default() }
            }
            None => match self.count_words(outline.searches_as_words()) {
                Ok(()) => self.parsed(outline),
                Err(limit) => return Reading::failed(limit),
            },
        };
        Reading { error: error.or(reading.error), ..reading }
    }

    fn parsed(&self, outline: Outline) -> Reading {
        // Lists are left-nested in the parser's tree, and dropping one recurses.
        with_stack((256 << 10) + outline.deepest * (32 << 10) + outline.operators.min(1 << 16) * 512, || {
            let parsed = run_parser(outline.skeleton.trim_end_matches(' '), self.dialect);
            let (error, offset) = self.failure(&parsed, &outline).unzip();
            #[cfg(test)]
            let parsed = super::contract::pruned(parsed);
            let starts = parsed.file.body.stmts.iter().map(|statement| statement.span.start.offset());
            let line_starts = outline.line_starts(starts.clone());
            let mut lowering = lower::Lowering::new(self, outline);
            let mut script = lowering.file(&parsed.file);
            if error.is_none() {
                script.extend(lowering.ledger.audit());
            }
            let recovered = offset.map_or(0, |offset| starts.filter(|start| *start > offset).count());
            Reading { script, line_starts, error, recovered, ..Reading::default() }
        })
    }

    /// The first error, and where it stands in the skeleton.
    fn failure(&self, parsed: &ParseResult, outline: &Outline) -> Option<(SyntaxError, usize)> {
        match parsed.status {
            ParseStatus::Clean => None,
            ParseStatus::Recovered | ParseStatus::Fatal => {
                let shuck_parser::Error::Parse { message, line, column } = parsed.strict_error();
                if let Some((_, limit)) = PARSER_LIMITS.iter().find(|(words, _)| message.contains(words)) {
                    return Some((SyntaxError::Limit(*limit), 0));
                }
                let lines_before = outline.skeleton.split_inclusive('\n').take(line.saturating_sub(1));
                let offset = lines_before.map(str::len).sum::<usize>() + column.saturating_sub(1);
                Some((self.invalid(message, outline.start + offset.min(outline.skeleton.len())), offset))
            }
        }
    }
}

pub(super) fn run_parser(text: &str, dialect: Dialect) -> ParseResult {
    let dialect = match dialect {
        // ksh93 has arithmetic loops, which the parser's mksh dialect rejects.
        Dialect::Bash | Dialect::Ksh | Dialect::Posix => ShellDialect::Bash,
        Dialect::Zsh => ShellDialect::Zsh,
    };
    let fuel = 1_000 + 8 * text.len();
    Parser::with_limits_and_profile(text, 100, fuel, ShellProfile::native(dialect)).parse()
}
