//! Numbers that are not known, in paths, and ranges that are too long to follow number by number.
//!
//! Such a number matches digits in a name. A host's name, a weekday, `$-` and their kin match the names that a policy
//! file protects, and not the built-in ones. A temporary name, a hash and the time of day match nothing.

use crate::evaluate::Shell;
use crate::path;
use crate::process::{Kind, Look};
use crate::text::{NAME, NUMBER, could_be, is_open};

/// A thorough look follows a range or a loop this far. A quick one is nearly always enough to allow a command.
const MOST_NUMBERS: usize = 4096;

impl Shell<'_> {
    /// Whether to follow this many numbers one by one. Up to `brief` always are.
    pub fn counts_to(&mut self, count: usize, brief: usize) -> bool {
        let may_count = count > brief && count <= MOST_NUMBERS;
        self.trace.counted_briefly |= may_count;
        count <= brief || (may_count && self.around.look == Look::Thorough && !self.budget.is_hurried())
    }

    /// The last name of `path` has an unknown number, so it may be that of a directory or a link, which leads on to
    /// other paths. Picks one for this run, or none for all other names.
    pub fn choose_numbered(&mut self, path: &str) -> Option<String> {
        let (directory, shape) = (path::parent(path), path::base_name(path));
        if !shape.contains(NUMBER) || is_open(path) || path.starts_with("/dev/") || path.starts_with("/proc/") {
            return None;
        }
        if let Some((_, name)) = self.choices.numbered.iter().find(|(own, _)| own == path) {
            return name.clone();
        }
        let mut names = self.list(directory, usize::MAX);
        names.retain(|name| {
            could_be(shape, name)
                && matches!(self.kind(&path::join(directory, name)), Some(Kind::Directory | Kind::Link))
        });
        let name = match self.choose(1 + names.len()) {
            Some(choice) => choice.checked_sub(1).map(|at| names.swap_remove(at)),
            None => Some(shape.replace(NUMBER, &NAME.to_string())),
        };
        self.choices.numbered.push((path.into(), name.clone()));
        name
    }
}
