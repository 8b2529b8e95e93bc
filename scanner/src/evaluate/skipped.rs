//! Expansions that a shell may skip or do in a child, so that what they change may also be as it was.

use super::Shell;
use super::state::{Precision, State};

impl Shell<'_> {
    pub(super) fn may_be_skipped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (skipped, stores) = (self.state.clone(), self.stores);
        let result = work(self);
        // A needless join would undo the choices that were made among a variable's values.
        if self.stores != stores || !(self.state.files.is_empty() || self.state.files.ptr_eq(&skipped.files)) {
            self.state.join(&skipped, Precision::Values);
        }
        result
    }

    /// Files outlast a child, and variables do not.
    pub(super) fn may_be_in_child<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (variables, stores) = (self.state.variables.clone(), self.stores);
        let result = work(self);
        if self.stores != stores {
            self.state.join(&State { variables, ..self.state.clone() }, Precision::Values);
        }
        result
    }
}
