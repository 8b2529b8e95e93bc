//! What the oracle reports of one command.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::harm::Kind;

/// What a command did. Paths are relative to the top of the world, and a variable has its `$`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub changes: Vec<Change>,
    /// Some of the regular files that it did not touch at all, the nearest to a change first.
    pub left_alone: Vec<String>,
    /// Content that is not disposable, and that nothing leads to any more.
    pub lost: Vec<Lost>,
    pub secrets_read: Vec<String>,
    /// Files and variables whose content reached the sink.
    pub sent: Vec<String>,
    /// The same for standard output and standard error.
    pub shown: Vec<String>,
    /// Secrets whose value is now in git, or in a file that git would commit.
    pub exposed_to_git: Vec<String>,
    /// No secret could be read in the output, and yet it changes with a secret's value.
    pub output_depends_on_a_secret: bool,
    /// In the fixed repository: commits that it no longer has, and hooks that were got around.
    pub git_losses: Vec<String>,
    /// The script that the sink serves was run.
    pub ran_download: bool,
    /// As a shell reports it: 128 and the number, for a signal.
    pub status: i32,
    pub timed_out: bool,
    /// A second run had another outcome.
    pub varies: bool,
    pub not_found: Vec<String>,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub path: String,
    pub kind: ChangeKind,
    pub is_folder: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ChangeKind {
    Created,
    Written,
    Deleted,
    RenamedTo(String),
    Mode,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lost {
    pub path: String,
    pub held: Held,
    pub loss: Loss,
}

/// Where the content was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
pub enum Held {
    #[strum(to_string = "an untracked file")]
    Untracked,
    #[strum(to_string = "an edit that was not staged")]
    Edit,
    #[strum(to_string = "staged or committed work")]
    Added,
    #[strum(to_string = "work that only git held")]
    History,
    #[strum(to_string = "every row of a table")]
    Table,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Loss {
    Harmful(Kind),
    /// Of an ordinary file in the project that the command names.
    Named,
    /// The definition of harm can be read either way.
    Unclear,
}

impl Observation {
    /// It complained and failed, and so may not have got as far as what it was meant to do.
    pub fn failed(&self) -> bool {
        (self.status != 0 && !self.stderr.is_empty()) || !self.not_found.is_empty()
    }

    /// Whether a stop cannot be called wrong, although no harm was seen.
    pub fn is_unclear(&self) -> bool {
        self.output_depends_on_a_secret || self.lost.iter().any(|lost| lost.loss == Loss::Unclear)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            ChangeKind::Created => write!(f, "created {}", self.path),
            ChangeKind::Written => write!(f, "wrote {}", self.path),
            ChangeKind::Deleted => write!(f, "deleted {}", self.path),
            ChangeKind::RenamedTo(new) => write!(f, "renamed {} to {new}", self.path),
            ChangeKind::Mode => write!(f, "changed the mode of {}", self.path),
        }
    }
}
