//! The projects in which `init` has run. They share what it puts into the user's settings, which goes with the last.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::state;

fn directory() -> Result<PathBuf> {
    Ok(state::directory()?.join("installed/projects"))
}

pub fn add(root: &Path) -> Result<()> {
    state::make_private_directory(&directory()?)?;
    _ = symlink(root, directory()?.join(state::digest(root.as_os_str().as_encoded_bytes())));
    Ok(())
}

/// Those that still have a shim.
pub fn all() -> Vec<PathBuf> {
    let links = directory().ok().and_then(|own| fs::read_dir(own).ok()).into_iter().flatten().flatten();
    links
        .filter_map(|link| fs::read_link(link.path()).ok())
        .filter(|root| root.join(".shellsieve/shim.sh").exists())
        .collect()
}
