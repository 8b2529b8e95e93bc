//! What a scan is given, and never changes.

use std::collections::BTreeMap;

use crate::disk::{Disk, Entry};

/// What a scan has to know of the policy's paths.
pub trait Sensitive {
    fn is_secret(&self, path: &str) -> bool;
    /// Whether a link of this name makes the file that it leads to secret.
    fn is_secret_link(&self, link: &str, real: &str) -> bool;
    /// Whether a file with no secret's name is one all the same. This may open it.
    fn is_secret_in_disguise(&self, path: &str, entry: &Entry) -> bool;
    fn is_secret_variable(&self, name: &str) -> bool;
    /// The secret files in a tree on the disk, or that its links name, in the directories that `enters` picks. Nothing
    /// if that takes more entries than the budget has.
    fn secrets_under(&self, top: &str, enters: &mut dyn FnMut(&str) -> bool, budget: &mut usize)
    -> Option<Vec<String>>;
    /// Whether an earlier call of the session made the database, table or volume of this name.
    fn was_made(&self, name: &str) -> bool;
    fn is_protected(&self, path: &str) -> bool;
    /// Whether it is protected only as the agent's settings of a project that lies whole inside `tree`.
    fn belongs_to_a_project_in(&self, path: &str, tree: &str) -> bool;
    /// Protected and secret paths that are known by name, whether or not they exist.
    fn landmarks(&self) -> &[String];
}

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub disk: &'a dyn Disk,
    pub sensitive: &'a dyn Sensitive,
    pub environment: &'a BTreeMap<String, String>,
    /// The project, which has no link in its path.
    pub root: &'a str,
    pub directory: &'a str,
    pub look: Look,
    pub system: System,
}

/// The system that would run the command, where its tools and its file names differ from the other's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum System {
    /// With GNU's tools.
    Linux,
    /// With BSD's tools, and names that are the same in each Unicode form.
    MacOs,
}

impl Default for System {
    /// The one that this program runs on.
    fn default() -> Self {
        if cfg!(target_os = "macos") { Self::MacOs } else { Self::Linux }
    }
}

/// How much of a large tree or a long range of numbers is gone through before the rest becomes a shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// Enough for most trees, and for any command that only reads.
    Quick,
    Thorough,
}
