//! Arithmetic, subscripts and the word of `"${name:-word}"`. Quotes there may decide where the text ends, but they
//! protect nothing, because it is then expanded as if it stood in double quotes.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::reader::{Context, Read, Reader};
use super::words::is_plain;
use crate::syntax::escapes::{self, Escapes};
use crate::syntax::tree::{Part, Substitution, push_text};
use crate::syntax::{Dialect, Reading, SyntaxError};

/// With no brace around it, a subscript of zsh's hides nothing that ends a word.
const ENDS_ZSH_SUBSCRIPT: &[u8] = b"] \t\n;&|<>)";

/// The quotes that hide the end of the text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quotes {
    All,
    Double,
    None,
}

/// Text whose end has been found.
struct Delimited {
    parts: Vec<Part>,
    range: Range<usize>,
    /// Whether expansion sees more than `parts` has.
    hides: bool,
    /// What the shell has rewritten by the time it expands.
    rewritten: Vec<(Range<usize>, String)>,
    /// Whether each `]` closes a `[`, and each `[` is closed.
    is_balanced: bool,
}

impl Reader<'_> {
    /// Reads a subscript or an offset, up to one of `stops`.
    pub fn expression(&mut self, stops: &[u8]) -> Read<Vec<Part>> {
        let text = self.delimit(Context::Arithmetic, Quotes::All, stops)?;
        self.expanded(text, Context::Arithmetic)
    }

    /// Reads the subscript of `name[…]=`.
    pub fn assigned_subscript(&mut self) -> Read<Vec<Part>> {
        self.expression(if self.dialect == Dialect::Zsh { ENDS_ZSH_SUBSCRIPT } else { b"]\n" })
    }

    /// Reads the brackets of zsh's `$name[…]`, or nothing if the word ends before they close.
    pub fn unbraced_subscript(&mut self, context: Context) -> Read<Option<Vec<Part>>> {
        let start = self.at;
        self.at += 1;
        let (quotes, stops) =
            if context == Context::Unquoted { (Quotes::All, ENDS_ZSH_SUBSCRIPT) } else { (Quotes::None, &b"]\"}"[..]) };
        match self.delimit(Context::Arithmetic, quotes, stops) {
            Ok(text) if self.eat("]") => self.expanded(text, Context::Arithmetic).map(Some),
            Err(limit @ SyntaxError::Limit(_)) => Err(limit),
            Ok(_) | Err(SyntaxError::Invalid { .. }) => self.back_to(start).map(|()| None),
        }
    }

    /// Reads an operator's word, up to the closing brace.
    pub fn operand(&mut self, context: Context) -> Read<Vec<Part>> {
        if context == Context::Unquoted {
            return self.unquoted_operand();
        }
        let quotes = if self.dialect == Dialect::Zsh { Quotes::Double } else { Quotes::All };
        let mut text = self.delimit(Context::QuotedOperand, quotes, b"}")?;
        text.hides |= self.dialect == Dialect::Bash && changes_without_quotes(&text.parts);
        self.expanded(text, Context::QuotedOperand)
    }

    /// Plain braces nest only in zsh.
    fn unquoted_operand(&mut self) -> Read<Vec<Part>> {
        let stops: &[u8] = if self.dialect == Dialect::Zsh { b"{}" } else { b"}" };
        let (mut parts, mut open) = (Vec::new(), 0usize);
        loop {
            self.parts_into(&mut parts, Context::Unquoted, stops)?;
            open = match self.peek(0) {
                Some(b'{') => open + 1,
                Some(b'}') if open > 0 => open - 1,
                _ => return Ok(parts),
            };
            push_text(&mut parts, self.take(1), false);
        }
    }

    /// Reads `((…))`, or nothing if the shell takes it for commands in parentheses.
    pub fn arithmetic(&mut self, opener: &str) -> Read<Option<Vec<Part>>> {
        let start = self.at;
        if !self.eat(opener) {
            return Ok(None);
        }
        match self.nested(|reader| reader.delimit_arithmetic(b")")) {
            Ok(text) if (text.is_balanced || self.dialect != Dialect::Zsh) && self.eat("))") => {
                self.nested(|reader| reader.expanded(text, Context::Arithmetic)).map(Some)
            }
            Err(limit @ SyntaxError::Limit(_)) => Err(limit),
            Ok(_) | Err(SyntaxError::Invalid { .. }) => self.back_to(start).map(|()| None),
        }
    }

    /// Reads `$[…]`.
    pub fn bracketed_arithmetic(&mut self) -> Read<Part> {
        let start = self.at;
        self.at += 2;
        let text = self.delimit_arithmetic(b"]")?;
        self.close("]", start)?;
        self.expanded(text, Context::Arithmetic).map(Part::Arithmetic)
    }

    fn delimit_arithmetic(&mut self, stops: &[u8]) -> Read<Delimited> {
        let quotes = if self.dialect == Dialect::Zsh { Quotes::None } else { Quotes::All };
        self.delimit(Context::Arithmetic, quotes, stops)
    }

    fn delimit(&mut self, context: Context, quotes: Quotes, stops: &[u8]) -> Read<Delimited> {
        let (start, mut parts) = (self.at, Vec::new());
        let (mut parentheses, mut brackets, mut is_balanced) = (0usize, 0usize, true);
        let (mut rewritten, mut hides) = (Vec::new(), false);
        let is_bash = self.dialect == Dialect::Bash;
        let loses_quotes = is_bash && context == Context::QuotedOperand && quotes == Quotes::None;
        let mut is_in_quotes = false;
        while let Some(byte) = self.peek(0) {
            let is_inside = match byte {
                b')' | b':' => parentheses > 0,
                b']' => brackets > 0,
                b'\n' => is_bash && brackets > 0,
                b' ' | b'|' => parentheses > 0,
                _ => false,
            };
            if stops.contains(&byte) && !is_inside {
                break;
            }
            let from = self.at;
            match (byte, self.peek(1)) {
                (b'\'', _) if quotes == Quotes::All => {
                    self.atom(Context::Unquoted, &mut Vec::new())?;
                    hides |= is_expanded(&self.text[from..self.at]);
                }
                (b'$', Some(b'\'')) if quotes == Quotes::All => {
                    let decoded = escapes::decode(self.delimited("$'", "'")?, Escapes::AnsiC);
                    hides |= is_expanded(&decoded);
                    push_text(&mut parts, &decoded, true);
                    // Only in arithmetic does it stay in quotes, which keep a backslash from what follows.
                    let quote = if context == Context::Arithmetic { "'" } else { "" };
                    rewritten.push((from..self.at, format!("{quote}{decoded}{quote}")));
                    continue;
                }
                (b'$', Some(b'"')) if quotes == Quotes::All && is_bash => {
                    self.at += 1;
                    rewritten.push((from..self.at, String::new()));
                    continue;
                }
                // bash counts the brackets of arithmetic without regard to these expansions.
                (b'$', Some(b'{' | b'[')) if is_bash && matches!(stops, b")" | b"]") => {
                    hides = true;
                    self.at += 1;
                }
                (b'"', _) if loses_quotes => {
                    is_in_quotes = !is_in_quotes;
                    self.respell(from..from + 1, "");
                    self.at += 1;
                }
                (b'\\', Some(next)) if is_in_quotes && !b"$`\"\\\n".contains(&next) => {
                    self.respell(from..from + 1, "");
                    self.at += 1;
                }
                (b'"', _) if quotes == Quotes::None => {
                    self.at += 1;
                    continue;
                }
                _ if self.atom(context, &mut parts)? => continue,
                (b'\\', Some(b'(')) if quotes == Quotes::None && stops.contains(&b')') => self.at += 1,
                (b'\\', _) => {
                    self.at += 1;
                    self.take_char();
                }
                (b'(' | b')' | b'[' | b']', _) => {
                    let count = if matches!(byte, b'(' | b')') { &mut parentheses } else { &mut brackets };
                    is_balanced &= byte != b']' || *count > 0;
                    *count = if matches!(byte, b'(' | b'[') { *count + 1 } else { count.saturating_sub(1) };
                    self.at += 1;
                }
                _ => {
                    self.take_char();
                    self.at += self.rest().bytes().take_while(|byte| is_plain(*byte)).count();
                }
            }
            push_text(&mut parts, &self.text[from..self.at], true);
        }
        Ok(Delimited { parts, range: start..self.at, hides, rewritten, is_balanced: is_balanced && brackets == 0 })
    }

    fn expanded(&mut self, text: Delimited, context: Context) -> Read<Vec<Part>> {
        if !text.hides {
            return Ok(text.parts);
        }
        let (mut revealed, mut from) = (String::new(), text.range.start);
        for (range, with) in &text.rewritten {
            revealed.extend([&self.text[from..range.start], with]);
            from = range.end;
        }
        revealed.push_str(&self.text[from..text.range.end]);
        self.read_twice(revealed.len())?;
        let origin = self.origin.nested(text.range, text.rewritten.is_empty());
        // One allowance serves every level, or each would double the work.
        let allowance = Cell::new(self.backtracking);
        let read = Reader::new(&revealed, self.dialect, origin, self.depth).until_settled(|reader| {
            reader.backtracking = allowance.get();
            let read = reader.delimit(context, Quotes::None, b"");
            allowance.set(reader.backtracking);
            read
        })?;
        self.backtracking = allowance.get();
        match read {
            Ok(text) => Ok(text.parts),
            // The shell meets this error only if it comes to expand the text.
            Err(error) => {
                Ok(vec![Part::Substitution(Rc::new(Reading::failed(error).deferred()?), Substitution::Output)])
            }
        }
    }
}

/// Before it expands a default's word, bash removes the double quotes in it, and the backslashes between them that
/// quote nothing. A dollar sign or a name then joins what follows.
fn changes_without_quotes(parts: &[Part]) -> bool {
    let unquoted = parts.iter().flat_map(|part| match part {
        Part::DoubleQuoted(inside) => inside,
        _ => std::slice::from_ref(part),
    });
    let before = [None].into_iter().chain(unquoted.clone().map(Some));
    parts.iter().any(|part| matches!(part, Part::DoubleQuoted(_)))
        && before.zip(unquoted).any(|pair| match pair {
            (_, Part::Quoted(text)) if text.contains(['$', '\\']) => true,
            (Some(Part::Parameter(name)), Part::Quoted(text)) => {
                name.unbraced && text.starts_with(|next: char| next.is_ascii_alphanumeric() || next == '_')
            }
            _ => false,
        })
}

/// Whether expansion would change this text.
fn is_expanded(text: &str) -> bool {
    text.contains(['$', '`', '"', '\\'])
}
