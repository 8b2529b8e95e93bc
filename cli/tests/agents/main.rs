//! shellsieve as the agents call it, and the commands that install and steer it.

mod hook;
mod init;
mod init_plugins;
mod log;
mod names;
mod released;
mod sessions;
mod shim;
mod shim_cache;
mod tools;
mod tuning;
mod with_shim;
mod world;
