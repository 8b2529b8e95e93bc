//! Changes to files, all worked out before any is made.

use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt as _;
use std::os::unix::fs::MetadataExt as _;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};

use super::registration::Target;
use crate::state;

const RECEIPT_SCHEMA: u32 = 1;

pub struct Change {
    pub path: PathBuf,
    before: Option<String>,
    after: Option<String>,
    purpose: Purpose,
    receipt: Receipt,
}

enum Purpose {
    Install,
    Uninstall,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Create,
    Update,
    Remove,
    Keep,
}

/// What `uninstall` could not tell from the file alone.
#[derive(Default, Serialize, Deserialize)]
struct Receipt {
    schema: u32,
    /// Innermost first.
    made_directories: Vec<StoredPath>,
    /// The SHA-256 of what `init` wrote, and the text before that. Kept only if taking our part out would not
    /// give that text back, as when it had an empty list of hooks.
    original: Option<(String, String)>,
}

/// JSON has no string for a path that is not UTF-8.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredPath {
    Text(String),
    Bytes(Vec<u8>),
}

impl From<&Path> for StoredPath {
    fn from(path: &Path) -> Self {
        path.to_str().map_or_else(|| Self::Bytes(path.as_os_str().as_bytes().into()), |text| Self::Text(text.into()))
    }
}

impl StoredPath {
    fn path(&self) -> &Path {
        match self {
            Self::Text(text) => text.as_ref(),
            Self::Bytes(bytes) => OsStr::from_bytes(bytes).as_ref(),
        }
    }
}

impl Change {
    pub fn installing(target: &Target) -> Result<Self> {
        leaving_alone(&target.path, || {
            let before = read(&target.path)?;
            let after = target.installed(before.as_deref())?;
            let mut receipt = Receipt::load(&target.path);
            let missing = target.path.ancestors().skip(1).take_while(|directory| !directory.exists());
            receipt.made_directories.splice(..0, missing.map(StoredPath::from));
            if let Some(text) = before.as_ref().filter(|_| target.is_shared())
                && target.uninstalled(text)? == before
                && target.uninstalled(&after)? != before
            {
                receipt.original = Some((state::digest(&after), text.clone()));
            }
            Ok(Self { path: target.path.clone(), before, after: Some(after), purpose: Purpose::Install, receipt })
        })
    }

    pub fn uninstalling(target: &Target) -> Result<Self> {
        leaving_alone(&target.path, || {
            let (before, receipt) = (read(&target.path)?, Receipt::load(&target.path));
            let after = match (&before, &receipt.original) {
                (None, _) => None,
                (Some(text), Some((written, original))) if state::digest(text) == *written => Some(original.clone()),
                (Some(text), _) if !text.contains("shellsieve") => before.clone(),
                (Some(text), _) => target.uninstalled(text)?,
            };
            Ok(Self { path: target.path.clone(), before, after, purpose: Purpose::Uninstall, receipt })
        })
    }

    pub fn effect(&self) -> Effect {
        match (&self.before, &self.after) {
            (before, after) if before == after => Effect::Keep,
            (_, None) => Effect::Remove,
            (None, Some(_)) => Effect::Create,
            (Some(_), Some(_)) => Effect::Update,
        }
    }

    /// Takes an applied change back.
    pub fn undo(self) -> Result<()> {
        let purpose = if self.before.is_none() { Purpose::Uninstall } else { self.purpose };
        Self { before: self.after, after: self.before, purpose, ..self }.apply()
    }

    pub fn apply(&self) -> Result<()> {
        match &self.after {
            _ if self.effect() == Effect::Keep => return Ok(()),
            Some(text) => write(&self.path, text)?,
            None => fs::remove_file(&self.path).with_context(|| format!("cannot remove {}", self.path.display()))?,
        }
        // Without a receipt `uninstall` is only less tidy, so a home that cannot be written is no error.
        match self.purpose {
            Purpose::Install => _ = self.receipt.save(&self.path),
            Purpose::Uninstall => {
                // This fails, as it should, for a directory that has been given other files.
                self.receipt.made_directories.iter().for_each(|directory| _ = fs::remove_dir(directory.path()));
                _ = Receipt::file(&self.path).map(fs::remove_file);
            }
        }
        Ok(())
    }
}

impl Receipt {
    fn file(subject: &Path) -> Result<PathBuf> {
        Ok(state::directory()?.join("installed").join(state::digest(subject.as_os_str().as_encoded_bytes())))
    }

    fn load(subject: &Path) -> Self {
        let stored = || serde_json::from_slice::<Self>(&fs::read(Self::file(subject).ok()?).ok()?).ok();
        let known = stored().filter(|receipt| receipt.schema == RECEIPT_SCHEMA);
        known.unwrap_or(Self { schema: RECEIPT_SCHEMA, ..Self::default() })
    }

    fn save(&self, subject: &Path) -> Result<()> {
        state::make_private_directory(&state::directory()?.join("installed"))?;
        state::write_atomically(&Self::file(subject)?, &serde_json::to_string(self)?, 0o600)
    }
}

fn leaving_alone(path: &Path, plan: impl FnOnce() -> Result<Change>) -> Result<Change> {
    plan().with_context(|| format!("{} is left alone", path.display()))
}

/// The file's text, or nothing if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    match path.symlink_metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        other => other?,
    };
    ensure!(path.is_file(), "it is not a regular file, or a link to one");
    Ok(Some(fs::read_to_string(path)?))
}

/// Keeps the file's mode, and a link to it from a collection of dotfiles.
fn write(path: &Path, text: &str) -> Result<()> {
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    let directory = real.parent().unwrap_or(&real);
    fs::create_dir_all(directory).with_context(|| format!("cannot make {}", directory.display()))?;
    let existing = real.metadata().ok();
    state::write_atomically(&real, text, existing.as_ref().map_or(0o644, |metadata| metadata.mode() & 0o777))?;
    // Under sudo the file would otherwise become root's.
    existing.inspect(|metadata| _ = std::os::unix::fs::chown(&real, Some(metadata.uid()), Some(metadata.gid())));
    Ok(())
}
