//! Follows a git command: what it does to references, the index and the worktree, and what it leaves nothing to lead
//! to.

mod branches;
mod merging;
mod nested;
mod operation;
mod revision;
mod staging;
mod stash;
mod switching;
mod worktree;

use std::rc::Rc;

pub use operation::{Cleaning, Committing, GitCall, Ignored, Operation, ResetMode, Restoring, Stashing, Switching};

use super::checkout::Checkout;
use super::keepers::Remains;
use super::replay::World;
use super::view::{Slot, State};
use super::weigh::{Ending, Harm};
use super::{Choice, Extent, Followed, Judge, Stop};
use crate::effect::{Action, Change, Stake, Way};
use crate::path::{self, ancestors, within};
use crate::repository::{self, Config, Mode, Unreadable};
use crate::text::{FRESH, is_known, is_open};

/// Submodules may hold submodules.
const MOST_NESTING: usize = 8;

/// One git command at work.
struct Run<'r, 'a> {
    judge: &'r mut Judge<'a>,
    world: World<'a>,
    call: &'r GitCall,
    checkout: Checkout<'a>,
    /// The git directory and the top of the worktree, as the command sees them.
    key: Rc<str>,
    top: String,
    /// The paths in the worktree whose content has been replaced or removed, and how each was changed.
    changed: Vec<(String, Change)>,
    /// Those that a pathspec names exactly.
    named: Vec<String>,
    depth: usize,
}

impl<'a> Judge<'a> {
    pub(super) fn git(&mut self, world: &mut World<'a>, call: &GitCall) -> Followed {
        let is_followed = !(call.is_obscure || world.is_vague || self.extent == Extent::BySpelling);
        match if is_followed { self.follow(world, call, 0) } else { Err(Unreadable::State.into()) } {
            Err(Stop::Refused) => Ok(()),
            Err(Stop::Unreadable(Unreadable::State)) => {
                world.is_vague = true;
                self.found.extend(
                    call.operation.is_forceful().then_some(Action::Lose(Way::Git, Stake::Unchecked(Unreadable::State))),
                );
                self.name_restored(call, &call.operation);
                Ok(())
            }
            followed => followed,
        }
    }

    /// Without a repository to ask, a file that is named is taken to be written.
    fn name_restored(&mut self, call: &GitCall, operation: &Operation) {
        match operation {
            Operation::Either { as_revision, as_path, looks_like_path, .. } => {
                self.name_restored(call, if *looks_like_path { as_path } else { as_revision });
            }
            Operation::Restore(Restoring { pathspecs, worktree: true, .. }) => {
                let files = pathspecs.iter().map(|own| path::tidy(&path::from(&call.directory, own)));
                let files =
                    files.filter(|file| is_known(file) && self.disk.entry(file) != Some(crate::disk::Entry::Directory));
                self.found.extend(files.map(|path| Action::CheckOut { change: Change::Write, path, is_named: true }));
            }
            _ => {}
        }
    }

    fn follow(&mut self, world: &mut World<'a>, call: &GitCall, depth: usize) -> Followed {
        if is_open(&call.directory) || depth > MOST_NESTING {
            return Err(Unreadable::State.into());
        }
        if let Operation::Init { branch } = &call.operation {
            let key = path::join(&call.directory, ".git");
            if world.view.entry(self.disk, &key).is_none() {
                world.view.set(&path::join(&key, "HEAD"), Slot::WRITTEN);
                let config = Config::read(self.disk, &self.places.site.environment, None);
                let branch = branch.as_deref().or(config.get("init.defaultbranch")).unwrap_or("master");
                world.checkouts.insert(key.into(), Rc::new(Checkout::new(branch)));
            }
            return Ok(());
        }
        let mut run = Run::new(self, world, call, depth)?;
        let before = run.checkout.clone();
        run.perform(&call.operation)?;
        let Run { world: mut after, checkout, key, top, changed, named, .. } = run;
        if !checkout.is_copy_of(&before) {
            after.checkouts.insert(key.clone(), Rc::new(checkout.clone()));
        }
        let earlier = std::mem::replace(world, after).view;
        if !call.operation.may_destroy() {
            return Ok(());
        }
        for (file, change) in changed {
            self.weigh(
                &earlier,
                world,
                &file,
                Harm { choice: Choice::ByGit, ending: Ending::Displaced, is_certain: true },
            )?;
            self.found.push(Action::CheckOut { change, is_named: named.binary_search(&file).is_ok(), path: file });
        }
        // These only move content between the stash and the worktree, or add to the history.
        let keeps_all =
            matches!(call.operation, Operation::ApplyStash { .. } | Operation::Merge { .. } | Operation::Pick { .. });
        let is_copied = checkout.store.as_ref().is_some_and(|store| {
            *store.repository.git_directory != *key && self.remains(&world.view, store) == Remains::All
        });
        if keeps_all || is_copied {
            Ok(())
        } else {
            self.weigh_dropped(world, &before, &checkout, &top, &call.operation)
        }
    }

    /// The git directory, the top of the worktree, and the state of the repository that a command works on.
    fn locate(&mut self, world: &World<'a>, call: &GitCall) -> Followed<(Rc<str>, String, Rc<Checkout<'a>>)> {
        let tops = ancestors(&call.directory).chain(["/"]);
        let candidates: Vec<(String, &str)> = match &call.git_directory {
            Some(given) => vec![(given.clone(), &call.directory)],
            None => tops
                .flat_map(|top| {
                    [path::join(top, ".git")]
                        .into_iter()
                        .chain(top.ends_with(".git").then(|| top.into()))
                        .map(move |own| (own, top))
                })
                .collect(),
        };
        for (dot_git, top) in candidates {
            let top = top.strip_suffix("/.git").unwrap_or(top);
            let work_tree = call.work_tree.as_deref().unwrap_or(top).to_owned();
            if is_open(&work_tree) || is_open(&dot_git) {
                break;
            }
            if world.view.entry(self.disk, &dot_git).is_none() {
                continue;
            }
            if let Some(checkout) = world.checkouts.get(dot_git.as_str()) {
                return Ok((dot_git.into(), work_tree, checkout.clone()));
            }
            let slot = world.view.at(&dot_git);
            let origin = slot.on_disk().next().filter(|_| slot.state == State::Intact).ok_or(Unreadable::State)?;
            let git_directory = repository::git_directory(self.disk, origin).ok_or(Unreadable::State)?;
            let is_moved = origin != dot_git;
            let store = self.store(&git_directory, if is_moved { path::parent(origin) } else { &work_tree });
            let store = store.ok_or(Unreadable::State)?;
            let key = if is_moved && git_directory == origin { dot_git } else { git_directory };
            return Ok((key.into(), work_tree, self.checkout_of(world, &store)?));
        }
        // A directory that the command has just made is in no repository that it has not.
        Err(if call.directory.contains(FRESH) && call.directory.starts_with("/tmp/") {
            Stop::Refused
        } else {
            Unreadable::State.into()
        })
    }

    /// For what the index and the references led to before a command, and do not after it.
    fn weigh_dropped(
        &mut self,
        world: &World<'a>,
        before: &Checkout<'a>,
        after: &Checkout<'a>,
        top: &str,
        operation: &Operation,
    ) -> Followed {
        if !before.index.is_copy_of(&after.index) {
            let committed = before.head_files()?;
            for path in before.index.differences(&after.index)? {
                if let Some(version) = before.index.get(&path)?.filter(|version| version.mode == Mode::File)
                    && committed.get(&path)? != Some(version)
                {
                    self.weigh_version(world, after, top, &path, version.id, Way::Git)?;
                }
            }
        }
        let mut kept = self.keeping_tips(&world.view, after, Remains::All);
        let is_kept: foldhash::HashSet<_> = kept.iter().copied().collect();
        // The stash keeps the files of the commits that it was made on, but nobody looks there for the commits.
        kept.retain(|tip| !after.stashes.contains(tip));
        let dropped: Vec<_> = before.tips().into_iter().filter(|tip| !is_kept.contains(tip)).collect();
        let commits = after.only_from(&dropped, &kept)?;
        let changes_files = self.weigh_commits(world, after, top, &commits)?;
        // Commits that change no file have only their messages.
        let is_undone = matches!(operation, Operation::Reset { .. } | Operation::Either { .. });
        let stored = commits.iter().filter(|commit| !after.is_made(**commit)).count();
        match &after.store {
            Some(store)
                if stored > 0
                    && !changes_files
                    && !is_undone
                    && !self.is_disposable(&store.repository.common_directory) =>
            {
                self.lose(Way::Git, Stake::Commits(store.repository.common_directory.clone(), stored))
            }
            _ => Ok(()),
        }
    }

    /// For commits that nothing leads to any more. Returns whether any of them changes a file.
    fn weigh_commits(
        &mut self,
        world: &World<'a>,
        checkout: &Checkout<'a>,
        top: &str,
        commits: &[repository::Id],
    ) -> Followed<bool> {
        let (mut changes_files, mut seen) = (false, foldhash::HashSet::default());
        for commit in commits {
            let files = checkout.files(Some(*commit))?;
            let paths = files.differences(&checkout.files(checkout.parents(*commit)?.first().copied())?)?;
            self.spend(1 + paths.len())?;
            changes_files |= !paths.is_empty();
            for path in paths {
                if let Some(version) = files.get(&path)?.filter(|own| own.mode == Mode::File && seen.insert(own.id)) {
                    self.weigh_version(world, checkout, top, &path, version.id, Way::Git)?;
                }
            }
        }
        Ok(changes_files)
    }
}

impl<'r, 'a> Run<'r, 'a> {
    fn new(judge: &'r mut Judge<'a>, world: &World<'a>, call: &'r GitCall, depth: usize) -> Followed<Self> {
        let (key, top, checkout) = judge.locate(world, call)?;
        let (world, checkout, changed, named) = (world.clone(), (*checkout).clone(), Vec::new(), Vec::new());
        Ok(Self { judge, world, call, checkout, key, top, changed, named, depth })
    }

    fn perform(&mut self, operation: &Operation) -> Followed {
        match operation {
            Operation::Init { .. } => Ok(()),
            Operation::Fetch => {
                self.checkout.has_fetched = true;
                Ok(())
            }
            Operation::Advance => self.advance(),
            Operation::Merge { revision } => self.merge(revision),
            Operation::Pick { revisions, reverses, commits } => self.pick(revisions, *reverses, *commits),
            Operation::Narrow { directories } => self.narrow(directories),
            Operation::ExpireStashes => {
                self.checkout.stashes.truncate(1);
                Ok(())
            }
            Operation::SavePatch { into, pathspecs, is_against_head } => {
                self.save_patch(into, pathspecs, *is_against_head)
            }
            Operation::Abort => self.abort(),
            Operation::Push { remote, refspecs } => self.push(remote.as_deref(), refspecs),
            Operation::Add { pathspecs, untracked } => self.add(pathspecs, *untracked),
            Operation::Commit(committing) => self.commit(committing),
            Operation::Reset { revision, mode, recurses } => self.reset(revision, *mode, *recurses),
            Operation::Restore(restoring) => self.restore(restoring),
            Operation::Switch(switching) => self.switch(switching),
            Operation::Either { word, as_revision, as_path, looks_like_path } => {
                let names_commit = match self.lookup(word) {
                    Ok(commit) => {
                        commit.is_some()
                            || (!looks_like_path && (self.checkout.has_fetched || self.on_one_remote(word).is_some()))
                    }
                    Err(Stop::Unreadable(Unreadable::State)) => !looks_like_path,
                    Err(stop) => return Err(stop),
                };
                self.perform(if names_commit { as_revision } else { as_path })
            }
            Operation::Clean(cleaning) => self.clean(cleaning),
            Operation::Remove { pathspecs, is_forced, keeps_files } => self.remove(pathspecs, *is_forced, *keeps_files),
            Operation::Move { from, to, is_forced } => self.rename(from, to, *is_forced),
            Operation::Stash(stashing) => self.stash(stashing),
            Operation::StashStaged(pathspecs) => self.stash_staged(pathspecs),
            Operation::ApplyStash { stash, drops } => self.apply_stash(stash, *drops),
            Operation::DropStash(stash) => self.drop_stash(stash.as_deref()),
            Operation::SetReference { name, revision, is_forced } => self.set_reference(name, revision, *is_forced),
            Operation::DeleteReference { name, is_forced } => self.delete_reference(name, *is_forced),
            Operation::RenameBranch { from, to, is_forced, keeps_old } => {
                self.rename_branch(from.as_deref(), to, *is_forced, *keeps_old)
            }
            Operation::RemoveWorktree { name, path, is_forced } => self.remove_worktree(name, path, *is_forced),
            Operation::UpdateSubmodules { pathspecs, is_forced } => self.update_submodules(pathspecs, *is_forced),
            Operation::RemoveSubmodules { pathspecs, is_forced } => self.remove_submodules(pathspecs, *is_forced),
        }
    }

    fn config(&self) -> Config {
        match &self.checkout.store {
            Some(store) => store.repository.config().with(&self.call.settings),
            None => Config::read(self.judge.disk, &self.judge.places.site.environment, None).with(&self.call.settings),
        }
    }

    /// The working directory, below the top of the worktree.
    fn prefix(&self) -> &str {
        within(&self.call.directory, &self.top).unwrap_or_default()
    }
}

fn refuse_if(condition: bool) -> Followed {
    if condition { Err(Stop::Refused) } else { Ok(()) }
}
