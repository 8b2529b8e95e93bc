//! What the disk has at a path. A system call costs as much as parsing a command, so each is made at most once.

use std::rc::Rc;

use foldhash::HashMap;

use crate::disk::Entry;
use crate::evaluate::Shell;
use crate::limits::Limit;
use crate::text::is_known;

#[derive(Default)]
pub struct Lookups {
    present: HashMap<String, Entry>,
    /// The latest path that was not there. Nothing under it is, either.
    absent: String,
    /// Each directory is read once in a scan, however many globs and searches go through it.
    listings: HashMap<String, Listing>,
    pub is_old_dash: HashMap<String, bool>,
}

struct Listing {
    /// Sorted by name.
    children: Rc<[(String, Entry)]>,
    is_complete: bool,
}

/// Whether `path` is `directory` or lies under it.
fn is_within(path: &str, directory: &str) -> bool {
    path.strip_prefix(directory).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Shell<'_> {
    /// What the disk has in a directory: all of it, or at least `limit` entries.
    pub fn listing(&mut self, directory: &str, limit: usize) -> Rc<[(String, Entry)]> {
        if let Some(known) =
            self.lookups.listings.get(directory).filter(|known| known.is_complete || known.children.len() >= limit)
        {
            return known.children.clone();
        }
        let (limit, is_directory) =
            (limit.min(Limit::Files.value() + 1), self.entry(directory) == Some(Entry::Directory));
        let mut children = if is_directory { self.around.disk.children(directory, limit) } else { Vec::new() };
        self.spend(8 + children.len() / 8);
        children.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let listing = Listing { is_complete: children.len() < limit, children: children.into() };
        self.lookups.listings.entry(directory.into()).insert_entry(listing).get().children.clone()
    }

    pub fn entry(&mut self, path: &str) -> Option<Entry> {
        if !self.lookups.absent.is_empty() && is_within(path, &self.lookups.absent) {
            return None;
        }
        if !path.is_empty() && is_within(self.around.root, path) {
            return Some(Entry::Directory);
        }
        if let Some(entry) = self.lookups.present.get(path) {
            return Some(entry.clone());
        }
        if let Some((listing, name)) =
            path.rsplit_once('/').and_then(|(parent, name)| Some((self.lookups.listings.get(parent)?, name)))
            && let Ok(at) = listing.children.binary_search_by(|(own, _)| own.as_str().cmp(name))
        {
            return Some(listing.children[at].1.clone());
        }
        if !is_known(path) {
            return None;
        }
        self.spend(1 + path.len() / 128);
        let entry = self.around.disk.entry(path);
        match &entry {
            Some(entry) => drop(self.lookups.present.insert(path.into(), entry.clone())),
            None => path.clone_into(&mut self.lookups.absent),
        }
        entry
    }
}
