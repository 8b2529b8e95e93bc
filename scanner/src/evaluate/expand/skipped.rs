//! Expansions that a shell may skip or do in a child, so that what they change may also be as it was.

use crate::evaluate::Shell;
use crate::evaluate::state::State;
use crate::evaluate::state::joining::Precision;

impl Shell<'_> {
    pub fn may_be_skipped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (skipped, stores) = (self.state.clone(), self.stores);
        let result = work(self);
        // A needless join would undo the choices that were made among a variable's values.
        if self.stores != stores || self.state.files.may_have_changed(&skipped.files) {
            self.state.join(&skipped, Precision::Values);
        }
        result
    }

    /// Files outlast a child, and variables do not.
    pub fn may_be_in_child<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (variables, stores) = (self.state.variables.clone(), self.stores);
        let result = work(self);
        if self.stores != stores {
            self.state.join(&State { variables, ..self.state.clone() }, Precision::Values);
        }
        result
    }
}
