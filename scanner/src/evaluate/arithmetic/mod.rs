//! Arithmetic that cannot be calculated. It still matters for what it runs (a subscript in a variable's content is
//! expanded) and for what it assigns.
//!
//! Unknown text in it is not by itself a finding.

pub mod calculate;
pub mod errors;

use super::Shell;
use super::state::value::Value;
use crate::limits::{Limit, with_stack};
use crate::syntax::tree::name_length;
use crate::text::{NUMBER, Text, is_hole};

impl Shell<'_> {
    /// Follows an expanded expression as if it had no error. `within` are the expressions that led to this one, as a
    /// variable leads to its content.
    pub fn compute(&mut self, expression: &Text, within: &[&str]) {
        if within.len() > Limit::Depth.value() {
            self.halt(Limit::Depth);
        }
        if within.contains(&&**expression) || !self.spend(1 + expression.len() / 64) {
            return;
        }
        if expression.contains('[') && expression.contains(['$', '`']) {
            let expanded = self.expand_again(expression);
            self.compute(&expanded.with(expanded.replace(['$', '`'], " ")), &[within, &[expression]].concat());
        } else if ["&&", "||", "?"].iter().any(|operator| expression.contains(operator)) {
            self.may_be_skipped(|shell| shell.compute_each_name(expression, within));
        } else {
            self.compute_each_name(expression, within);
        }
    }

    fn compute_each_name(&mut self, expression: &Text, within: &[&str]) {
        let (mut rest, mut assigned) = (expression.trim(), Vec::new());
        while let Some(first) = rest.chars().next() {
            let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && !is_hole(c));
            let (name, after) = rest.split_at(length.unwrap_or(rest.len()).max(first.len_utf8()));
            let before = expression.trim()[..expression.trim().len() - rest.len()].trim_end();
            // After a hole there may be a name of its own.
            let is_name = name_length(name) > 0 || (is_hole(first) && name.len() > first.len_utf8());
            rest = after;
            if !is_name {
                continue;
            }
            if !self.spend(1) {
                return;
            }
            if after.starts_with('(') {
                self.call_from_arithmetic(name);
            }
            for known in name.split(is_hole).filter(|known| name_length(known) > 0 && !is_replaced(after)) {
                self.operand(known, &[within, &[expression]].concat());
            }
            if is_assigned(before, after) {
                assigned.push((name, after.starts_with('[')));
            }
        }
        // The right side of an assignment is read before its variable changes.
        for (name, is_element) in assigned {
            match is_element {
                true => self.store_among_elements(name, Text::new(NUMBER)),
                false => self.store_number(name, Text::new(NUMBER)),
            }
        }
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

    fn operand(&mut self, name: &str, within: &[&str]) {
        let texts = self.value(name).texts();
        let mut compute_all = || texts.iter().for_each(|text| self.compute(text, within));
        if within.len() > 1 { with_stack(64 << 10, compute_all) } else { compute_all() }
    }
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
