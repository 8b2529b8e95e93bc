//! Measures a scanner against the truth: commands are run under real shells in a sandbox, and what they did is
//! compared with the verdict. This library serves the project's own binaries, and has no stable API.

pub mod corpus;
pub mod examine;
pub mod explore;
mod files;
pub mod gate;
pub mod grade;
pub mod harm;
pub mod hunt;
mod interrupt;
pub mod judge;
pub mod oracle;
mod page;
mod progress;
pub mod properties;
pub mod regressions;
pub mod round;
pub mod text;
pub mod threads;
pub mod trial;
pub mod world;

pub use interrupt::catch_interrupts;
