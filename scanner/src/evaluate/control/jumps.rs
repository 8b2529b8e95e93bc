//! States that left their place by `break`, `continue`, `return`, `exit` or an error.

use std::mem::{replace, take};

use super::outcome::{Outcome, join_into};
use crate::evaluate::state::State;
use crate::evaluate::state::definitions::Definitions;
use crate::evaluate::state::joining::Precision;
use crate::evaluate::state::variables::{Hidden, Variables};

/// A state waits here from its jump until the construct that it jumps out of takes it, so no branch is lost. A child
/// process starts with none.
#[derive(Default)]
pub struct Jumps {
    /// With the number of loops still to leave.
    loops: Vec<(usize, LoopJump, State)>,
    returned: Outcome,
    /// By an error that gives up the rest of the line.
    abandoned: Option<State>,
    /// With a trap still to run.
    exited: Option<State>,
    /// With none, so that only the files matter.
    ended: Option<State>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopJump {
    Break,
    Continue,
}

/// The jumps out of loops that were waiting when a round began.
pub struct Round(Vec<(usize, LoopJump, State)>);

impl Jumps {
    pub fn leave_loops(&mut self, levels: usize, jump: LoopJump, state: State) {
        self.loops.push((levels, jump, state));
    }

    pub fn begin_round(&mut self) -> Round {
        Round(take(&mut self.loops))
    }

    /// The jumps that end at this loop. Those that go further wait for the next one out.
    pub fn end_round(&mut self, Round(earlier): Round) -> Vec<(LoopJump, State)> {
        let mut own = Vec::new();
        for (levels, jump, state) in replace(&mut self.loops, earlier) {
            if levels > 1 { self.leave_loops(levels - 1, jump, state) } else { own.push((jump, state)) }
        }
        own
    }

    pub fn return_with(&mut self, outcome: Outcome) {
        self.returned.join(outcome);
    }

    pub fn swap_returned(&mut self, other: Outcome) -> Outcome {
        replace(&mut self.returned, other)
    }

    pub fn abandon(&mut self, state: Option<State>) {
        join_into(&mut self.abandoned, state);
    }

    pub fn swap_abandoned(&mut self, other: Option<State>) -> Option<State> {
        replace(&mut self.abandoned, other)
    }

    /// An error leaves the scope that hid these variables, if it happened inside it.
    pub fn unwind(&mut self, hidden: &[Hidden]) {
        if let Some(state) = self.abandoned.as_mut().filter(|_| !hidden.is_empty()) {
            let inside = state.clone();
            state.variables.reveal(hidden);
            state.join(&inside, Precision::Values);
        }
    }

    pub fn exit_into_traps(&mut self, state: &State) {
        join_into(&mut self.exited, Some(state.clone()));
    }

    pub fn exit_without_traps(&mut self, state: &State) {
        let files = State { variables: Variables::default(), definitions: Definitions::default(), ..state.clone() };
        join_into(&mut self.ended, Some(files));
    }

    /// Takes the states in which the process exits: with traps to run, and without.
    pub fn take_exits(&mut self) -> (Option<State>, Option<State>) {
        (self.exited.take(), self.ended.take())
    }

    /// Sets aside the jumps so far that stay within this shell.
    pub fn take_local(&mut self) -> Self {
        let (exited, ended) = self.take_exits();
        replace(self, Self { exited, ended, ..Self::default() })
    }

    pub fn local_states(&mut self) -> impl Iterator<Item = &mut State> {
        self.loops.iter_mut().map(|(_, _, state)| state).chain(self.returned.states()).chain(&mut self.abandoned)
    }

    /// Takes back what [`Self::take_local`] set aside.
    pub fn rejoin(&mut self, earlier: Self) {
        self.loops.extend(earlier.loops);
        self.return_with(earlier.returned);
        self.abandon(earlier.abandoned);
    }
}
