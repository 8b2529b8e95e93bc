//! Whether the shell may reject an arithmetic expression, and what that leaves undone.

use std::mem::replace;

use super::calculate::literal;
use super::is_replaced;
use crate::evaluate::Shell;
use crate::evaluate::control::outcome::join_into;
use crate::evaluate::state::State;
use crate::evaluate::state::joining::Precision;
use crate::syntax::tree::is_name;
use crate::text::{NUMBER, Text};

/// Past this many variables whose content leads to another's, an expression is taken to be one that may fail.
const MOST_INDIRECTIONS: usize = 6;
/// Longest first.
const BINARY: &str = "<<= >>= ** << >> <= >= == != && || += -= *= /= %= &= |= ^= + - * / % < > & | ^ = , ? :";
const COMPARISONS: [&str; 4] = ["<=", ">=", "==", "!="];

impl Shell<'_> {
    /// Evaluates an expression whose error is only a status.
    pub fn arithmetic(&mut self, expression: &Text) -> Option<i64> {
        self.attempt_arithmetic(expression).0
    }

    /// Evaluates an expression whose error is one of expansion.
    pub fn arithmetic_in_word(&mut self, expression: &Text) -> Option<i64> {
        let (value, rejected) = self.attempt_arithmetic(expression);
        self.jumps.abandon(rejected);
        value
    }

    /// `let` stops at the first expression with an error.
    pub fn arithmetic_in_turn(&mut self, expressions: &[Text]) -> Option<i64> {
        let (mut stopped, mut last) = (None, None);
        for expression in expressions {
            let rejected;
            (last, rejected) = self.attempt_arithmetic(expression);
            join_into(&mut stopped, rejected);
        }
        stopped.as_ref().inspect(|stopped| self.state.join(stopped, Precision::Values));
        last.filter(|_| stopped.is_none())
    }

    /// The value, and the state that an error would leave. An error may come before any of the assignments.
    fn attempt_arithmetic(&mut self, expression: &Text) -> (Option<i64>, Option<State>) {
        if let Some(value) = self.calculate(expression) {
            return (Some(value), None);
        }
        let was_sound = self.check_arithmetic(expression, 0).is_some();
        let (before, stores, refused_stores) = (self.state.clone(), self.stores, self.refused_stores);
        self.compute(expression, &[]);
        let (has_assigned, was_taken) = (self.stores != stores, self.refused_stores == refused_stores);
        // The expression may itself have changed a divisor.
        if was_sound && was_taken && (!has_assigned || self.check_arithmetic(expression, 0).is_some()) {
            return (None, None);
        }
        if has_assigned {
            self.state.join(&before, Precision::Values);
        }
        (None, Some(self.state.clone()))
    }

    /// Succeeds only for an expression that surely has a value.
    fn check_arithmetic(&mut self, expression: &str, indirections: usize) -> Option<()> {
        (indirections <= MOST_INDIRECTIONS && self.spend(expression.len() / 64)).then_some(())?;
        let (mut rest, mut closers) = (expression.trim(), Vec::new());
        // Only a variable that starts an expression can be assigned to.
        let (mut wants_operand, mut is_variable, mut is_first) = (!rest.is_empty(), false, true);
        while let Some(first) = rest.chars().next() {
            let word = leading_word(rest);
            let mut token = &rest[..word.len().max(first.len_utf8())];
            match (wants_operand, first) {
                (true, '+' | '-' | '!' | '~') => is_first = false,
                (true, '(') => closers.push((')', replace(&mut is_first, true))),
                (true, _) if is_name(word) && is_replaced(&rest[word.len()..]) => wants_operand = false,
                (true, _) => {
                    self.check_operand(word, indirections)?;
                    wants_operand = false;
                }
                (false, '[') if is_variable => {
                    closers.push((']', replace(&mut is_first, true)));
                    wants_operand = true;
                }
                (false, ')' | ']') => is_first = closers.pop_if(|(closer, _)| *closer == first)?.1,
                (false, _) if is_variable && (rest.starts_with("++") || rest.starts_with("--")) => token = &rest[..2],
                (false, _) => {
                    token = BINARY.split(' ').find(|operator| rest.starts_with(operator))?;
                    let assigns = token.ends_with('=') && !COMPARISONS.contains(&token);
                    (!assigns || is_variable && is_first).then_some(())?;
                    is_first = assigns || matches!(token, "," | "?");
                    let right = leading_word(rest[token.len()..].trim_start());
                    match token {
                        "/" | "%" | "/=" | "%=" | "**" => {
                            self.may_be_skipped(|shell| shell.calculate(&Text::new(right))).filter(|n| *n > 0)?;
                        }
                        "?" => closers.push((':', false)),
                        ":" => _ = closers.pop_if(|(closer, _)| *closer == ':')?,
                        _ => {}
                    }
                    wants_operand = true;
                }
            }
            is_variable = is_name(token) || token == "]";
            rest = rest[token.len()..].trim_start();
        }
        (!wants_operand && closers.is_empty()).then_some(())
    }

    fn check_operand(&mut self, word: &str, indirections: usize) -> Option<()> {
        if is_name(word) {
            let texts = self.value(word).texts();
            self.spend(texts.len() / 2);
            return texts.iter().try_for_each(|text| self.check_arithmetic(text, indirections + 1));
        }
        literal(&word.replace(NUMBER, "1"), self.scope.dialect).map(drop)
    }
}

fn leading_word(text: &str) -> &str {
    let belongs = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '#' | NUMBER);
    &text[..text.find(|c| !belongs(c)).unwrap_or(text.len())]
}
