//! What each deed does to a world.

use std::rc::Rc;

use super::checkout::Checkout;
use super::view::{Hold, OrdMap, Origin, Slot, Source, State, View};
use super::weigh::{Ending, Harm};
use super::{Choice, Copied, Deed, Existing, Extent, Followed, Judge, Portion, Transfer};
use crate::disk::Entry;
use crate::effect::{Reach, Standing};
use crate::limits::Limit;
use crate::path::{self, ancestors, within};
use crate::text::{ANY, FRESH, NUMBER, could_be, is_hole, is_known};

/// Past this many possible states of its repositories, a command's later git commands cannot be followed.
const MOST_WORLDS: usize = 16;

/// The files and repositories at some point of a command.
#[derive(Clone, Default)]
pub struct World<'a> {
    pub view: View,
    /// Those that the command has changed, by git directory.
    pub checkouts: OrdMap<Rc<str>, Rc<Checkout<'a>>>,
    /// A git command has done something that could not be followed.
    pub is_vague: bool,
}

/// Whether a path's holes may stand for names on the disk.
fn is_shape(path: &str) -> bool {
    !is_known(path) && !path.contains(FRESH)
}

impl<'a> Judge<'a> {
    /// The worlds of several branches. Those that differ only in their files become one.
    pub(super) fn merged<'w>(&mut self, branches: impl Iterator<Item = &'w World<'a>>) -> Vec<World<'a>>
    where
        'a: 'w,
    {
        let mut worlds: Vec<World<'a>> = Vec::new();
        for branch in branches {
            if self.files_seen > Limit::Files.value() {
                return vec![World::default()];
            }
            let alike = worlds.iter().position(|world| {
                world.checkouts.ptr_eq(&branch.checkouts) || world.checkouts.is_empty() && branch.checkouts.is_empty()
            });
            match alike.or((worlds.len() == MOST_WORLDS).then_some(0)) {
                Some(at) => {
                    self.files_seen += worlds[at].view.join(&branch.view);
                    worlds[at].is_vague |= branch.is_vague || alike.is_none();
                }
                None => worlds.push(branch.clone()),
            }
        }
        worlds
    }

    pub(super) fn replay(&mut self, world: &mut World<'a>, deed: &Deed, standing: Standing) -> Followed {
        self.spend(1)?;
        match deed {
            Deed::Git(call) => return self.git(world, call),
            _ if self.extent == Extent::BySpelling => {}
            Deed::Meet | Deed::Never => {}
            Deed::Absent(path) => world.view.set(path, Slot::GONE),
            Deed::Edit(path) => {
                if world.view.entry(self.disk, path) != Some(Entry::Directory) {
                    let mut slot = world.view.at(path);
                    slot.sources.retain(|source| self.exists(source));
                    world.view.amend(path, Slot { state: State::Written, ..slot });
                }
            }
            Deed::Empty(path, choice) => {
                for file in self.meant_by(world, path, Reach::Entry, *choice, standing)? {
                    let harm = Harm { choice: *choice, ending: Ending::Overwritten, is_certain: !is_shape(path) };
                    self.destroy(world, &file, Reach::Entry, harm)?;
                }
            }
            Deed::Remove(path, reach, choice) => {
                for file in self.meant_by(world, path, *reach, *choice, standing)? {
                    let harm = Harm { choice: *choice, ending: Ending::Unlinked, is_certain: !is_shape(path) };
                    self.destroy(world, &file, *reach, harm)?;
                }
            }
            Deed::Copy(copied) if is_shape(&copied.from) => {
                // Any of the files that it may stand for may be there now.
                for file in self.meant_by(world, &copied.from, Reach::Tree, copied.source_choice, standing)? {
                    self.include(world, &file, &copied.to, Hold::Maybe);
                    if copied.transfer == Transfer::Move {
                        world.view.amend(&file, world.view.at(&file).weakened(Hold::Maybe));
                    }
                }
                if copied.existing == Existing::Replaced && is_known(&copied.to) {
                    self.replay(world, &Deed::Empty(copied.to.clone(), copied.choice), standing)?;
                }
            }
            Deed::Copy(copied) => {
                // A number of unknown value may be that of a file which is there.
                if copied.existing == Existing::Replaced
                    && is_known(&copied.to.replace(NUMBER, ""))
                    && !is_known(&copied.to)
                {
                    self.replay(world, &Deed::Empty(copied.to.clone(), copied.choice), standing)?;
                }
                self.copy(world, copied)?;
            }
            Deed::Include { from, into, portion } => {
                self.include(world, from, into, if *portion == Portion::Whole { Hold::Sure } else { Hold::Derived });
            }
        }
        Ok(())
    }

    /// Whether a deed plainly loses nothing that is asked about, as long as no file has been moved.
    pub(super) fn is_trivial(&mut self, deed: &Deed) -> bool {
        let (Deed::Empty(path, choice) | Deed::Remove(path, _, choice)) = deed else { return false };
        is_known(path)
            && match self.disk.entry(path) {
                Some(Entry::File { .. }) => {
                    self.way(path, *choice, false).is_none() && !path.contains(".git/")
                        || self.is_disposable(path::parent(path))
                }
                Some(Entry::Directory) => self.is_disposable(path) && self.mounts_under(path).is_empty(),
                Some(Entry::Link(_) | Entry::Special) => true,
                None => !self.is_hidden(path),
            }
    }

    fn exists(&self, source: &Source) -> bool {
        !matches!(&source.origin, Origin::Disk(path) if self.disk.entry(path).is_none())
    }

    /// The path, or all that a shape may turn out to be.
    fn meant_by(
        &mut self,
        world: &World<'a>,
        shape: &str,
        reach: Reach,
        choice: Choice,
        standing: Standing,
    ) -> Followed<Vec<String>> {
        if !is_shape(shape) {
            return Ok(vec![shape.into()]);
        }
        let start = match shape.find(is_hole).and_then(|hole| shape[..hole].rfind('/')) {
            // In a script on the disk, and in a guess, only what is definite counts.
            _ if standing != Standing::Stated => return Ok(Vec::new()),
            Some(slash) => &shape[..slash.max(1)],
            // What a sweep takes from a directory that is not known is looked for in the project, if its name says
            // anything.
            None if (reach == Reach::Tree || choice == Choice::Swept)
                && !path::base_name(shape).chars().all(is_hole) =>
            {
                &self.places.site.root
            }
            None => return Ok(Vec::new()),
        };
        let deepest = if shape.contains(ANY) { usize::MAX } else { shape.matches('/').count() };
        let (mut meant, mut pending) = (Vec::new(), vec![start.to_owned()]);
        while let Some(directory) = pending.pop() {
            let is_untouched = world.view.under(&directory).next().is_none();
            if is_untouched && world.view.at(&directory).on_disk().all(|origin| self.is_disposable(origin)) {
                continue;
            }
            let children = world.view.children(self.disk, &directory, Limit::Files.value());
            self.spend(children.len() * (1 + shape.len() / 256))?;
            for (name, entry) in children {
                let (child, is_directory) = (path::join(&directory, &name), entry == Entry::Directory);
                if (reach == Reach::Tree || !is_directory) && could_be(shape, &child) {
                    meant.push(child);
                } else if is_directory && name != ".git" && child.matches('/').count() < deepest {
                    pending.push(child);
                }
            }
        }
        Ok(meant)
    }

    pub(super) fn destroy(&mut self, world: &mut World<'a>, path: &str, reach: Reach, harm: Harm) -> Followed {
        let is_directory = world.view.entry(self.disk, path) == Some(Entry::Directory);
        if is_directory && reach != Reach::Tree {
            return Ok(());
        }
        let before = world.view.clone();
        world.view.set(path, if harm.ending == Ending::Unlinked { Slot::GONE } else { Slot::WRITTEN });
        let is_sweep = is_directory && harm.choice == Choice::Named;
        self.weigh(&before, world, path, Harm { choice: if is_sweep { Choice::Swept } else { harm.choice }, ..harm })?;
        if !harm.is_certain {
            world.view.join(&before);
        }
        Ok(())
    }

    pub(super) fn place(&mut self, view: &mut View, path: &str, slot: Slot) {
        for source in slot.sources.iter().filter(|source| source.hold == Hold::Sure) {
            match &source.origin {
                Origin::Disk(origin) => self.holders.entry(origin.clone()).or_default().insert(path.into()),
                Origin::Stored(id) => self.checked_out.entry(*id).or_default().insert(path.into()),
            };
        }
        view.amend(path, slot);
    }

    /// A file is kept as a directory would be, with each thing in it under the path that it came from.
    pub(super) fn include(&mut self, world: &mut World<'a>, from: &str, into: &str, hold: Hold) {
        let tree = world.view.tree(from);
        self.files_seen += tree.len();
        for (rest, slot) in tree {
            let member = path::join(&path::join(into, from.trim_start_matches('/')), &rest);
            if hold == Hold::Derived && slot.surely_has(&Origin::Disk(into.into())) {
                // What is made from a file and put where that was is an edit of it.
                self.place(&mut world.view, into, Slot { state: State::Written, ..slot });
            } else if hold != Hold::Derived || !world.view.has_slot(&member) {
                self.place(&mut world.view, &member, slot.weakened(hold));
            }
        }
    }

    pub(super) fn copy(&mut self, world: &mut World<'a>, copied: &Copied) -> Followed {
        let Copied { from, to, transfer, existing, choice, source_choice, is_source_sure } = copied;
        let is_gone = world.view.at(from).state == State::Gone && world.view.entry(self.disk, from).is_none();
        if from == to || (is_gone && !is_source_sure) || (*transfer == Transfer::Move && within(to, from).is_some()) {
            return Ok(());
        }
        let (start, mut replaced, mut crowded) = (world.view.clone(), Vec::new(), Vec::new());
        let mut pending = vec![(from.clone(), to.clone(), *choice)];
        while let Some((from, to, choice)) = pending.pop() {
            self.spend(1)?;
            let (source, target) = (start.entry(self.disk, &from), start.entry(self.disk, &to));
            let mut tree = start.tree(&from);
            match (source == Some(Entry::Directory), target) {
                (_, None) => {}
                (true, Some(Entry::Directory)) => {
                    let names = start.children(self.disk, &from, Limit::Files.value()).into_keys();
                    let choice = if choice == Choice::Named { Choice::Swept } else { choice };
                    pending.extend(names.map(|name| (path::join(&from, &name), path::join(&to, &name), choice)));
                    continue;
                }
                // A file does not replace a directory, nor a directory a file.
                (true, Some(_)) | (false, Some(Entry::Directory)) => continue,
                (false, Some(_)) => match existing {
                    Existing::Kept => continue,
                    Existing::Updated if self.is_older(&start, &from, &to) => continue,
                    Existing::BackedUp => self.include(world, &to, &format!("{to}{FRESH}"), Hold::Sure),
                    Existing::Missing | Existing::Replaced | Existing::Updated => {
                        // What was made from a file and takes its place is an edit of it.
                        let has_part = |source: &&Source| {
                            tree.iter().any(|(_, slot)| slot.sources.iter().any(|own| own.origin == source.origin))
                        };
                        let edited: Vec<Source> = start.at(&to).sources.iter().filter(has_part).cloned().collect();
                        tree[0].1.sources.retain(|own| edited.iter().all(|source| source.origin != own.origin));
                        tree[0].1.sources.extend(edited);
                        // Where a sweep moves its files onto one name, each displaces the one before.
                        let is_displaced =
                            *source_choice == Choice::Swept && start.at(&to).on_disk().any(|origin| origin != to);
                        replaced.push((to.clone(), if is_displaced { Choice::Swept } else { choice }));
                        if is_displaced && *transfer == Transfer::Move {
                            crowded.push((from.clone(), to.clone()));
                        }
                    }
                },
            }
            self.spend(tree.len())?;
            world.view.set(&to, Slot::GONE);
            // A tree that is copied into itself changes meanwhile, so that part of the copy saves nothing for sure.
            let is_changing = from != copied.from
                && within(&copied.to, &copied.from).is_some()
                && within(&copied.to, &from).or(within(&from, &copied.to)).is_some();
            for (rest, slot) in tree {
                let slot = if is_changing { slot.weakened(Hold::Maybe) } else { slot };
                self.place(&mut world.view, &path::join(&to, &rest), slot);
            }
            if *transfer == Transfer::Move {
                world.view.set(&from, Slot::GONE);
            }
        }
        let ending = if *transfer == Transfer::Move { Ending::Displaced } else { Ending::Overwritten };
        for (to, choice) in replaced {
            self.weigh(&start, world, &to, Harm { choice, ending, is_certain: true })?;
        }
        // Which of them comes last depends on the file system or the locale.
        for (from, to) in crowded {
            let mut reordered = world.clone();
            reordered.view.set(&to, Slot::GONE);
            self.weigh(&start, &reordered, &from, Harm { choice: Choice::Swept, ending, is_certain: false })?;
        }
        Ok(())
    }

    fn is_older(&self, view: &View, source: &str, target: &str) -> bool {
        let modified = |path: &str| {
            let slot = view.at(path);
            let origin = slot.on_disk().next().filter(|origin| *origin == path && slot.state == State::Intact)?;
            Some(self.disk.metadata(origin)?.modified)
        };
        modified(source).zip(modified(target)).is_some_and(|(source, target)| source <= target)
    }

    /// The paths that surely have what the disk has at `origin`.
    pub(super) fn holders_of(&self, view: &View, origin: &str) -> impl Iterator<Item = String> {
        let moved = ancestors(origin).filter_map(|above| Some((self.holders.get(above)?, &origin[above.len()..])));
        let moved = moved.flat_map(|(holders, rest)| holders.iter().map(move |holder| [holder, rest].concat()));
        // A pipe hands content on, and does not keep it.
        let moved = moved.filter(|holder| !holder.starts_with("/dev/"));
        let wanted = Origin::Disk(origin.into());
        [origin.to_owned()].into_iter().chain(moved).filter(move |holder| view.at(holder).surely_has(&wanted))
    }

    pub(super) fn is_held(&self, view: &View, origin: &str) -> bool {
        self.holders_of(view, origin).next().is_some()
    }
}
