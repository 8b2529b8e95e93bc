//! Loops: unrolled over known input, and otherwise widened until nothing changes.
//!
//! A loop that runs while `read` succeeds is taken to get to every line, also where only some of them may be there.

use super::jumps::LoopJump;
use super::outcome::{Outcome, join_into};
use crate::evaluate::Shell;
use crate::evaluate::state::State;
use crate::evaluate::state::declared::Attribute;
use crate::evaluate::state::joining::Precision;
use crate::evaluate::state::value::Value;
use crate::evaluate::state::variables::{POSITIONAL, Variable};
use crate::process::Channel;
use crate::syntax::tree::{Script, Word};
use crate::text::{FRESH, Text, WORD, is_known};

impl Shell<'_> {
    /// Runs a loop's body once. Returns the state for the next round, and adds those that leave to `left`.
    fn iterate(&mut self, start: Option<State>, body: &Script, left: &mut Option<State>) -> Option<State> {
        let round = self.jumps.begin_round();
        let mut next = self.scoped(|shell| {
            (shell.scope.loops, shell.scope.repeats) = (shell.scope.loops + 1, true);
            shell.scope.drives_loop = false;
            shell.from(start, |shell| shell.script(body)).merged()
        });
        for (jump, state) in self.jumps.end_round(round) {
            if self.spend(0) {
                join_into(if jump == LoopJump::Continue { &mut next } else { left }, Some(state));
            }
        }
        next
    }

    /// One of the three clauses of `for ((…))`. The loop ends on its failure: an error, or `is_last` of its value.
    fn clause(&mut self, clause: &Word, is_last: fn(i64) -> bool) -> Outcome {
        self.each_choice(|shell| {
            shell.scope.drives_loop = true;
            let expression = shell.expand_one(clause);
            let value = if expression.trim().is_empty() { Some(1) } else { shell.arithmetic(&expression) };
            shell.decided(value.map(|value| !is_last(value)))
        })
    }

    pub fn count(&mut self, start: &Word, condition: &Word, step: &Word, body: &Script) -> Outcome {
        let Outcome { success, failure } = self.clause(start, |_| false);
        let test = |shell: &mut Self| shell.clause(condition, |value| value == 0);
        let mut outcome = self.from(success, |shell| shell.repeat(test, body, Some(step)));
        join_into(&mut outcome.failure, failure);
        outcome
    }

    pub fn repeat(
        &mut self,
        mut condition: impl FnMut(&mut Self) -> Outcome,
        body: &Script,
        step: Option<&Word>,
    ) -> Outcome {
        let (mut left, mut state) = (None, self.state.clone());
        let (mut rounds, brief) = (1.., if self.scope.repeats { 2 } else { 8 });
        let mut precisions = [Precision::Values, Precision::Values, Precision::Shape, Precision::Shape]
            .into_iter()
            .chain([Precision::Unknown; 3]);
        while self.spend(2) {
            let tested = self.scoped(|shell| {
                shell.scope.drives_loop = true;
                shell.from(Some(state.clone()), &mut condition)
            });
            let certain = tested.failure.is_none();
            join_into(&mut left, tested.failure);
            let mut next = self.iterate(tested.success, body, &mut left);
            if let Some(step) = step {
                let stepped = self.from(next, |shell| shell.clause(step, |_| false));
                join_into(&mut left, stepped.failure);
                next = stepped.success;
            }
            let Some(mut next) = next else { break };
            // A loop that counts is followed round by round, up to a point.
            let mut counts = |shell: &mut Self| {
                state.variables != next.variables && rounds.next().is_some_and(|round| shell.counts_to(round, brief))
            };
            if certain && !self.budget.is_hurried() && (consumes(&state, &next) || counts(self)) {
                state = next;
                continue;
            }
            let Some(precision) = precisions.next() else { break };
            next.last_argument = state.last_argument.clone();
            next.files.drop_new_pipes(&state.files, &next.descriptors);
            let before = state.clone();
            state.join(&next, precision);
            if state == before {
                break;
            }
        }
        // A loop that seems endless may still be left, by a signal or by an error.
        Outcome::undecided(left.or(Some(state)))
    }

    pub fn for_each(&mut self, names: &[String], words: Option<&[Word]>, body: &Script) -> Outcome {
        let items: Vec<Text> = match words {
            Some(words) => words.iter().flat_map(|word| self.expand(word)).collect(),
            None => {
                let mut words = self.value(POSITIONAL).texts();
                self.choose_present(&mut words);
                words
            }
        };
        let bind = |shell: &mut Self, round: &[Text]| {
            for (name, item) in names.iter().zip(round) {
                shell.referent(name);
                match shell.state.variables.attribute(name) {
                    Attribute::Reference => shell.refer(name, item.clone()),
                    _ => shell.assign_by_name(&Text::new(name), item.clone()),
                }
            }
        };
        let (mut left, mut next) = (None, Some(self.state.clone()));
        let width = names.len().max(1);
        for (index, round) in items.chunks(width).enumerate() {
            let Some(state) = next.take() else { break };
            self.state = state;
            let hurried = self.budget.is_hurried();
            if hurried || !is_known(&round[0]) && !round[0].contains([FRESH, WORD]) {
                // One item stands for any number of rounds.
                let item = Text::covering(if hurried { &items[index * width..] } else { round });
                let condition = |shell: &mut Self| {
                    bind(shell, &vec![item.clone(); width]);
                    shell.may_fail()
                };
                next = self.repeat(condition, body, None).merged();
                if hurried {
                    break;
                }
                continue;
            }
            let skipped = round[0].flow.partial.then(|| self.state.clone());
            bind(self, round);
            next = self.iterate(Some(self.state.clone()), body, &mut left);
            if next.is_none() {
                next = skipped;
            }
        }
        join_into(&mut left, next);
        Outcome::undecided(left)
    }
}

/// Whether a round of a loop used up known input or arguments, so that the loop ends by itself.
fn consumes(before: &State, after: &State) -> bool {
    let arguments = |state: &State| match state.variables.get(POSITIONAL).map(Variable::possible) {
        Some([Value::Keyed(all)]) => all.len(),
        _ => usize::MAX,
    };
    let shorter = |number| match (before.descriptors.get(number), after.descriptors.get(number)) {
        (Channel::Text(before), Channel::Text(after)) => after.len() < before.len(),
        (_, after) => matches!(after, Channel::Text(_)),
    };
    arguments(after) < arguments(before) || (0..16).any(shorter)
}
