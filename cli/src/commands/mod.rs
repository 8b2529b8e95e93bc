//! One module per subcommand.

pub mod allow_once;
pub mod check;
pub mod doctor;
pub mod explain;
pub mod halt;
pub mod hook;
pub mod init;
mod json_lines;
pub mod log;
pub mod manual;
pub mod policy;
pub mod replay;
pub mod run;
