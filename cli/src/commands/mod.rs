//! One module per subcommand.

pub mod check;
pub mod explain;
mod json_lines;
pub mod policy;
pub mod run;
