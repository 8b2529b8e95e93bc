//! Changes to files that may not happen, and the rights that the command takes away from its own user.
//!
//! A program is taken to accept its options and to have the rights that it needs, unless the command took them away, or
//! `mkdir` or a copy works outside the project, the home and the temporary directory.

use crate::evaluate::Shell;
use crate::evaluate::state::State;
use crate::evaluate::state::joining::{Precision, join_texts};
use crate::path;
use crate::text::{ANY, NAME, NUMBER, Text};

const TEMPORARY: [&str; 3] = ["/tmp", "/var/tmp", "/private/tmp"];

impl Shell<'_> {
    /// Does `work`, whose changes to files may fail. What it puts into a pipe is there in any case.
    pub fn perhaps(&mut self, work: impl FnOnce(&mut Self)) {
        self.failing_at(|_, _| true, work);
    }

    pub fn unless_denied(&mut self, work: impl FnOnce(&mut Self)) {
        if self.state.restricted.is_empty() { work(self) } else { self.failing_at(Self::may_be_denied, work) }
    }

    fn failing_at(&mut self, may_fail: impl Fn(&Self, &str) -> bool, work: impl FnOnce(&mut Self)) {
        let before = self.state.files.clone();
        work(self);
        let files = self.state.files.after_failures(&before, |path| may_fail(self, path));
        self.state.join(&State { files, ..self.state.clone() }, Precision::Values);
    }

    /// From here on, writing or entering at or below this resolved path may be denied.
    pub fn restrict(&mut self, path: String) {
        self.state.restricted = join_texts(&self.state.restricted, &[Text::new(path)], Precision::Values).into();
    }

    pub fn may_be_denied(&self, path: &str) -> bool {
        self.state.restricted.iter().any(|restricted| match restricted.find([ANY, NAME, NUMBER]) {
            Some(hole) => path.starts_with(&restricted[..hole]),
            None => path::below(path, restricted).is_some(),
        })
    }

    /// Whether a resolved path is where the user surely has the right to make files.
    pub fn is_own(&self, path: &str) -> bool {
        let named = ["HOME", "TMPDIR"].into_iter().filter_map(|name| self.around.environment.get(name));
        let mut places = named.map(String::as_str).chain([self.around.root]).chain(TEMPORARY);
        places.any(|place| path::below(path, place).is_some())
    }
}
