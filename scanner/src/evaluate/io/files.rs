//! The file system as the command sees it: the disk, under what the command has done to it so far.
//!
//! An unknown program is taken to change no file that the command later reads, and to make no directory in `/`.

use std::rc::Rc;

use crate::disk::{Entry, follow_links};
use crate::evaluate::Shell;
use crate::evaluate::state::joining::Precision;
use crate::evaluate::state::nodes::{Made, Node};
use crate::path::{self, LONGEST_PATH, Resolved};
use crate::process::{Follow, Kind, Look, System};
use crate::spelling;
use crate::text::{ANY, FRESH, Text, is_known, is_open};

/// On a quick look, a search goes through this many entries, or only a few once the command has taken many steps.
const WALK_BUDGET: usize = 8_000;
const HURRIED_BUDGET: usize = 200;

impl Shell<'_> {
    /// The working directory, as `pwd` would print it.
    pub fn directory(&mut self) -> Text {
        let directories = self.state.directories.clone();
        let chosen = self.choose_text(&directories);
        if directories.len() > 1 {
            self.state.directories = Rc::new(vec![chosen.clone()]);
        }
        chosen
    }

    /// Whether the shell is only supposed to be where it is, as [`crate::process::Property::MayBeSupposed`] tells.
    pub fn is_in_missing_directory(&mut self) -> bool {
        let here = self.directory();
        self.scope.doubtful && !self.exists(&here) && self.may_be_supposed(&here)
    }

    pub fn may_be_supposed(&self, directory: &str) -> bool {
        let mut landmarks = self.around.sensitive.landmarks().iter();
        self.scope.doubtful
            && is_known(directory)
            && !landmarks.any(|landmark| path::below(landmark, directory).is_some())
    }

    /// Changes directory as a program does, following links.
    pub fn enter(&mut self, directory: &str) {
        if !directory.is_empty() {
            self.state.directories = Rc::new(vec![Text::new(self.resolve(directory, Follow::All))]);
        }
    }

    pub fn resolve(&mut self, path: &str, follow: Follow) -> Resolved {
        let absolute = if path.starts_with(['/', ANY]) { path.into() } else { path::join(&self.directory(), path) };
        // Only zsh can have a NUL in a word, and the system sees no further.
        let mut absolute = spelling::settled(absolute);
        absolute.truncate(absolute.find('\0').unwrap_or(absolute.len()));
        if let Some(abroad) = &self.scope.abroad {
            absolute = abroad.translated(&absolute);
        } else if self.around.system == System::MacOs {
            absolute = self.as_macos_knows_it(absolute);
        }
        let is_too_long = |path: &str| path.len() > 2 * LONGEST_PATH && spelling::bytes(path).len() > 2 * LONGEST_PATH;
        // `realpath`, `cd`, git and others tidy a path themselves, so they take one that no system call would.
        let is_padded = is_too_long(&absolute) && self.spend(absolute.len() / 64) && is_known(&absolute);
        let absolute = if is_padded { path::tidy(&absolute) } else { absolute };
        // Each directory on the way is looked for among what the command has made, and each above that among its
        // copies.
        let depth = if self.state.files.may_have_made(&absolute) { absolute.matches('/').count() } else { 0 };
        let lookups = depth.pow(2) / if self.state.files.has_references() { 16 } else { 128 };
        if is_too_long(&absolute) || !self.spend(1 + absolute.len() / 64 + lookups) {
            return Resolved::assume(format!("/{FRESH}"));
        }
        let is_numbered = !absolute.is_ascii();
        let resolved = follow_links(&absolute, follow == Follow::All, |path| {
            is_numbered.then(|| self.choose_numbered(path)).flatten().or_else(|| self.link_at(path))
        });
        let name = is_numbered.then(|| self.choose_numbered(&resolved)).flatten();
        Resolved::assume(name.map(|name| path::join(path::parent(&resolved), &name)).unwrap_or(resolved))
    }

    fn link_at(&mut self, path: &str) -> Option<String> {
        if let Some((_process, inside)) =
            path.strip_prefix("/proc/").map(|rest| rest.split_once('/').unwrap_or_default())
        {
            return match inside.split_once('/').unwrap_or((inside, "")) {
                ("cwd", "") => Some(self.directory().value),
                ("root", "") => Some("/".into()),
                ("fd", "") => Some("/dev/fd".into()),
                ("task", thread) if !thread.is_empty() => Some("/proc/self".into()),
                _ => None,
            };
        }
        if let Some(device) = path.strip_prefix("/dev/") {
            let standard = ["stdin", "stdout", "stderr"].iter().position(|name| *name == device);
            if let Some(number) = standard {
                return Some(format!("/dev/fd/{number}"));
            }
            if device == "fd" || device.starts_with("fd/") {
                return self.file_of(device.strip_prefix("fd/")?.parse().ok()?);
            }
        }
        self.choose_node(path);
        let entry = match self.state.files.holder(path) {
            None => self.entry(path),
            Some((Made::Link(target), _)) => return Some(target.clone()),
            Some((Made::Copy(source), rest)) => self.entry(&[source, rest].concat()),
            Some(_) => None,
        };
        if let Some(Entry::Link(target)) = entry { Some(target) } else { None }
    }

    /// Settles on one of the things that may be at `path`, for the rest of this command.
    pub fn choose_node(&mut self, path: &str) {
        let Some(mut all) = self.state.files.alternatives(path) else { return };
        let made = match self.choose(all.len()) {
            Some(at) => all.swap_remove(at),
            None => Made::covering(all, Precision::Shape),
        };
        self.state.files.set(path, Node { made, sure: self.state.files.is_sure(path) });
    }

    /// Before something is put at a resolved path: if a directory there may be gone or never made, settles on whether it
    /// is. The overlay cannot hold an absence, so an empty file that is not sure stands for it.
    pub fn choose_gone(&mut self, path: &str) {
        if !self.state.files.may_be_gone(path) || self.kind(path) != Some(Kind::Directory) {
            return;
        }
        // What the command does to its other files is as certain either way.
        let doubtful = self.scope.doubtful;
        if self.choose(2) == Some(1) {
            self.state.files.set(path, Node { made: Made::File([Text::default()].into()), sure: false });
        }
        self.scope.doubtful = doubtful;
    }

    /// What is at a resolved path.
    pub fn kind(&mut self, path: &str) -> Option<Kind> {
        self.choose_node(path);
        let on_disk = match self.state.files.made(path) {
            Ok(Made::Directory) => return Some(Kind::Directory),
            Ok(Made::File(_) | Made::Archive(..)) => return Some(Kind::File),
            Ok(Made::Link(_) | Made::Either(_)) => return Some(Kind::Link),
            Ok(Made::Consumer(_)) => return Some(Kind::Special),
            Ok(Made::HardLink(source) | Made::Copy(source)) => source.into(),
            Err(on_disk) => on_disk,
        };
        Some(match self.entry(&on_disk)? {
            Entry::File { .. } => Kind::File,
            Entry::Directory => Kind::Directory,
            Entry::Link(_) => Kind::Link,
            Entry::Special => Kind::Special,
        })
    }

    pub fn kind_of(&mut self, path: &str, follow: Follow) -> Option<Kind> {
        let resolved = self.resolve(path, follow);
        self.kind(&resolved).filter(|_| !path.is_empty())
    }

    pub fn exists(&mut self, path: &str) -> bool {
        self.kind_of(path, Follow::Parents).is_some()
    }

    pub fn is_directory(&mut self, path: &str) -> bool {
        self.kind_of(path, Follow::All) == Some(Kind::Directory)
    }

    /// What the command made under a resolved directory, by path relative to it.
    pub fn made_under(&mut self, directory: &str) -> Vec<(String, Rc<Node>)> {
        let under = self.state.files.under(directory);
        self.spend(under.len() / 8);
        under
    }

    /// The sorted names in a resolved directory.
    pub fn list(&mut self, directory: &str, limit: usize) -> Vec<String> {
        let listing =
            self.state.files.original(directory).map(|on_disk| self.listing(&on_disk, limit)).unwrap_or_default();
        let mut names: Vec<String> = listing.iter().take(limit).map(|(name, _)| name.clone()).collect();
        self.spend(1 + names.len() / 16);
        names.extend(self.made_under(directory).into_iter().map(|(name, _)| name).filter(|name| !name.contains('/')));
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Runs a glob or a search that may go through `budget` entries on a quick look, and that says whether it saw
    /// everything. On a thorough look it counts against the limit on entries, and not as steps.
    pub fn looking(&mut self, budget: usize, search: impl FnOnce(&mut Self, &mut usize) -> bool) -> bool {
        if self.around.look == Look::Quick {
            let is_complete = search(self, &mut if self.budget.is_hurried() { HURRIED_BUDGET } else { budget });
            self.trace.is_cut_short |= !is_complete;
            return is_complete;
        }
        let mut left = self.budget.entries_left();
        let is_complete = self.paid_in_entries(|shell| search(shell, &mut left));
        self.budget.leave_entries(if is_complete { left } else { 0 });
        is_complete
    }

    /// Visits the tree at `top` breadth first, giving each entry's relative path, resolved path and kind, and
    /// entering a directory where `visit` says so. Returns whether it saw everything.
    pub fn walk(
        &mut self,
        top: &Resolved,
        follow: Follow,
        visit: impl FnMut(&mut Self, &str, &Resolved, Kind) -> bool,
    ) -> bool {
        self.looking(WALK_BUDGET, |shell, budget| shell.walk_within(budget, top, follow, visit)) && !is_open(top)
    }

    /// As [`Self::walk`], for a caller that looks for protected files and has the policy's own list to fall back on.
    pub fn glance(
        &mut self,
        top: &Resolved,
        follow: Follow,
        visit: impl FnMut(&mut Self, &str, &Resolved, Kind) -> bool,
    ) -> bool {
        self.walk_within(&mut if self.budget.is_hurried() { HURRIED_BUDGET } else { WALK_BUDGET }, top, follow, visit)
            && !is_open(top)
    }

    fn walk_within(
        &mut self,
        budget: &mut usize,
        top: &Resolved,
        follow: Follow,
        mut visit: impl FnMut(&mut Self, &str, &Resolved, Kind) -> bool,
    ) -> bool {
        let mut pending = std::collections::VecDeque::from([(String::new(), top.clone())]);
        while let Some((relative, mut real)) = pending.pop_front() {
            if follow == Follow::All && self.kind(&real) == Some(Kind::Link) {
                real = self.resolve(&real, follow);
            }
            let Some(kind) = self.kind(&real) else { continue };
            if visit(self, &relative, &real, kind) && kind == Kind::Directory {
                let names = self.list(&real, *budget + 1);
                // Links that are followed may lead in a circle, and so to ever longer paths.
                let Some(left) = budget.checked_sub(names.len() * (1 + relative.len() / 256)) else { return false };
                *budget = left;
                pending.extend(names.iter().map(|name| (path::join(&relative, name), real.join(name))));
            }
        }
        true
    }
}
