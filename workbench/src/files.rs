//! Reading and writing the project's generated files.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn parse_lines<T: DeserializeOwned>(text: &str, name: &str) -> Result<Vec<T>> {
    let lines = text.trim_start_matches('\u{feff}').lines().enumerate().filter(|(_, line)| !line.trim().is_empty());
    lines.map(|(index, line)| serde_json::from_str(line).with_context(|| format!("{name}:{}", index + 1))).collect()
}

/// The text of a file. One that is not there is empty.
pub fn read(path: &Path) -> Result<String> {
    match std::fs::read_to_string(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(String::new()),
        other => other.with_context(|| format!("cannot read {}", path.display())),
    }
}

/// The text of a file that a user gave.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    text_of(&bytes, &path.to_string_lossy())
}

/// Without a byte order mark, and with plain line ends.
pub fn text_of(bytes: &[u8], name: &str) -> Result<String> {
    let lines = bytes.split(|byte| *byte == b'\n').zip(1..).map(|(line, number)| {
        let text = str::from_utf8(line).ok().filter(|text| !text.contains('\0'));
        text.map(|text| text.trim_end_matches('\r')).with_context(|| format!("{name}:{number} is not UTF-8 text"))
    });
    Ok(lines.collect::<Result<Vec<_>>>()?.join("\n").trim_start_matches('\u{feff}').into())
}

pub fn read_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    parse_lines(&read(path)?, &path.to_string_lossy())
}

pub fn to_lines<'a, T: Serialize + 'a>(items: impl IntoIterator<Item = &'a T>) -> String {
    items.into_iter().map(|item| serde_json::to_string(item).expect("the types have string keys") + "\n").collect()
}

/// Replaces the file in one step, so that an interruption leaves the old one.
pub fn write(path: &Path, content: &str) -> Result<()> {
    let partial = path.with_extension("partial");
    let write = || {
        // A device, a pipe or a link must stay what it is.
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return std::fs::write(path, content);
        }
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
        std::fs::write(&partial, content)?;
        std::fs::rename(&partial, path)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// The sorted entries of a directory. One that is not there is empty.
pub fn list(directory: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        std::fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
