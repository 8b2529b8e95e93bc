//! Puts a question to a guard as an agent would, in a room of its own, and reads the answer.

pub mod agent;
pub mod answer;
pub mod call;
pub mod configuration;
pub mod environment;
pub mod fingerprint;
pub mod guard;
pub mod intent;
pub mod options;
pub mod probes;
pub mod room;
pub mod visit;
