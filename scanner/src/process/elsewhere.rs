//! Another machine or a container, whose own disk cannot be seen.

use crate::path::Resolved;

pub struct Elsewhere {
    /// As a reason puts it after a path: "on web-1".
    pub name: String,
    pub disk: OwnDisk,
    pub mounts: Vec<Mount>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OwnDisk {
    /// It was there before, and may hold data.
    Lasting,
    /// It is made from an image for this command.
    Fresh,
}

#[derive(Clone)]
pub struct Mount {
    pub source: Mounted,
    /// The absolute path at which it appears.
    pub target: String,
    pub is_read_only: bool,
}

#[derive(Clone)]
pub enum Mounted {
    Path(Resolved),
    Volume(String),
}
