//! Errors that keep the commands after them from running. bash drops the rest of the line and goes on with the next.
//! Other shells leave the `eval` or the process that they are in.
//!
//! Only failing expansions and assignments are followed, and failures where `set -e` is certainly on.

use super::outcome::{Outcome, join_into};
use crate::evaluate::Shell;
use crate::evaluate::state::State;
use crate::evaluate::state::variables::Variable;
use crate::syntax::tree::Command;
use crate::text::is_among;

/// Read-only from the start, in bash or zsh.
const READONLY: &str = "BASHOPTS BASH_VERSINFO EUID PPID SHELLOPTS UID status";

impl Shell<'_> {
    /// The line may be given up here. Evaluation also goes on, as if it were not.
    pub fn may_abandon(&mut self) {
        self.jumps.abandon(Some(self.state.clone()));
    }

    /// Notes that an assignment to this variable may fail, if it may.
    pub fn check_store(&mut self, referent: &str) {
        if self.state.variables.get(referent).is_some_and(Variable::may_refuse) || is_among(referent, READONLY) {
            self.refused_stores += 1;
            self.may_abandon();
        }
    }

    /// The process may end here.
    pub fn may_exit(&mut self) {
        self.exit_from(&self.state.clone());
    }

    fn exit_from(&mut self, state: &State) {
        if state.definitions.has_traps() {
            self.jumps.exit_into_traps(state);
        } else if self.scope.processes > 1 {
            self.jumps.exit_without_traps(state);
        }
    }

    /// Runs a command whose failure ends the process under `set -e`.
    pub fn checked(&mut self, command: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let mut outcome = command(self);
        let exempt = self.scope.tested && self.scope.tested_at == (self.scope.depth, self.scope.processes);
        if let Some(failed) = outcome.failure.as_mut().filter(|failed| failed.options.errexit && !exempt) {
            self.exit_from(failed);
            // What follows is read in any case, but a copy that failed is not in its past.
            outcome.success.iter().for_each(|succeeded| failed.past = succeeded.past.clone());
        }
        outcome
    }

    /// Runs a whole text, in which the commands at `line_starts` are where the shell resumes.
    pub fn lines(&mut self, script: &[Command], line_starts: &[usize]) -> Outcome {
        if std::mem::take(&mut self.scope.is_alias) {
            return self.script(script);
        }
        let outer = self.jumps.swap_abandoned(None);
        let (mut outcome, mut start) = (None::<Outcome>, 0);
        for end in line_starts.iter().copied().filter(|end| *end < script.len()).chain([script.len()]) {
            let line = &script[start..end];
            let mut after = match outcome {
                None => self.script(line),
                Some(before) => self.from(before.merged(), |shell| shell.script(line)),
            };
            let abandoned = self.jumps.swap_abandoned(None);
            abandoned.iter().for_each(|state| self.exit_from(state));
            join_into(&mut after.failure, abandoned);
            (outcome, start) = (Some(after), end);
        }
        self.jumps.swap_abandoned(outer);
        outcome.unwrap_or_default()
    }
}
