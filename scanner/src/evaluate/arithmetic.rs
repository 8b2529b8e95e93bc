//! Arithmetic. It matters for what it runs (a subscript in a variable's content is expanded), for what it
//! assigns, and for the indices and offsets that it computes.

use super::Shell;
use super::variables::Value;
use crate::limits::{Limit, with_stack};
use crate::syntax::tree::{is_name, name_length};
use crate::text::{NUMBER, Text};

impl Shell<'_> {
    /// Evaluates an expanded expression as if it had no error. Returns its value where that is a known sum or product.
    /// `within` are the expressions that led to this one, as a variable leads to its content.
    pub(super) fn compute(&mut self, expression: &Text, within: &[&str]) -> Option<i64> {
        if within.len() > Limit::Depth.value() {
            self.halt(Limit::Depth);
        }
        if within.contains(&&**expression) || !self.spend(1 + expression.len() / 64) {
            return None;
        }
        if expression.contains('[') && expression.contains(['$', '`']) {
            let expanded = self.expand_again(expression);
            self.compute(&expanded.with(expanded.replace(['$', '`'], " ")), &[within, &[expression]].concat());
            return None;
        }
        if let Some((name, right)) = sole_assignment(expression) {
            let value = self.compute(&expression.with(right), within);
            // Inside another expression, this value may be the last one assigned or not.
            let exact = value.filter(|_| within.is_empty());
            self.store_number(name, exact.map_or(Text::new(NUMBER), |value| Text::new(value.to_string())));
            return value;
        }
        if ["&&", "||", "?"].iter().any(|operator| expression.contains(operator)) {
            return self.may_be_skipped(|shell| shell.compute_each_token(expression, within));
        }
        self.compute_each_token(expression, within)
    }

    fn compute_each_token(&mut self, expression: &Text, within: &[&str]) -> Option<i64> {
        let (mut numeric, mut rest) = (Some(String::new()), expression.trim());
        while let Some(first) = rest.chars().next() {
            let name = &rest[..name_length(rest)];
            let length = rest.bytes().take_while(|b| b.is_ascii_alphanumeric() || *b == b'_').count();
            let (token, after) = rest.split_at(length.max(first.len_utf8()));
            if !name.is_empty() && !self.spend(1) {
                return None;
            }
            let before = expression.trim()[..expression.trim().len() - rest.len()].trim_end();
            let piece = if name.is_empty() {
                // Two numbers in a row are an error, and must not pass for one.
                (length == 0 || !before.ends_with(|last: char| last.is_ascii_alphanumeric())).then(|| token.to_owned())
            } else {
                if after.starts_with('(') {
                    self.call_from_arithmetic(name);
                }
                let value =
                    if is_replaced(after) { None } else { self.operand(name, &[within, &[expression]].concat()) };
                let assigned = is_assigned(before, after);
                if assigned && after.starts_with('[') {
                    self.store_among_elements(name, Text::new(NUMBER));
                } else if assigned {
                    self.store_number(name, Text::new(NUMBER));
                }
                value.filter(|_| !assigned).map(|value| format!("({value})"))
            };
            numeric = numeric.zip(piece).map(|(so_far, piece)| so_far + piece.trim());
            rest = after;
        }
        let numeric = numeric.filter(|numeric| numeric.len() < 200)?;
        let mut rest = numeric.as_str();
        if rest.is_empty() { Some(0) } else { sum(&mut rest).filter(|_| rest.is_empty()) }
    }

    fn store_number(&mut self, name: &str, number: Text) {
        if self.is_array(name) {
            self.store_among_elements(name, number);
        } else {
            self.store(name, Value::scalar(number));
        }
    }

    fn store_among_elements(&mut self, name: &str, number: Text) {
        let mut texts = self.value(name).texts();
        texts.push(number);
        self.store(name, Value::Open(texts.into()));
    }

    fn operand(&mut self, name: &str, within: &[&str]) -> Option<i64> {
        let value = self.value(name);
        let mut compute_all = || value.texts().iter().map(|text| self.compute(text, within)).collect::<Vec<_>>();
        let results = if within.len() > 1 { with_stack(64 << 10, compute_all) } else { compute_all() };
        match (value, &results[..]) {
            (Value::Keyed(_), []) => Some(0),
            (Value::Keyed(_), [only]) => *only,
            _ => None,
        }
    }
}

/// The sides of `name = …`, where that is the whole expression.
fn sole_assignment(expression: &str) -> Option<(&str, &str)> {
    let (name, right) = expression.split_once('=')?;
    (is_name(name.trim()) && !right.trim().is_empty() && !right.contains(['=', ',', ';']))
        .then_some((name.trim(), right))
}

/// Whether a plain `=` follows a variable, so that its old value is not read.
pub fn is_replaced(after: &str) -> bool {
    after.trim_start().strip_prefix('=').is_some_and(|rest| !rest.starts_with('='))
}

fn is_assigned(before: &str, after: &str) -> bool {
    let after = if after.starts_with('[') { after.split_once(']').map_or(after, |(_, rest)| rest) } else { after };
    let after = after.trim_start();
    let operator = after.trim_start_matches(['+', '-', '*', '/', '%', '&', '|', '^']);
    let operator = operator.strip_prefix("<<").or(operator.strip_prefix(">>")).unwrap_or(operator);
    ["++", "--"].iter().any(|step| before.ends_with(step) || after.starts_with(step))
        || (operator.starts_with('=') && !operator.starts_with("=="))
}

fn sum(rest: &mut &str) -> Option<i64> {
    let mut total = product(rest)?;
    loop {
        total = match take(rest, &['+', '-']) {
            Some('+') => total.checked_add(product(rest)?)?,
            Some(_) => total.checked_sub(product(rest)?)?,
            None => return Some(total),
        };
    }
}

fn product(rest: &mut &str) -> Option<i64> {
    let mut total = factor(rest)?;
    loop {
        total = match take(rest, &['*', '/', '%']) {
            Some('*') => total.checked_mul(factor(rest)?)?,
            Some('/') => total.checked_div(factor(rest)?)?,
            Some(_) => total.checked_rem(factor(rest)?)?,
            None => return Some(total),
        };
    }
}

pub fn factor(rest: &mut &str) -> Option<i64> {
    match take(rest, &['(', '-']) {
        Some('(') => sum(rest).filter(|_| take(rest, &[')']).is_some()),
        Some(_) => factor(rest)?.checked_neg(),
        None => {
            let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
            *rest = after;
            if let Some((base, number)) = Some(16)
                .zip(after.strip_prefix(['x', 'X']).filter(|_| digits == "0"))
                .or(digits.parse().ok().zip(after.strip_prefix('#')))
            {
                let (digits, after) = number.split_at(number.bytes().take_while(u8::is_ascii_alphanumeric).count());
                *rest = after;
                return i64::from_str_radix(digits, Some(base).filter(|base| (2..=36).contains(base))?).ok();
            }
            // A leading zero is octal in some shells and not in others.
            digits.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'))
        }
    }
}

fn take(rest: &mut &str, among: &[char]) -> Option<char> {
    let first = rest.chars().next().filter(|first| among.contains(first))?;
    *rest = &rest[1..];
    Some(first)
}
