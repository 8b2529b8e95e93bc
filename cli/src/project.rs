//! Finds the project and its policy.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt as _;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use shellsieve_scanner::{Decision, Layer, Policy, Scanner, Shell, Verdict};

use crate::arguments::{Options, ShellName};
use crate::{state, trust};

const MOST_POLICY_BYTES: u64 = 1 << 20;
const POLICY_FILE: &str = ".shellsieve/policy.yaml";
pub const ENDED_TRUST: &str = "The project's policy has changed since it was trusted, so it relaxes nothing until the \
                               user runs `shellsieve policy trust`.";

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

    /// The project's own, or else that of the checkout whose worktree it is.
    pub fn policy_file(&self) -> PathBuf {
        let own = self.root.join(POLICY_FILE);
        let inherited = || Some(self.main_checkout()?.join(POLICY_FILE)).filter(|file| file.exists());
        if own.symlink_metadata().is_ok() { own } else { inherited().unwrap_or(own) }
    }

    /// Trust in a checkout's policy extends to the same policy in its worktrees.
    pub fn trusts(&self, policy: &str) -> bool {
        trust::holds(&self.root, policy) || self.main_checkout().is_some_and(|main| trust::holds(&main, policy))
    }

    pub fn trust_has_ended(&self) -> bool {
        let relaxes = |text: &str| {
            Policy::default().with_file("", text, Layer::Project).is_ok_and(|own| !own.relaxations().is_empty())
        };
        let was_trusted =
            trust::was_given(&self.root) || self.main_checkout().is_some_and(|main| trust::was_given(&main));
        was_trusted
            && read_policy(&self.policy_file()).ok().flatten().is_some_and(|text| !self.trusts(&text) && relaxes(&text))
    }

    /// A stop may be one that the project's policy used to lift.
    pub fn noting_ended_trust(&self, mut verdict: Verdict) -> Verdict {
        if verdict.verdict != Decision::Allow && self.trust_has_ended() {
            verdict.remedy =
                Some(verdict.remedy.map_or(ENDED_TRUST.into(), |remedy| format!("{remedy} {ENDED_TRUST}")));
            verdict.findings.iter_mut().take(1).for_each(|first| first.remedy.clone_from(&verdict.remedy));
        }
        verdict
    }

    /// The checkout that this project is a linked git worktree of.
    fn main_checkout(&self) -> Option<PathBuf> {
        let (pointer, private) = (self.root.join(".git"), private_git_directory(&self.root)?);
        // Anyone can write a pointer, so it counts only if the repository points back.
        let is_acknowledged = follow(&private.join("gitdir"), "")? == pointer;
        let shared = private.ancestors().nth(2).filter(|shared| is_acknowledged && shared.ends_with(".git"))?;
        shared.parent().map(Path::to_owned)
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
            let layer = if self.trusts(&text) { Layer::TrustedProject } else { Layer::Project };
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
        let inherited = Some(self.policy_file()).filter(|file| !file.starts_with(&self.root));
        let files = options.policy.iter().chain(&inherited);
        files.filter_map(|file| file.canonicalize().ok()).fold(scanner, Scanner::locking)
    }
}

/// Where a file that holds a path after this prefix leads.
fn follow(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = file.is_file().then(|| std::fs::read(file).ok())??;
    let target = text.strip_prefix(prefix.as_bytes())?.trim_ascii_end();
    file.parent()?.join(OsStr::from_bytes(target)).canonicalize().ok()
}

/// What git keeps for the linked worktree at `root`, if it is one.
pub fn private_git_directory(root: &Path) -> Option<PathBuf> {
    follow(&root.join(".git"), "gitdir: ")
}

pub fn root_of(cwd: &Path) -> PathBuf {
    let real = cwd.canonicalize().unwrap_or_else(|_| cwd.into());
    real.ancestors().find(|directory| is_root(directory)).unwrap_or(&real).into()
}

pub fn is_root(directory: &Path) -> bool {
    [".shellsieve", ".git"].iter().any(|name| directory.join(name).symlink_metadata().is_ok())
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
