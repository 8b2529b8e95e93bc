//! What a sandbox has to cover.

use std::collections::VecDeque;

use super::sweep::{Entries, sweep};
use super::{Place, Places};
use crate::disk::{Entry, real_path};
use crate::path::{self, ancestors};
use crate::policy::secret_files::PACKAGES;
use crate::policy::{Origin, defaults};
use crate::text::is_among;

/// Outside the project, secrets that may be anywhere are looked for in this many entries of the home.
const MOST_ENTRIES_AT_HOME: usize = 5_000;

fn sorted(mut paths: Vec<String>) -> Vec<String> {
    paths.sort_unstable();
    paths.dedup();
    paths
}

impl Places<'_> {
    /// The protected paths that are on the disk.
    pub fn protected_on_disk(&self) -> Vec<String> {
        let is_wanted = |path: &str, entry: &Entry| {
            matches!(entry, Entry::File { .. } | Entry::Directory) && self.by_name(path).is_some()
        };
        let is_cache = |place: &Place| place.origin == Origin::Default && place.pattern.contains("cache");
        let places = || self.protected_places().iter().filter(|place| !is_cache(place));
        let stems = places().map(|place| place.stem.clone());
        let mut found: Vec<String> =
            stems.filter(|stem| self.disk.entry(stem).is_some_and(|entry| is_wanted(stem, &entry))).collect();
        let open: Vec<&Place> = places().filter(|place| !place.rest.is_empty()).collect();
        found.extend(sweep(self.disk, self.tops(open.iter().copied()), |_, entries, found| {
            let held = entries
                .iter()
                .filter(|(path, _)| open.iter().any(|place| place.holds(path)) || self.as_at_the_root(path).is_some());
            found.extend(held.filter(|(path, entry)| is_wanted(path, entry)).map(|(path, _)| path.clone()));
        }));
        found = sorted(found);
        found.extend(
            self.existing().iter().filter(|file| self.by_name(&file.path).is_none()).map(|file| file.path.clone()),
        );
        // A file that is not there yet can be held off only by covering its directory.
        let holders =
            defaults::DEDICATED.iter().filter(|name| **name != ".git").map(|name| path::join(&self.site.root, name));
        found.extend(
            holders.filter(|path| self.dedicated(path).is_some() && self.disk.entry(path) == Some(Entry::Directory)),
        );
        found
    }

    /// The real paths of the secret files that are on the disk.
    pub fn secrets_on_disk(&self) -> Vec<String> {
        let places = self.secret_places();
        let stems = places.iter().filter_map(|place| Some((place.stem.clone(), self.disk.entry(&place.stem)?)));
        let mut found: Vec<String> = stems.filter_map(|(path, entry)| self.secret_at(places, &path, &entry)).collect();
        let visit = |directory: &str, entries: &mut Entries, found: &mut Vec<String>| {
            let near = self.secret_places_in(directory);
            found.extend(entries.iter().filter_map(|(path, entry)| self.secret_at(near.iter().copied(), path, entry)));
            entries.retain(|(path, _)| !path.ends_with("/.git/objects"));
        };
        found.extend(sweep(self.disk, self.tops(places.iter()), visit));
        let above = ancestors(&self.site.root).skip(1).map(|directory| (directory.to_owned(), false));
        let mut pending: VecDeque<_> = above.chain(self.home().map(|home| (home.to_owned(), true))).collect();
        let mut left = MOST_ENTRIES_AT_HOME;
        while let Some((directory, descends)) = pending.pop_front().filter(|_| left > 0) {
            let children = self.disk.children(&directory, MOST_ENTRIES_AT_HOME).into_iter();
            let mut entries: Entries = children.map(|(name, entry)| (path::join(&directory, &name), entry)).collect();
            left = left.saturating_sub(if descends { entries.len() + 8 } else { 0 });
            visit(&directory, &mut entries, &mut found);
            let is_work = |path: &str| {
                let name = path::base_name(path);
                descends && !name.starts_with('.') && !is_among(name, PACKAGES) && path != self.site.root
            };
            let inside = entries.into_iter().filter(|(path, entry)| *entry == Entry::Directory && is_work(path));
            pending.extend(inside.map(|(path, _)| (path, true)));
        }
        sorted(found)
    }

    /// The secret file that an entry is, or leads to.
    pub(super) fn secret_at<'p>(
        &'p self,
        places: impl IntoIterator<Item = &'p Place>,
        path: &str,
        entry: &Entry,
    ) -> Option<String> {
        match entry {
            Entry::File { .. } => self.secret_among(places, path).map(|_| path.into()),
            Entry::Link(_) => {
                places.into_iter().find(|place| place.holds(path))?;
                let real = Some(real_path(self.disk, path)).filter(|real| super::entry_is_file(self.disk, real))?;
                self.secret_by_link(path, &real).map(|_| real)
            }
            Entry::Directory | Entry::Special => None,
        }
    }

    /// The directories that hold all of these places, with the project for those that may be anywhere.
    fn tops<'p>(&self, places: impl Iterator<Item = &'p Place>) -> Vec<String> {
        let present = places.filter(|place| !place.is_absent);
        let all =
            sorted(present.map(|place| if place.floats() { &self.site.root } else { &place.stem }.clone()).collect());
        let is_directory = |top: &&String| self.disk.entry(top) == Some(Entry::Directory);
        let is_outermost = |top: &&String| all.iter().all(|other| other == *top || path::within(top, other).is_none());
        all.iter().filter(is_outermost).filter(is_directory).cloned().collect()
    }
}
