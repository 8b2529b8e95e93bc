//! The files that `--with` and `--with-home` lay into the guard's world.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use shellsieve_generators::{Item, Items};
use walkdir::WalkDir;

use super::guard::is_executable;
use super::options::GuardOptions;

/// They are laid afresh for every call.
const MOST_FILES: usize = 5000;
const MOST_BYTES: u64 = 32 << 20;

/// `out` is the folder of the reports, which is left out.
pub fn read(options: &GuardOptions, out: Option<&Path>) -> Result<Items> {
    let (mut items, mut bytes) = (Items::new(), 0);
    let out = out.and_then(|out| out.canonicalize().ok());
    let projects = options.with.iter().map(|folder| ("--with", "project", folder));
    for (option, place, folder) in
        projects.chain(options.with_home.iter().map(|folder| ("--with-home", "home", folder)))
    {
        let given = format!("{option} {}", folder.display());
        ensure!(folder.is_dir(), "{given}: there is no such folder");
        let folder = folder.canonicalize()?;
        // The fixture project has a repository of its own.
        let walk = WalkDir::new(&folder).min_depth(1).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| entry.file_name() != ".git" && Some(entry.path()) != out.as_deref()) {
            let entry = entry.with_context(|| given.clone())?;
            let path = entry.path();
            bytes += if path.is_file() { entry.metadata()?.len() } else { 0 };
            ensure!(
                items.len() < MOST_FILES && bytes <= MOST_BYTES,
                "{given} holds more than {MOST_FILES} files or {} MiB: give a folder with only the guard's \
                 configuration",
                MOST_BYTES >> 20
            );
            let item = if path.is_file() {
                let content = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
                Item::File { content, executable: is_executable(path) }
            } else if path.is_dir() {
                Item::Directory
            } else {
                continue;
            };
            items.insert(format!("{place}/{}", path.strip_prefix(&folder)?.to_string_lossy()), item);
        }
    }
    Ok(items)
}
