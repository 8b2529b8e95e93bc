//! What shellsieve keeps in the home directory. No variable but `HOME` moves it, so a command cannot either.

use std::io::{ErrorKind, Write as _};
use std::os::unix::fs::{DirBuilderExt as _, PermissionsExt as _};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use sha2::{Digest as _, Sha256};

pub fn home() -> Result<PathBuf> {
    std::env::home_dir().filter(|home| home.is_absolute()).context("HOME is not set")
}

pub fn is_home(real_path: &Path) -> bool {
    home().is_ok_and(|home| home.canonicalize().is_ok_and(|home| home == real_path))
}

pub fn config_directory() -> Result<PathBuf> {
    Ok(home()?.join(".config/shellsieve"))
}

pub fn directory() -> Result<PathBuf> {
    Ok(home()?.join(".local/state/shellsieve"))
}

pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

pub fn make_private_directory(path: &Path) -> Result<()> {
    let made = std::fs::DirBuilder::new().recursive(true).mode(0o700).create(path);
    made.with_context(|| format!("cannot make {}", path.display()))
}

/// Replaces a file in one step, so that no reader sees half of it.
pub fn write_atomically(path: &Path, content: &str, mode: u32) -> Result<()> {
    let write = || {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
        file.write_all(content.as_bytes())?;
        file.as_file().set_permissions(std::fs::Permissions::from_mode(mode))?;
        file.persist(path)?;
        std::io::Result::Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Exists from `halt` until `resume`.
pub fn halt_file() -> Result<PathBuf> {
    Ok(directory()?.join("halt"))
}

pub fn is_halted() -> Result<bool> {
    let file = halt_file()?;
    match file.symlink_metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(false),
        found => found.map(|_| true).with_context(|| format!("cannot tell whether {} exists", file.display())),
    }
}
