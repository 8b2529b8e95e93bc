//! Registering the hook with each agent, and taking it away again.

pub mod change;
pub mod inactive;
mod json_text;
pub mod probe;
pub mod registration;
mod settings;
