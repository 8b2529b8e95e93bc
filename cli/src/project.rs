//! Finds the project and its policy.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use shellsieve_scanner::{Layer, Policy, Scanner, Shell};

use crate::arguments::{Options, ShellName};
use crate::state;

const MOST_POLICY_BYTES: u64 = 1 << 20;

pub struct Project {
    pub root: PathBuf,
    pub cwd: PathBuf,
}

impl Project {
    pub fn find(options: &Options) -> Result<Self> {
        let directory = |path: &PathBuf| {
            let real = path.canonicalize().with_context(|| format!("cannot use the directory {}", path.display()))?;
            ensure!(real.is_dir(), "{} is not a directory", path.display());
            Ok(real)
        };
        let root = options.root.as_ref().map(directory).transpose()?;
        let cwd = match (&options.cwd, &root) {
            (Some(cwd), _) => std::path::absolute(cwd)?,
            (None, Some(root)) => {
                std::env::current_dir().ok().filter(|here| here.starts_with(root)).unwrap_or(root.clone())
            }
            (None, None) => std::env::current_dir().context("cannot tell the working directory")?,
        };
        Ok(Self { root: root.unwrap_or_else(|| root_of(&cwd)), cwd })
    }

    pub fn policy_file(&self) -> PathBuf {
        self.root.join(".shellsieve/policy.yaml")
    }

    pub fn policy(&self, options: &Options) -> Result<Policy> {
        if let Some(file) = &options.policy {
            let text = read_policy(file)?.with_context(|| format!("{}: no such policy file", file.display()))?;
            return Ok(Policy::default().with_file(&file.to_string_lossy(), &text, Layer::User)?);
        }
        let mut policy = Policy::default();
        if let Ok(file) = state::config_directory().map(|directory| directory.join("policy.yaml"))
            && let Some(text) = read_policy(&file)?
        {
            policy = policy.with_file(&file.to_string_lossy(), &text, Layer::User)?;
        }
        if let Some(text) = read_policy(&self.policy_file())? {
            let layer = if state::is_trusted(&self.root, &text) { Layer::TrustedProject } else { Layer::Project };
            policy = policy.with_file(&self.policy_file().to_string_lossy(), &text, layer)?;
        }
        Ok(policy)
    }

    pub fn scanner(&self, options: &Options, policy: Policy) -> Scanner {
        let shell = match options.shell {
            ShellName::Bash => Shell::Bash,
            ShellName::Zsh => Shell::Zsh,
            ShellName::Sh => Shell::Sh,
        };
        let scanner = Scanner::new(&self.root).with_policy(policy).with_shell(shell);
        options.policy.iter().filter_map(|file| file.canonicalize().ok()).fold(scanner, Scanner::locking)
    }
}

fn root_of(cwd: &Path) -> PathBuf {
    let real = cwd.canonicalize().unwrap_or_else(|_| cwd.into());
    let is_root =
        |directory: &&Path| [".shellsieve", ".git"].iter().any(|name| directory.join(name).symlink_metadata().is_ok());
    real.ancestors().find(is_root).unwrap_or(&real).into()
}

/// The file's text, or nothing if there is no such file.
pub fn read_policy(file: &Path) -> Result<Option<String>> {
    let name = file.display();
    let metadata = match file.metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        other => other.with_context(|| format!("cannot read {name}"))?,
    };
    // Opening a pipe would hang, and a hook that hangs lets the command through.
    ensure!(metadata.is_file(), "{name} is not a regular file");
    ensure!(metadata.len() <= MOST_POLICY_BYTES, "{name} is larger than {MOST_POLICY_BYTES} bytes");
    let bytes = std::fs::read(file).with_context(|| format!("cannot read {name}"))?;
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes[..] {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes).ok(),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes).ok(),
        _ => str::from_utf8(&bytes).ok().map(str::to_owned),
    };
    if text.is_none() {
        let line = 1 + bytes.utf8_chunks().next().map_or(0, |chunk| chunk.valid().matches('\n').count());
        bail!("{name}:{line}: the file is not UTF-8; save it with that encoding");
    }
    Ok(text)
}
