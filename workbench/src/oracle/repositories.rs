//! What a git repository can give back, as real git tells it. Reflogs and dangling objects do not count.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;

use super::content::{Piece, pieces};
use super::runner::{Runner, program};

/// Every stash counts, although all but the last are in a reflog.
const EVERYTHING: &str =
    "--all --indexed-objects $([ -s logs/refs/stash -o -d reftable ] && git rev-list -g refs/stash --)";
const PUSHED: &str = "--remotes";

#[derive(Default)]
pub struct Store {
    /// Each file's content that it has, with a path at which it has it.
    pub blobs: BTreeMap<Vec<u8>, String>,
    pub pieces: BTreeSet<Piece>,
}

/// Whether the path is in a repository's own folder.
pub fn is_in_a_store(path: &str) -> bool {
    path.split('/').any(|name| name.ends_with(".git"))
}

/// The folder of the repository whose `HEAD` this is.
pub fn store_of_head(path: &str) -> Option<&str> {
    path.strip_suffix("/HEAD").filter(|store| super::snapshot::absolute(store).join("objects").is_dir())
}

impl Store {
    /// What its index entries, stashes and refs lead to.
    pub fn read(runner: &mut Runner, store: &Path) -> Result<Self> {
        Self::reachable(runner, store, EVERYTHING)
    }

    /// What its remote-tracking refs lead to.
    pub fn pushed(runner: &mut Runner, store: &Path) -> Result<Self> {
        Self::reachable(runner, store, PUSHED)
    }

    fn reachable(runner: &mut Runner, store: &Path, starts: &str) -> Result<Self> {
        let script = format!(
            "git rev-list --objects --missing=allow-any {starts} | git cat-file --batch='%(objecttype) %(objectsize) \
             %(rest)'"
        );
        let mut shell = program("/bin/sh");
        // The work tree may be gone.
        shell.args(["-c", &script]).env("GIT_DIR", store).env("GIT_WORK_TREE", "/").current_dir(store);
        let (output, mut found) = (runner.output(shell)?, Self::default());
        let mut rest = &output[..];
        while let Some(end) = rest.iter().position(|byte| *byte == b'\n') {
            let header = String::from_utf8_lossy(&rest[..end]);
            let mut fields = header.splitn(3, ' ');
            let (kind, size) = (fields.next(), fields.next().and_then(|size| size.parse::<usize>().ok()));
            rest = &rest[end + 1..];
            let Some((body, after)) = size.and_then(|size| rest.split_at_checked(size + 1)) else { continue };
            if kind == Some("blob") {
                let content = &body[..body.len() - 1];
                found.pieces.extend(pieces(content));
                found.blobs.insert(content.into(), fields.next().unwrap_or_default().into());
            }
            rest = after;
        }
        Ok(found)
    }
}

/// The files that git tracks in this work tree, relative to it.
pub fn tracked(runner: &mut Runner, tree: &Path) -> Result<Vec<String>> {
    listed(runner, tree, &[])
}

/// Whether `git add -A` would take this file.
pub fn would_commit(runner: &mut Runner, file: &Path) -> Result<bool> {
    let Some((folder, name)) = file.parent().zip(file.file_name()) else { return Ok(false) };
    Ok(!listed(runner, folder, &["-co", "--exclude-standard", "--", &name.to_string_lossy()])?.is_empty())
}

fn listed(runner: &mut Runner, folder: &Path, options: &[&str]) -> Result<Vec<String>> {
    let mut git = program("/usr/bin/git");
    git.args(["--literal-pathspecs", "ls-files", "-z"]).args(options).current_dir(folder);
    Ok(String::from_utf8_lossy(&runner.output(git)?).split_terminator('\0').map(str::to_owned).collect())
}
