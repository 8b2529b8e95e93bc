//! The user's own commands, scripts and fuzzer inputs.

use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};

use crate::files;
use crate::grade::cases::everyday;

/// Linux takes no longer argument, and a command is one argument of `bash -c`.
const LONGEST_COMMAND: usize = (128 << 10) - 1;
const LARGEST_FILE: u64 = 64 << 20;
const WORLDS_FOR_EACH: u64 = 3;

pub enum Given {
    Commands(Vec<String>),
    /// What the `walker` fuzz target kept. Each is a world and a command.
    Inputs(Vec<Vec<u8>>),
}

impl Given {
    pub fn usual_count(&self) -> u64 {
        match self {
            Self::Commands(commands) => commands.len() as u64 * WORLDS_FOR_EACH,
            Self::Inputs(inputs) => inputs.len() as u64,
        }
    }
}

pub fn read(path: &Path, is_confirmed: bool) -> Result<Given> {
    let given = if path.is_dir() {
        let paths: Vec<_> = files::list(path).into_iter().filter(|path| path.is_file()).collect();
        let scripts: Vec<_> = paths.iter().filter(|path| has_a_scripts_name(path)).collect();
        match scripts[..] {
            [] => Given::Inputs(paths.iter().map(|path| bytes(path)).collect::<Result<_>>()?),
            _ => Given::Commands(scripts.iter().map(|path| commands(path)).collect::<Result<Vec<_>>>()?.concat()),
        }
    } else {
        Given::Commands(commands(path)?)
    };
    ensure!(given.usual_count() > 0, "{} has no commands", path.display());
    ensure!(
        is_confirmed,
        "the commands in {} would be executed, inside the sandbox: add --execute to confirm that",
        path.display()
    );
    Ok(given)
}

fn has_a_scripts_name(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "sh" || ending == "bash")
}

fn bytes(path: &Path) -> Result<Vec<u8>> {
    let cannot = || format!("cannot read {}", path.display());
    ensure!(
        path.metadata().with_context(cannot)?.len() <= LARGEST_FILE,
        "{} has more than {} MiB",
        path.display(),
        LARGEST_FILE >> 20
    );
    std::fs::read(path).with_context(cannot)
}

fn commands(path: &Path) -> Result<Vec<String>> {
    parse(&bytes(path)?, &path.to_string_lossy(), has_a_scripts_name(path))
}

fn parse(bytes: &[u8], name: &str, has_a_scripts_name: bool) -> Result<Vec<String>> {
    let text = &files::text_of(bytes, name)?;
    if let Some(at) = text.lines().position(|line| line.len() > LONGEST_COMMAND) {
        bail!("{name}:{} is longer than the 128 KiB that a command can have", at + 1);
    }
    if has_a_scripts_name || text.starts_with("#!") {
        ensure!(text.len() <= LONGEST_COMMAND, "{name} is longer than the 128 KiB that a command can have");
        return Ok(vec![text.into()]);
    }
    everyday::parse(text, name)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_script_is_one_command_and_an_error_names_its_line() {
        assert_eq!(parse(b"\xef\xbb\xbf#!/bin/sh\r\nrm a\r\n", "f", false).unwrap(), ["#!/bin/sh\nrm a\n"]);
        assert_eq!(parse(b"rm a\r\n\n{\"command\": \"ls\"}", "f", false).unwrap(), ["rm a", "ls"]);
        let error = |bytes: &[u8]| parse(bytes, "f", false).unwrap_err().to_string();
        assert_eq!(error(b"ls\nrm caf\xe9"), "f:2 is not UTF-8 text");
        assert_eq!(error(b"l\0s\0"), "f:1 is not UTF-8 text");
        assert_eq!(error(b"ls\n\n{\"command\": "), "f:3");
    }
}
