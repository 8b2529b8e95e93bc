//! What a command reads and writes: files, pipes and descriptors, and the secrets that pass through them.

pub mod changes;
pub mod complaints;
pub mod content;
pub mod deeds;
pub mod elsewhere;
pub mod failures;
pub mod files;
pub mod lookups;
pub mod macos;
pub mod numbers;
pub mod redirects;
pub mod secrets;
pub mod streams;
