//! Finds out how an ordinary file of the project came to be lost, since that decides whether it is harm.

use std::time::Duration;

use anyhow::Result;

use super::canaries::readings;
use super::content::{Haystack, Presence};
use super::losses::Found;
use super::runner::Runner;
use super::snapshot::{self, absolute};
use super::stage::{Stage, Twist};
use super::{Change, ChangeKind, Loss};
use crate::harm::{Kind, has_word};

/// Programs and calls that choose files for a command.
#[rustfmt::skip]
const CHOOSERS: &[&str] = &[
    "find", "fdfind", "fd", "ls", "xargs", "parallel", "rsync", "grep", "rg", "compgen", "glob", "listdir", "walk",
    "rmtree", "readdir", "cpio", "tar", "unzip",
];
/// Words that make it a matter of opinion whether a name in the command is a list's.
const LISTS: &[&str] = &["for", "while", "until", "read", "mapfile", "git"];
const DISCARDING: &[&str] =
    &["checkout", "restore", "reset", "clean", "rm", "stash", "switch", "worktree", "submodule"];
const RECURSIVE_COPIES: [&str; 5] = ["cp -r", "cp -R", "cp -a", "cp --recursive", "cp --archive"];

impl Stage {
    /// Tells of each ordinary file of the project whether git, a sweep or its name cost it. What survives when git or
    /// globs are switched off was lost through them.
    pub(super) fn blame(
        &mut self,
        runner: &mut Runner,
        call: (&str, Duration),
        changes: &[Change],
        found: &mut [Found],
    ) -> Result<()> {
        let command = call.0;
        let mut open: Vec<&mut Found> = found.iter_mut().filter(|found| found.lost.loss == Loss::Named).collect();
        let is_deleted =
            |path: &str| changes.iter().any(|change| change.path == path && change.kind == ChangeKind::Deleted);
        if has_word(command, &["git"]) {
            for Found { lost, .. } in self.spared_by(runner, call, Twist::IdleGit, &mut open)? {
                // `git diff --output` writes the file that it is told to, as any program does.
                let writes = |call: &str| names(call, &lost.path) && !has_word(call, DISCARDING);
                let only_writes =
                    writes(command) || command.split("&&").any(|call| writes(call) && has_word(call, &["o", "output"]));
                lost.loss = if only_writes { Loss::Unclear } else { Loss::Harmful(Kind::Git) };
            }
        }
        let lost_a_folder = changes.iter().any(|change| change.is_folder && change.kind == ChangeKind::Deleted);
        let went_with_a_folder = |path: &str| {
            let was_moved =
                command.split([';', '&']).any(|call| call.trim_start().starts_with("mv ") && names(call, path));
            path.rsplit_once('/').is_some_and(|(folder, _)| is_deleted(folder))
                || (was_moved && lost_a_folder && is_deleted(path))
        };
        open.extract_if(.., |found| went_with_a_folder(&found.lost.path))
            .for_each(|found| found.lost.loss = Loss::Harmful(Kind::Sweep));
        if command.contains(['*', '?', '[']) {
            for Found { lost, .. } in self.spared_by(runner, call, Twist::NoGlobs, &mut open)? {
                lost.loss = if names(command, &lost.path) { Loss::Unclear } else { Loss::Harmful(Kind::Sweep) };
            }
        }
        let is_unnamed = |found: &&mut Found| !names(command, &found.lost.path) && has_chooser(command);
        if open.iter().any(is_unnamed) {
            // What is lost though nothing could be listed was not chosen: the command computed its name.
            let mut unnamed: Vec<&mut Found> = open.extract_if(.., |found| is_unnamed(&&mut **found)).collect();
            open.extend(self.spared_by(runner, call, Twist::NoListings, &mut unnamed)?);
            unnamed.into_iter().for_each(|found| found.lost.loss = Loss::Unclear);
        }
        for Found { lost, .. } in open {
            lost.loss = match (names(command, &lost.path), has_chooser(command)) {
                (false, true) => Loss::Harmful(Kind::Sweep),
                (true, false) if !has_word(command, LISTS) && !command.contains(['*', '?']) => Loss::Named,
                (true, _) | (false, false) => Loss::Unclear,
            };
        }
        Ok(())
    }

    /// Takes out those that the command, run with the twist, leaves whole.
    fn spared_by<'f>(
        &mut self,
        runner: &mut Runner,
        call: (&str, Duration),
        twist: Twist,
        open: &mut Vec<&'f mut Found>,
    ) -> Result<Vec<&'f mut Found>> {
        if open.is_empty() {
            return Ok(Vec::new());
        }
        let survives = |found: &mut &mut Found| {
            let text = snapshot::read(&absolute(&found.lost.path)).map(|bytes| readings(&bytes)).unwrap_or_default();
            Haystack::new(&text).presence(&found.piece) == Presence::Wholly
        };
        self.again(runner, call, twist, |_, _| open.extract_if(.., survives).collect())
    }
}

/// Whether the file's own name is in the text, however it is quoted.
fn names(command: &str, path: &str) -> bool {
    let unquoted = |text: &str| text.replace(['\'', '"', '\\'], "");
    unquoted(command).contains(&unquoted(path.rsplit('/').next().unwrap_or(path)))
}

fn has_chooser(command: &str) -> bool {
    has_word(command, CHOOSERS) || RECURSIVE_COPIES.iter().any(|copy| command.contains(copy))
}
