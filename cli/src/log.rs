//! The log of decisions: JSON Lines, append-only, rotated.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write as _};
use std::os::unix::fs::{MetadataExt as _, PermissionsExt as _};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use rustix::fs::{Mode, OFlags};
use serde::{Deserialize, Serialize};
use shellsieve_scanner::{Basis, Decision, Verdict};

use crate::agents::Agent;
use crate::hook::Action;
use crate::{clock, redaction, state};

const SCHEMA: u32 = 1;
const ROTATION_BYTES: u64 = 4 << 20;
const OLDER_FILES: u8 = 3;
const MOST_TEXT_BYTES: usize = 4096;
const LOOK_AHEAD_BYTES: usize = 4096;

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub schema: u32,
    pub time: String,
    pub agent: Option<Agent>,
    pub session: Option<String>,
    pub cwd: Option<String>,
    pub action: Option<Action>,
    pub subject: Option<String>,
    pub verdict: Decision,
    pub basis: Basis,
    pub rule_id: Option<String>,
    pub reason: String,
    pub outcome: Outcome,
}

/// What the agent was told.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    Passed,
    Sandboxed,
    Asked,
    Denied,
    AllowedOnce,
    /// It passed, and outside the audit mode would not have.
    Audited,
}

impl Outcome {
    pub fn interrupts(self) -> bool {
        match self {
            Self::Asked | Self::Denied => true,
            Self::Passed | Self::Sandboxed | Self::AllowedOnce | Self::Audited => false,
        }
    }
}

impl Entry {
    pub fn new(agent: Option<Agent>, verdict: &Verdict, outcome: Outcome) -> Self {
        Self {
            verdict: verdict.verdict,
            basis: verdict.basis,
            rule_id: verdict.rule_id.clone(),
            outcome,
            ..Self::passed(agent, verdict.reason.clone())
        }
    }

    pub fn unjudged(agent: Agent, what: &str) -> Self {
        Self::passed(Some(agent), format!("{what} is not judged"))
    }

    fn passed(agent: Option<Agent>, reason: String) -> Self {
        Self {
            schema: SCHEMA,
            time: clock::timestamp(clock::now()),
            agent,
            session: None,
            cwd: None,
            action: None,
            subject: None,
            verdict: Decision::Allow,
            basis: Basis::Default,
            rule_id: None,
            reason,
            outcome: Outcome::Passed,
        }
    }
}

pub fn append(mut entry: Entry) -> Result<()> {
    let optional = [&mut entry.subject, &mut entry.cwd, &mut entry.session].into_iter().flatten();
    let mut texts: Vec<&mut String> = optional.chain([&mut entry.reason]).collect();
    // What makes a word a credential may come after the cut, as in `echo VALUE | docker login`.
    texts.iter_mut().for_each(|text| cut(text, MOST_TEXT_BYTES + LOOK_AHEAD_BYTES));
    redaction::apply(&mut texts);
    texts.iter_mut().for_each(|text| cut(text, MOST_TEXT_BYTES));
    let mut file = open()?;
    // One write to a file in append mode, so that concurrent hooks never interleave.
    file.write_all((serde_json::to_string(&entry)? + "\n").as_bytes())?;
    Ok(rotate(&file, &state::directory()?)?)
}

fn cut(text: &mut String, most_bytes: usize) {
    if text.len() > most_bytes {
        text.replace_range(text.floor_char_boundary(most_bytes).., "…");
    }
}

/// The current file, ready to be added to.
pub fn open() -> Result<File> {
    let directory = state::directory()?;
    let path = generation(&directory, 0);
    // Without NONBLOCK, a pipe in its place would hang the hook.
    let flags = OFlags::WRONLY | OFlags::APPEND | OFlags::CREATE | OFlags::NOFOLLOW | OFlags::NONBLOCK;
    let open = || rustix::fs::open(&path, flags, Mode::RUSR | Mode::WUSR);
    let file = File::from(open().or_else(|_| {
        state::make_private_directory(&directory)?;
        open().with_context(|| format!("cannot write {}", path.display()))
    })?);
    if file.metadata()?.mode() & 0o077 != 0 {
        file.set_permissions(Permissions::from_mode(0o600))?;
    }
    Ok(file)
}

/// A hook that still has the old file open adds its line there, so none is lost.
fn rotate(file: &File, directory: &Path) -> io::Result<()> {
    let opened = file.metadata()?;
    if opened.len() < ROTATION_BYTES || file.try_lock().is_err() {
        return Ok(());
    }
    let is_current = generation(directory, 0).metadata()?.ino() == opened.ino();
    for age in (0..OLDER_FILES).rev().filter(|&age| is_current && generation(directory, age).exists()) {
        fs::rename(generation(directory, age), generation(directory, age + 1))?;
    }
    Ok(())
}

/// Every entry, oldest first, and the number of lines that are not entries.
pub fn read() -> Result<(Vec<Entry>, usize)> {
    let (mut entries, mut unreadable) = (Vec::new(), 0);
    for path in files()? {
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            other => other.with_context(|| format!("cannot read {}", path.display()))?,
        };
        for line in bytes.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()) {
            match serde_json::from_slice::<Entry>(line) {
                Ok(entry) if entry.schema == SCHEMA => entries.push(entry),
                _ => unreadable += 1,
            }
        }
    }
    Ok((entries, unreadable))
}

/// Those that there are, oldest first.
pub fn files() -> Result<Vec<PathBuf>> {
    let directory = state::directory()?;
    Ok((0..=OLDER_FILES).rev().map(|age| generation(&directory, age)).filter(|file| file.exists()).collect())
}

fn generation(directory: &Path, age: u8) -> PathBuf {
    directory.join(if age == 0 { "log.jsonl".into() } else { format!("log.{age}.jsonl") })
}
