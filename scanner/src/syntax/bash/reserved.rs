//! Follows reserved words and brackets, so that the outline knows where a command starts and what is still open.

use super::outline::Outliner;
use super::reader::Read;
use crate::limits::Limit;
use crate::syntax::{Dialect, SyntaxError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Open {
    Parenthesis,
    Array,
    Brace,
    Case,
    Test,
    Keyword,
    /// The group that stands for `do … done` in bash's `for a in b; { … }`.
    LoopBody,
    /// The group of zsh's `if { … }`.
    Condition,
    /// zsh's `case word { … }`.
    BracedCase,
    /// The header of zsh's `foreach name (words) … end`, with its start, and then its body.
    ForeachWords(usize),
    Foreach,
}

impl Outliner<'_, '_> {
    pub fn push_open(&mut self, open: Open) -> Read<()> {
        self.open.push(open);
        self.outline.deepest = self.outline.deepest.max(self.open.len() + self.prefixes);
        if self.reader.depth + self.open.len() > Limit::Nesting.value() {
            return Err(SyntaxError::Limit(Limit::Nesting));
        }
        Ok(())
    }

    /// Closes the innermost construct if it is one of `kinds`. zsh's short loops and tests have no closing word.
    pub fn close(&mut self, kinds: &[Open]) -> Option<Open> {
        let at =
            self.open.iter().rposition(|open| *open != Open::Keyword).filter(|at| kinds.contains(&self.open[*at]))?;
        self.open.drain(at..).next()
    }

    pub fn in_test(&self) -> bool {
        self.open.iter().rev().find(|open| **open != Open::Parenthesis) == Some(&Open::Test)
    }

    pub fn track_reserved_word(&mut self, word: &str) -> Read<()> {
        let zsh = self.reader.dialect == Dialect::Zsh;
        let at_command = std::mem::replace(&mut self.at_command, false)
            || (zsh && word == "{" && matches!(self.previous_word, "always" | "function"));
        if zsh && self.respells_short_form(word, at_command)? {
            return Ok(());
        }
        if word == "]]" && self.open.pop_if(|open| *open == Open::Test).is_some() {
            self.at_command = true;
        }
        if word == "esac" && self.previous_word == "in" {
            self.open.pop_if(|open| *open == Open::Case);
        }
        // `function name {` and `time -p cmd` put a command after one more word.
        self.at_command |= matches!((self.previous_word, word), ("function" | "coproc", _) | ("time", "-p"));
        self.at_command |= zsh && self.previous_word == "repeat" && self.prefixes > 0;
        // Each of these puts what follows one level down, and the parser does not count them.
        self.prefixes +=
            usize::from(matches!(word, "time" | "coproc" | "!" | "repeat") && (at_command || self.prefixes > 0));
        if self.prefixes > Limit::Nesting.value() {
            return Err(SyntaxError::Limit(Limit::Nesting));
        }
        if !at_command {
            return Ok(());
        }
        let starts_body = std::mem::replace(&mut self.in_loop_header, matches!(word, "for" | "select"));
        let range = self.reader.at - word.len()..self.reader.at;
        match word {
            "{" if starts_body && !zsh => {
                self.at_command = true;
                self.reader.respell(range.start..range.start, "do ");
                self.push_open(Open::LoopBody)?;
            }
            "}" if self.close(&[Open::LoopBody]).is_some() => {
                self.at_command = true;
                self.open.pop();
                self.reader.respell(range, "}; done");
            }
            "if" | "while" | "until" | "{" => {
                self.at_command = true;
                self.push_open(if word == "{" { Open::Brace } else { Open::Keyword })?;
            }
            "for" | "select" => self.push_open(Open::Keyword)?,
            "case" => self.push_open(Open::Case)?,
            "[[" => self.push_open(Open::Test)?,
            "then" | "else" | "elif" | "do" | "!" | "time" | "coproc" => self.at_command = true,
            "fi" | "done" | "esac" | "}" => {
                self.at_command = true;
                match word {
                    "}" => self.close(&[Open::Brace]),
                    "esac" => self.close(&[Open::Case]),
                    _ => self.open.pop_if(|open| *open == Open::Keyword),
                };
            }
            _ => {}
        }
        Ok(())
    }

    /// The parser lacks some of zsh's short forms, so they are read again in their common spelling.
    fn respells_short_form(&mut self, word: &str, at_command: bool) -> Read<bool> {
        let range = self.reader.at - word.len()..self.reader.at;
        let respelling = match word {
            "foreach" if at_command => return self.push_open(Open::ForeachWords(range.start)).map(|()| true),
            "end" if at_command && self.close(&[Open::Foreach]).is_some() => "done",
            "{" if self.earlier_word == "case" && self.close(&[Open::Case]).is_some() => {
                self.push_open(Open::BracedCase).map(|()| "in")?
            }
            "}" if self.previous_word == "{" && at_command && self.close(&[Open::Brace]).is_some() => ":; }",
            "fi" if at_command && self.previous_word == "then" && self.open.pop().is_some() => ":; fi",
            "done" if at_command && self.previous_word == "do" && self.open.pop().is_some() => ":; done",
            "}" if self.close(&[Open::Condition]).is_some() => match (at_command, self.has_no_body()) {
                (true, false) => "",
                (false, false) => ";}",
                (true, true) => "}; then :; fi",
                (false, true) => ";}; then :; fi",
            },
            "{" if at_command && self.previous_word == "if" => {
                self.at_command = true;
                return self.push_open(Open::Condition).map(|()| true);
            }
            "}" if self.close(&[Open::BracedCase]).is_some() => {
                if at_command {
                    " esac"
                } else {
                    ";esac"
                }
            }
            "}" if !at_command && self.close(&[Open::Brace]).is_some() => ";}",
            _ => {
                self.open.pop_if(|open| matches!(open, Open::ForeachWords(_)) && word == "in");
                return Ok(false);
            }
        };
        if !respelling.is_empty() {
            self.reader.respell(range, respelling);
        }
        self.at_command = true;
        Ok(true)
    }

    /// Whether what holds a short `if` or `for` ends straight after its header, as zsh allows.
    pub fn has_no_body(&self) -> bool {
        let after = self.reader.rest().trim_start_matches(' ').strip_prefix(';');
        self.reader.dialect == Dialect::Zsh
            && after.is_some_and(|after| after.trim_start_matches(' ').starts_with(['}', ')']))
    }

    /// The parser wants a loop's `in` on the line of its variable.
    pub fn join_loop_header(&mut self) {
        let variable_end = self.outline.start + self.outline.skeleton.trim_end_matches([' ', '\t']).len();
        let after = self.reader.rest().trim_start_matches([' ', '\t', '\n']);
        if after.strip_prefix("in").is_some_and(|words| words.starts_with([' ', '\t', '\n', ';'])) {
            self.reader.respell(variable_end..self.reader.text.len() - after.len(), " ");
        }
    }

    /// Respells the header of a `foreach`, if the parenthesis that comes next ends one.
    pub fn respell_foreach(&mut self) {
        let Some(Open::ForeachWords(start)) = self.open.pop_if(|open| matches!(open, Open::ForeachWords(_))) else {
            return;
        };
        let (text, after) = (self.reader.text, self.reader.rest()[1..].trim_start_matches(' '));
        if let Some(opener) = text[start..self.reader.at].find('(').filter(|_| !after.starts_with("{ ")) {
            self.open.push(Open::Foreach);
            self.reader.respell(start..start + "foreach".len(), "for");
            self.reader.respell(start + opener..start + opener + 1, " in ");
            self.reader.respell(self.reader.at..text.len() - after.strip_prefix(';').unwrap_or(after).len(), "; do ");
        }
    }
}
