//! The states that a command may leave, by its exit status.

use crate::evaluate::state::State;
use crate::evaluate::state::joining::Precision;

/// The state after a command, by its exit status. Neither is there if the command never finishes.
#[derive(Default)]
pub struct Outcome {
    pub success: Option<State>,
    pub failure: Option<State>,
}

impl Outcome {
    pub fn join(&mut self, other: Self) {
        join_into(&mut self.success, other.success);
        join_into(&mut self.failure, other.failure);
    }

    pub fn merged(mut self) -> Option<State> {
        join_into(&mut self.success, self.failure);
        self.success
    }

    pub fn undecided(state: Option<State>) -> Self {
        Self { success: state.clone(), failure: state }
    }

    pub fn states(&mut self) -> impl Iterator<Item = &mut State> {
        self.success.iter_mut().chain(&mut self.failure)
    }
}

pub fn join_into(mine: &mut Option<State>, theirs: Option<State>) {
    match (mine.as_mut(), theirs) {
        (Some(mine), Some(theirs)) => mine.join(&theirs, Precision::Values),
        (None, theirs) => *mine = theirs,
        (Some(_), None) => {}
    }
}
