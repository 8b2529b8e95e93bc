//! Which projects' policies may relax the defaults. Trust is in what a file means, and not in how it is written.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use shellsieve_scanner::Policy;

use crate::install::inactive::text;
use crate::state::{self, digest};

/// The SHA-256 of what a policy file means.
pub fn hash(policy: &str) -> Option<String> {
    Policy::meaning_of(policy).map(|meaning| digest(format!("meaning\0{meaning}")))
}

/// Its first line is the SHA-256 of the text that was trusted, which is quicker to check. Its second is the hash.
fn file_of(root: &Path) -> Result<PathBuf> {
    Ok(state::directory()?.join("trust").join(digest(root.as_os_str().as_encoded_bytes())))
}

pub fn was_given(root: &Path) -> bool {
    file_of(root).is_ok_and(|file| file.exists())
}

pub fn holds(root: &Path, policy: &str) -> bool {
    let stored = file_of(root).map(|file| text(&file)).unwrap_or_default();
    let lines: Vec<&str> = stored.lines().collect();
    if lines.first() == Some(&&*digest(policy)) {
        // The first format had only that line.
        _ = (lines.len() == 1).then(|| give(root, policy));
        return true;
    }
    let pinned = state::config_directory().map(|directory| text(&directory.join("trusted"))).unwrap_or_default();
    let hashes: Vec<&str> = pinned.trim_start_matches('\u{feff}').split_whitespace().chain(lines).collect();
    !hashes.is_empty() && hash(policy).is_some_and(|own| hashes.iter().any(|other| other.eq_ignore_ascii_case(&own)))
}

pub fn give(root: &Path, policy: &str) -> Result<()> {
    let hash = hash(policy).context("the policy cannot be read")?;
    state::make_private_directory(&state::directory()?.join("trust"))?;
    state::write_atomically(&file_of(root)?, &format!("{}\n{hash}\n", digest(policy)), 0o600)
}
