//! From an agent's payload to the answer that it understands.

pub mod answer;
pub mod deadline;
mod dialect;
pub mod judge;
mod mcp;
pub mod payload;
pub mod search;
pub mod tools;

pub use tools::Action;

/// The session of `doctor`'s probes, which are kept out of the log.
pub const PROBE_SESSION: &str = "shellsieve-doctor";
