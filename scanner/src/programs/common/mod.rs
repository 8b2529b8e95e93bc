//! What several programs' models have in common, written in terms of [`Process`](crate::process::Process).

pub mod archives;
pub mod diffs;
pub mod disks;
pub mod elsewhere;
pub mod environment;
pub mod files;
pub mod filters;
pub mod items;
pub mod landing;
pub mod members;
pub mod network;
pub mod overwriting;
pub mod remote_shell;
pub mod runners;
pub mod search;
pub mod sed_script;
pub mod shells;
pub mod streams;
