//! What a sandbox has to cover.

use super::{MOST_ENTRIES, Place, Places};
use crate::disk::Entry;
use crate::path;
use crate::policy::{Origin, defaults};

impl Places<'_> {
    /// The protected paths and the secret files that are on the disk, for a sandbox to cover.
    pub fn on_disk(&self) -> (Vec<String>, Vec<String>) {
        let collect = |places: &[Place], holds: &dyn Fn(&str) -> bool, whole_directories: bool| {
            let mut found = Vec::new();
            for place in places {
                let top = if place.stem == "/" { &self.site.root } else { &place.stem };
                let budget = if place.rest.is_empty() && whole_directories { 0 } else { MOST_ENTRIES * 10 };
                if !place.pattern.contains("cache") || place.origin != Origin::Default || !whole_directories {
                    self.walk(top, budget, |path, entry| {
                        let wanted =
                            matches!(entry, Entry::File { .. }) || (whole_directories && *entry == Entry::Directory);
                        found.extend((wanted && holds(path)).then(|| path.to_owned()));
                    });
                }
            }
            found.sort_unstable();
            found.dedup();
            found
        };
        let mut protected = collect(self.protected_places(), &|path| self.by_name(path).is_some(), true);
        protected.extend(
            self.existing().iter().filter(|file| self.by_name(&file.path).is_none()).map(|file| file.path.clone()),
        );
        // A file that is not there yet can be held off only by covering its directory.
        let holders =
            defaults::DEDICATED.iter().filter(|name| **name != ".git").map(|name| path::join(&self.site.root, name));
        protected.extend(
            holders.filter(|path| self.dedicated(path).is_some() && self.disk.entry(path) == Some(Entry::Directory)),
        );
        (protected, collect(self.secret_places(), &|path| self.secret(path).is_some(), false))
    }
}
