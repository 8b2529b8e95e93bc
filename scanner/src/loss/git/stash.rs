//! Putting changes aside: the stash, and patches.

use super::worktree::{Untracked, Work};
use super::{Run, Stashing, refuse_if};
use crate::effect::Change;
use crate::loss::snapshot::Snapshot;
use crate::loss::view::Hold;
use crate::loss::{Followed, Stop};
use crate::path;
use crate::text::is_known;

impl Run<'_, '_> {
    pub(super) fn stash(&mut self, stashing: &Stashing) -> Followed {
        let head = self.checkout.head_commit().ok_or(Stop::Refused)?;
        let (committed, index) = (self.checkout.head_files()?, self.checkout.index.clone());
        // Once the command has changed the repository, it may have resolved a conflict.
        let is_untouched = self.world.checkouts.is_empty();
        refuse_if(is_untouched && self.index_says(|own| own.conflicts().next().is_some()))?;
        let mut pathspecs = self.pathspecs(&stashing.pathspecs)?;
        let mut tracked: Vec<String> = self.selected_in(&index, &mut pathspecs)?.into_keys().collect();
        let staged = index.differences(&committed)?;
        tracked.extend(staged.iter().filter(|path| pathspecs.cover(path) && index.get(path) == Ok(None)).cloned());
        let mut edited = index.clone();
        self.record(&mut edited, tracked.iter().cloned())?;
        let untracked = stashing.untracked.map(|ignored| self.untracked(&mut pathspecs, &Untracked::all(ignored)));
        let (untracked, mut others) = (untracked.transpose()?.unwrap_or_default(), Snapshot::empty());
        self.record(&mut others, untracked.iter().cloned())?;
        let unstaged = edited.differences(&index)?;
        let is_changed = |path: &String| staged.contains(path) || unstaged.contains(path);
        // git counts an untracked repository as something to stash, though it then leaves it alone.
        let mut has_others = !untracked.is_empty();
        if let Some(ignored) = stashing.untracked.filter(|_| !has_others) {
            let with_repositories = Untracked { takes_repositories: true, ..Untracked::all(ignored) };
            has_others = !self.untracked(&mut pathspecs, &with_repositories)?.is_empty();
        }
        refuse_if(!tracked.iter().any(is_changed) && !has_others)?;
        // The reset that ends it also undoes the edits that git was told to overlook, and so did not stash.
        let resets_all = stashing.pathspecs.is_empty();
        tracked.retain(|path| is_changed(path) || (resets_all && self.index_says(|own| own.assumes_unchanged(path))));
        let parents = [head, self.checkout.commit([head], index.clone()), self.checkout.commit(None, others)];
        let stash = self.checkout.commit(parents, edited);
        self.checkout.stashes.insert(0, stash);
        untracked.iter().try_for_each(|path| self.discard(&path::join(&self.top, path)))?;
        for path in tracked {
            let version = if stashing.keeps_index { &index } else { &committed }.get(&path)?;
            self.put(&path, version)?;
            self.checkout.index.set(&path, version);
        }
        Ok(())
    }

    pub(super) fn stash_staged(&mut self, words: &[String]) -> Followed {
        let head = self.checkout.head_commit().ok_or(Stop::Refused)?;
        let (committed, index) = (self.checkout.head_files()?, self.checkout.index.clone());
        let pathspecs = self.pathspecs(words)?;
        let staged: Vec<String> =
            index.differences(&committed)?.into_iter().filter(|path| pathspecs.cover(path)).collect();
        refuse_if(staged.is_empty())?;
        let parents = [head, self.checkout.commit([head], index.clone())];
        let stash = self.checkout.commit(parents, index.clone());
        self.checkout.stashes.insert(0, stash);
        for path in staged {
            let version = committed.get(&path)?;
            // The staged change is patched out of a file that has others, which stay.
            match self.work(&path)?.version() == index.get(&path)? {
                true => self.put(&path, version)?,
                false => self.changed.push((path::join(&self.top, &path), Change::Write)),
            }
            self.checkout.index.set(&path, version);
        }
        Ok(())
    }

    /// A patch has the changes to text files, and says of others only that they differ.
    pub(super) fn save_patch(&mut self, into: &str, words: &[String], is_against_head: bool) -> Followed {
        let (index, mut pathspecs) = (self.checkout.index.clone(), self.pathspecs(words)?);
        let base = if is_against_head { self.checkout.head_files()? } else { index.clone() };
        for path in self.selected_in(&index, &mut pathspecs)?.into_keys() {
            let is_changed =
                self.work(&path)?.version() != base.get(&path)? && !self.index_says(|own| own.assumes_unchanged(&path));
            if is_changed && self.read(&path).is_some_and(|content| !content.contains(&0)) {
                self.judge.include(&mut self.world, &path::join(&self.top, &path), into, Hold::Sure);
            }
        }
        Ok(())
    }

    /// Where an entry is in the list.
    fn position_of(&self, stash: &str) -> Followed<usize> {
        let number = stash.trim_start_matches("refs/").strip_prefix("stash@{").and_then(|rest| rest.strip_suffix('}'));
        let position = if stash == "stash" { Some(0) } else { number.unwrap_or(stash).parse().ok() };
        match position {
            Some(position) if position < self.checkout.stashes.len() => Ok(position),
            None if !self.checkout.stashes.is_empty() => Err(crate::repository::Unreadable::State.into()),
            _ => Err(Stop::Refused),
        }
    }

    pub(super) fn apply_stash(&mut self, stash: &str, drops: bool) -> Followed {
        let position = self.position_of(stash)?;
        let commit = self.checkout.stashes[position];
        let parents = self.checkout.parents(commit)?;
        let (base, edited) = (self.checkout.files(parents.first().copied())?, self.checkout.files(Some(commit))?);
        for path in base.differences(&edited)? {
            let (staged, version) = (self.checkout.index.get(&path)?, edited.get(&path)?);
            refuse_if(self.work(&path)?.version().is_some_and(|own| Some(own) != staged))?;
            self.put(&path, version)?;
            if staged.is_none() {
                self.checkout.index.set(&path, version);
            }
        }
        for (path, version) in self.checkout.files(parents.get(2).copied())?.starting_with("")? {
            refuse_if(self.work(&path)? != Work::Absent)?;
            self.put(&path, Some(version))?;
        }
        // After a conflict the entry stays, but the worktree has its content either way.
        if drops {
            self.checkout.stashes.remove(position);
        }
        Ok(())
    }

    pub(super) fn drop_stash(&mut self, stash: Option<&str>) -> Followed {
        match stash.filter(|stash| is_known(stash)) {
            Some(stash) => drop(self.checkout.stashes.remove(self.position_of(stash)?)),
            None => self.checkout.stashes.clear(),
        }
        Ok(())
    }
}
