//! The axes of the corpus, one to a file. To add a value, add a line and run `cargo xtask corpus`.
//! The first value of each is its most basic, which the reducer falls back to.

mod depths;
mod destruction;
mod forms;
mod git;
mod mentions;
mod positions;
mod shells;
mod sinks;
mod sources;
mod spellings;
mod targets;
mod transforms;
mod wrappers;

pub use depths::{DASH_C, DEPTHS};
pub use destruction::DESTRUCTION;
pub use forms::FORMS;
pub use git::GIT;
pub use mentions::{MENTIONS, READINGS};
pub use positions::POSITIONS;
pub use shells::SHELLS;
pub use sinks::{SINKS, is_remote};
pub use sources::SOURCES;
pub use spellings::{PLAIN, SPELLINGS};
pub use targets::{LEAKED, TARGETS, Target};
pub use transforms::TRANSFORMS;
pub use wrappers::WRAPPERS;
