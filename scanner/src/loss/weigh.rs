//! Goes through what was at a path, and finds what of it is now nowhere.

use super::keepers::Remains;
use super::replay::World;
use super::store::Store;
use super::view::{Hold, Origin, View};
use super::worth::MARKERS;
use super::{Choice, Followed, Judge};
use crate::disk::{Disk, Entry, Metadata, Surveyed};
use crate::effect::{Lost, Stake, Way};
use crate::limits::Limit;
use crate::path::{self, ancestors, within};
use crate::repository::Unreadable;

/// So many directories are listed at once, and from this many on by several threads.
const BATCH: usize = 128;
const SHARED_BATCH: usize = 16;
const MOST_THREADS: usize = 4;
/// Once the verdict is decided, untracked files are hashed only up to here, for the sake of the count.
const MOST_HASHED_FOR_THE_COUNT: usize = 16 << 20;

#[derive(Clone, Copy)]
pub struct Harm {
    pub choice: Choice,
    pub ending: Ending,
    /// The path has no holes.
    pub is_certain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Unlinked,
    /// Unlinked by what takes its name.
    Displaced,
    /// Written over, under all its names.
    Overwritten,
}

/// One file or tree that was at a path.
#[derive(Clone, Copy)]
pub struct Removed<'r> {
    /// Where the command finds it, and where it is on the disk.
    pub holder: &'r str,
    pub origin: &'r str,
    pub harm: Harm,
    /// It is on another mount than the directory that the command names.
    pub is_mounted: bool,
}

fn survey_all(disk: &dyn Disk, directories: &[String]) -> Vec<Vec<Surveyed>> {
    let survey =
        |some: &[String]| some.iter().map(|own| disk.survey(own, Limit::Files.value() + 1)).collect::<Vec<_>>();
    if directories.len() < SHARED_BATCH {
        return survey(directories);
    }
    let threads = std::thread::available_parallelism().map_or(1, |count| count.get().min(MOST_THREADS));
    std::thread::scope(|scope| {
        let start = |some| (some, std::thread::Builder::new().spawn_scoped(scope, move || survey(some)));
        let started: Vec<_> = directories.chunks(directories.len().div_ceil(threads)).map(start).collect();
        let finished =
            started.into_iter().map(|(some, thread)| thread.ok().and_then(|own| own.join().ok()).ok_or(some));
        finished.flat_map(|listings| listings.unwrap_or_else(survey)).collect()
    })
}

impl<'a> Judge<'a> {
    /// Records what `before` had at `path` that `world` has nowhere.
    pub(super) fn weigh(&mut self, before: &View, world: &World<'a>, path: &str, harm: Harm) -> Followed {
        for (rest, slot) in before.tree(path) {
            let holder = path::join(path, &rest);
            self.spend(1)?;
            for source in slot.sources.iter().filter(|source| source.hold != Hold::Derived) {
                match &source.origin {
                    Origin::Disk(origin) => {
                        self.weigh_origin(before, world, Removed { holder: &holder, origin, harm, is_mounted: false })?
                    }
                    Origin::Stored(id) => {
                        if let Some(way) = self.way(&holder, harm.choice, false)
                            && !self.is_version_kept(world, &holder, *id)?
                        {
                            self.lose(way, Stake::File(holder.clone(), harm.lost()))?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// The rule that the loss of a file comes under. An ordinary file in the project that is named comes under none.
    pub(super) fn way(&self, file: &str, choice: Choice, is_mounted: bool) -> Option<Way> {
        match choice {
            Choice::ByGit => Some(Way::Git),
            Choice::BySql => Some(Way::Database),
            _ if is_mounted || !self.is_in_project(file) => Some(Way::Outside),
            _ if self.is_precious(file) => Some(Way::Precious),
            Choice::Swept => Some(Way::Sweep),
            Choice::Named => None,
        }
    }

    fn weigh_origin(&mut self, before: &View, world: &World<'a>, removed: Removed<'_>) -> Followed {
        let Removed { origin, harm, .. } = removed;
        let Some(entry) = self.disk.entry(origin) else {
            return if self.is_hidden(origin) { Err(Unreadable::State.into()) } else { Ok(()) };
        };
        if self.holders_of(&world.view, origin).any(|holder| world.view.under(&holder).next().is_none()) {
            return Ok(());
        }
        if let Some(git_directory) = ancestors(origin).skip(1).find(|own| self.is_git_directory(own)) {
            return self.weigh_part_of_store(world, git_directory, removed);
        }
        match entry {
            Entry::Link(_) | Entry::Special => Ok(()),
            Entry::File { .. } if harm.choice == Choice::Named && self.way(origin, harm.choice, false).is_none() => {
                Ok(())
            }
            Entry::File { .. } if self.is_disposable(path::parent(origin)) => Ok(()),
            Entry::File { .. } => {
                let (metadata, store) = (self.disk.metadata(origin), self.store_around(path::parent(origin)));
                let is_staged = store.is_some_and(|store| {
                    self.trusts_index(world, &store) && store.vouches_for(origin, metadata.as_ref()).is_some()
                });
                if is_staged { Ok(()) } else { self.weigh_file(world, origin, metadata.as_ref(), removed) }
            }
            Entry::Directory => {
                let crossed = self.mounts_under(origin);
                if !self.is_disposable(origin) {
                    self.weigh_tree(before, world, origin, &crossed, removed)?;
                }
                for mount in &crossed {
                    if !self.is_temporary_mount(mount) && self.disk.entry(mount) == Some(Entry::Directory) {
                        self.weigh_tree(before, world, mount, &crossed, Removed { is_mounted: true, ..removed })?;
                    }
                }
                Ok(())
            }
        }
    }

    /// Whether something that seems not to be there may be in a directory that cannot be looked into.
    pub(super) fn is_hidden(&mut self, path: &str) -> bool {
        let nearest = ancestors(path).skip(1).find(|own| self.disk.entry(own).is_some());
        nearest.is_some_and(|own| self.disk.is_closed(own) && !self.is_disposable(path::parent(path)))
    }

    pub(super) fn mounts_under(&mut self, directory: &str) -> Vec<String> {
        let mounts = self.mounts.get_or_insert_with(|| self.disk.mounts());
        mounts.iter().filter(|own| within(own, directory).is_some_and(|rest| !rest.is_empty())).cloned().collect()
    }

    fn is_temporary_mount(&mut self, mount: &str) -> bool {
        ["/dev", "/proc", "/sys", "/tmp"].contains(&mount)
            || self.places.is_disposable(mount)
            || self.is_tools_folder(mount, None)
    }

    /// Whether what the index on the disk has is still staged.
    fn trusts_index(&self, world: &World<'a>, store: &Store<'a>) -> bool {
        !world.checkouts.contains_key(store.repository.git_directory.as_str())
            && self.remains(&world.view, store) == Remains::All
    }

    pub(super) fn weigh_tree(
        &mut self,
        before: &View,
        world: &World<'a>,
        top: &str,
        mounts: &[String],
        removed: Removed<'_>,
    ) -> Followed {
        let has_slots = before.under(removed.holder).next().is_some();
        let mut pending = vec![top.to_owned()];
        while !pending.is_empty() {
            let batch = pending.split_off(pending.len().saturating_sub(BATCH));
            for (directory, mut children) in batch.iter().zip(survey_all(self.disk, &batch)) {
                self.spend(children.len())?;
                if children.is_empty() && self.disk.is_closed(directory) {
                    return Err(Unreadable::State.into());
                }
                let has = |name: &str| children.iter().any(|child| child.name == name);
                if has("HEAD") && has("objects") && has("refs") {
                    if !self.is_held(&world.view, &path::join(directory, "objects")) {
                        self.weigh_store(world, directory, removed)?;
                    }
                    children.retain(|child| child.name == "modules");
                } else if MARKERS.into_iter().any(has) && self.is_tools_folder(directory, Some(true)) {
                    continue;
                }
                let store = self.store_around(directory).filter(|store| self.trusts_index(world, store));
                let mut file = path::join(directory, "_");
                let start = file.len() - 1;
                children.sort_unstable_by(|a, b| a.name.cmp(&b.name));
                for Surveyed { name, entry, metadata } in children {
                    file.replace_range(start.., &name);
                    // What the command has put at a path is weighed on its own.
                    if has_slots && before.has_slot(&[removed.holder, &file[removed.origin.len()..]].concat()) {
                        continue;
                    }
                    match entry {
                        Entry::Directory => {
                            let is_free = mounts.contains(&file)
                                || self.places.is_disposable(&file)
                                || self.is_tools_folder(&file, Some(false));
                            pending.extend((!is_free).then(|| file.clone()));
                        }
                        Entry::File { .. }
                            if store
                                .as_ref()
                                .is_some_and(|own| own.vouches_for(&file, metadata.as_ref()).is_some()) => {}
                        // A linked worktree or a submodule has this in place of a store.
                        Entry::File { .. } if name == ".git" => {}
                        Entry::File { .. } => self.weigh_file(world, &file, metadata.as_ref(), removed)?,
                        Entry::Link(_) | Entry::Special => {}
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn weigh_file(
        &mut self,
        world: &World<'a>,
        file: &str,
        metadata: Option<&Metadata>,
        removed: Removed<'_>,
    ) -> Followed {
        let is_empty = metadata.map_or_else(|| self.disk.read(file, 0).is_some(), |metadata| metadata.size == 0);
        let is_free = is_empty
            || self.is_held(&world.view, file)
            || self.is_disposable_file(file)
            || self.places.is_agents(file)
            || metadata.is_some_and(|metadata| {
                removed.harm.ending != Ending::Overwritten && self.has_other_name(file, metadata)
            });
        if is_free {
            return Ok(());
        }
        let is_only_counted =
            self.lost > 0 && self.bytes_hashed > MOST_HASHED_FOR_THE_COUNT && !self.is_tracked(file, "");
        let holder = [removed.holder, file.get(removed.origin.len()..).unwrap_or_default()].concat();
        if !is_only_counted
            && (self.git_keeps_file(world, file, metadata)?
                || self.is_merged_by_git(world, file)
                || self.has_twin(world, file, removed.origin, &holder)?)
        {
            return Ok(());
        }
        let way = self.way(file, removed.harm.choice, removed.is_mounted);
        way.map_or(Ok(()), |way| self.lose(way, Stake::File(file.into(), removed.harm.lost())))
    }

    fn has_other_name(&mut self, file: &str, metadata: &Metadata) -> bool {
        metadata.links > 1 && {
            let removed = self.unlinked.entry((metadata.device, metadata.inode)).or_default();
            removed.insert(file.into());
            (removed.len() as u64) < metadata.links
        }
    }
}

impl Harm {
    pub fn lost(self) -> Lost {
        match self.ending {
            _ if !self.is_certain => Lost::Perhaps,
            Ending::Unlinked => Lost::Deleted,
            Ending::Displaced | Ending::Overwritten => Lost::Replaced,
        }
    }
}
