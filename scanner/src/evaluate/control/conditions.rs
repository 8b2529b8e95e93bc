//! `case` and `[[ ]]`: what matches, where that can be told.

use super::outcome::{Outcome, join_into};
use crate::evaluate::state::joining::Precision;
use crate::evaluate::state::value::Value;
use crate::evaluate::{Shell, builtins};
use crate::pattern;
use crate::regex::{self, Flavour};
use crate::spelling::{self, has_stand_ins};
use crate::syntax::Dialect;
use crate::syntax::tree::{CaseArm, Comparison, TestOperand, Word};
use crate::text::{ANY, Text, is_known, look_up};

impl Shell<'_> {
    pub fn case(&mut self, subject: &Word, arms: &[CaseArm]) -> Outcome {
        let subject = self.expand_one(subject);
        let (mut outcome, mut unmatched, mut falling) = (Outcome::default(), Some(self.state.clone()), None);
        for CaseArm { patterns, body, continues } in arms {
            let mut entered = falling.take();
            if let Some(state) = unmatched.take() {
                self.state = state;
                // The first match keeps later patterns from being expanded.
                let mut results = Vec::from_iter(patterns.first().map(|first| self.matched(&subject, first)));
                for pattern in patterns.iter().skip(1) {
                    results.push(self.may_be_skipped(|shell| shell.matched(&subject, pattern)));
                }
                if results.iter().any(|result| *result != Some(false)) {
                    join_into(&mut entered, Some(self.state.clone()));
                }
                unmatched = (!results.contains(&Some(true))).then(|| self.state.clone());
            }
            let after = self.from(entered, |shell| shell.script(body));
            if *continues {
                falling = after.merged();
                join_into(&mut unmatched, falling.clone());
            } else {
                outcome.join(after);
            }
        }
        join_into(&mut outcome.success, unmatched);
        outcome
    }

    /// Whether `subject` matches, where that can be told.
    fn matched(&mut self, subject: &Text, pattern: &Word) -> Option<bool> {
        let pattern = self.pattern(&pattern.parts);
        // Groups differ between shells, and letter case depends on an option.
        let plain = is_known(subject) && is_known(&pattern) && !pattern.contains(['(', '<']) && !subject.flow.partial;
        // What one character is depends on the locale, and only some shells have `[[=a=]]` and `[[.a.]]`.
        let counts_characters = pattern.contains(['?', '[']) && !(subject.is_ascii() && pattern.is_ascii());
        let plain = plain
            && !counts_characters
            && !has_stand_ins(&pattern)
            && !pattern.contains("[=")
            && !pattern.contains("[.");
        let exact = || pattern::matches(&pattern, subject);
        let loose = || pattern::matches(&pattern.to_lowercase(), &subject.to_lowercase());
        let affordable = self.spend(pattern.len() * subject.len() / 4096);
        (pattern == "*").then_some(true).or_else(|| (plain && affordable && exact() == loose()).then(exact))
    }

    pub fn test(&mut self, operands: &[TestOperand], comparison: Option<Comparison>) -> Outcome {
        let truth = match (comparison, operands) {
            (Some(kind @ (Comparison::Empty | Comparison::NotEmpty)), [TestOperand::Text(word)]) => {
                builtins::is_empty(&self.expand_one(word)).map(|empty| empty == matches!(kind, Comparison::Empty))
            }
            (Some(Comparison::Presence(flag)), [TestOperand::Text(word)]) => {
                let file = self.expand_one(word);
                return self.test_presence(&file, look_up(flag, builtins::PRESENCE_TESTS).flatten());
            }
            (Some(Comparison::Order(wanted)), [TestOperand::Arithmetic(left), TestOperand::Arithmetic(right)]) => {
                let (left, right) = (self.expand_one(left), self.expand_one(right));
                let left = self.arithmetic(&left);
                // After an error on the left, the right is not evaluated.
                let right = match left {
                    Some(_) => self.arithmetic(&right),
                    None => self.may_be_skipped(|shell| shell.arithmetic(&right)),
                };
                left.zip(right).map(|(left, right)| wanted(left.cmp(&right)))
            }
            (Some(kind), [TestOperand::Text(subject), TestOperand::Text(pattern)]) => {
                let subject = self.expand_one(subject);
                self.matched(&subject, pattern).map(|matched| matched == matches!(kind, Comparison::Matches))
            }
            (Some(_), [TestOperand::Text(subject), TestOperand::Regex(regex)]) => {
                let subject = self.expand_one(subject);
                self.match_regex(&subject, regex);
                None
            }
            _ => {
                let mut previous = Text::default();
                for operand in operands {
                    // It may be skipped, so what it assigns or matches is not sure.
                    let skipped = self.state.clone();
                    match operand {
                        TestOperand::Text(word) => previous = self.expand_one(word),
                        TestOperand::Arithmetic(word) => {
                            let expression = self.expand_one(word);
                            self.arithmetic(&expression);
                        }
                        TestOperand::Regex(regex) => self.match_regex(&previous, regex),
                    }
                    self.state.join(&skipped, Precision::Values);
                }
                None
            }
        };
        self.decided(truth)
    }

    /// Puts the groups into the shell's own variables. Libraries differ too much to rule a branch out.
    fn match_regex(&mut self, subject: &Text, regex: &Word) {
        let is_zsh = self.scope.dialect == Dialect::Zsh;
        let field = self.pieces(&regex.parts).joined();
        let source = if is_zsh { field.text } else { field.escaped(regex::escape_into) };
        // POSIX takes the longest match where this engine takes the first, and the two differ on these classes.
        let differs = ["|", "?", ")*", ")+", "){", r"\d", r"\D"].iter().any(|sign| source.contains(sign));
        // Where it counts no characters, it does not matter what one is.
        let uncounted =
            [".*", ".+", "[^/]*", "[^/]+", r"\."].iter().fold(source.clone(), |rest, sign| rest.replace(sign, ""));
        let counts_characters = uncounted.contains(['.', '[', '\\']) || !source.is_ascii();
        let is_text = is_known(subject) && str::from_utf8(&spelling::bytes(subject)).is_ok();
        let plain = !differs
            && (subject.is_ascii() || (is_text && !counts_characters))
            && !subject.contains('\n')
            && !subject.flow.partial
            && self.spend(16 + source.len() * subject.len() / 256);
        // Letter case depends on an option.
        let [exact, loose] = [false, true].map(|loose| {
            let regex = regex::compile(&source, Flavour::Extended, loose).filter(|_| plain)?;
            let group = |found: Option<regex_lite::Match<'_>>| subject.with(found.map_or("", |found| found.as_str()));
            Some(regex.captures(subject).map_or(Vec::new(), |found| found.iter().map(group).collect()))
        });
        let groups: Option<Vec<Text>> = exact.filter(|exact| Some(exact) == loose.as_ref());
        let from = |first: usize| {
            groups.as_ref().map_or(Value::open(subject.with(ANY)), |all| Value::list(all.iter().skip(first).cloned()))
        };
        if is_zsh {
            self.store("MATCH", from(0));
            self.store_array("match", from(1));
        }
        self.store_array("BASH_REMATCH", from(0));
    }
}
