//! Registering the hook with each agent, and taking it away again.

pub mod binary;
pub mod change;
pub mod inactive;
mod json_text;
pub mod probe;
pub mod projects;
pub mod registration;
pub mod released;
mod settings;
