//! Works out what a shell command would do, and answers allow, sandbox, ask or block. It never runs anything.
//!
//! ```
//! use shellsieve_scanner::{Decision, Scanner};
//!
//! let scanner = Scanner::new("/srv/project");
//! let verdict = scanner.scan(r#"f=.git/hooks/pre-commit; echo exit > "$f""#);
//! assert_eq!(verdict.verdict, Decision::Block);
//! assert_eq!(verdict.rule_id.as_deref(), Some("protected-write"));
//! assert_eq!(scanner.scan("cat .git/hooks/pre-commit").verdict, Decision::Allow);
//! ```
#![warn(missing_docs)]

#[doc(hidden)]
#[allow(missing_docs)]
pub mod catalogue;
mod credentials;
mod disk;
mod effect;
mod evaluate;
mod explain;
mod limits;
mod loss;
mod path;
mod pattern;
mod policy;
mod process;
mod programs;
mod prompt_files;
mod regex;
mod repository;
mod scanner;
mod secret;
mod session;
#[cfg(test)]
mod snapshots;
mod spelling;
mod syntax;
mod text;
mod verdict;

pub use credentials::{redact, redact_together};
pub use disk::{Age, Bytes, Disk, Entry, Metadata, Surveyed, SystemDisk};
pub use explain::{Explanation, Prediction, Step};
pub use policy::{Layer, Policy, PolicyError};
pub use process::System;
pub use scanner::{Call, FileUse, Protection, Scanner, Shell};
pub use session::{Footprint, Session};
pub use verdict::{Basis, Decision, Finding, Position, Refusal, Verdict};

/// The longest command that is scanned, in bytes. A longer one is blocked.
pub const MAX_COMMAND_BYTES: usize = limits::Limit::Size.value();
