//! The policy's path patterns, fixed to one project and home. Matching ignores letter case and follows links.

mod compile;
mod cover;
mod place;
mod secrets;
mod shaped;
mod sweep;
mod variables;

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

use super::{Origin, Policy, defaults};
use crate::disk::{Disk, Entry, Metadata};
use crate::limits::Limit;
use crate::path;
use crate::process::Sensitive;
use crate::session::{Owner, Session};
use crate::text::{ANY, could_be, is_among, is_hole};
use compile::Purpose;
use place::Rest;

pub use place::Place;

const MOST_GUARDED_FILES: usize = 400;

/// Where a scanner stands, and what it has worked out about that. Each part is built when first needed.
#[derive(Default)]
pub struct Site {
    pub root: String,
    pub environment: BTreeMap<String, String>,
    /// Further paths that are never relaxable.
    pub locked: Vec<String>,
    home: OnceLock<Option<String>>,
    protected: OnceLock<Vec<Place>>,
    unprotect: OnceLock<Vec<Place>>,
    disposable: OnceLock<Vec<Place>>,
    secrets: OnceLock<Vec<Place>>,
    not_secret: OnceLock<Vec<Place>>,
    near_aliases: OnceLock<Vec<secrets::Alias>>,
    deep_aliases: OnceLock<Vec<secrets::Alias>>,
    proven: Mutex<BTreeMap<(String, u8), Proven>>,
    landmarks: OnceLock<Vec<String>>,
    existing: OnceLock<Vec<Existing>>,
    all_protected: OnceLock<Vec<String>>,
}

/// How a file looked, and whether its content then made it secret.
type Proven = (Option<Metadata>, bool);

/// A protected path that is on the disk.
struct Existing {
    path: String,
    place: Place,
    entry: Entry,
}

#[derive(Clone, Copy)]
pub struct Places<'a> {
    pub site: &'a Site,
    pub policy: &'a Policy,
    pub disk: &'a dyn Disk,
    /// Without one, every file is the person's.
    pub session: Option<&'a Session>,
}

impl Site {
    pub fn new(root: String, environment: BTreeMap<String, String>, locked: Vec<String>) -> Self {
        Self { root, environment, locked, ..Self::default() }
    }
}

impl<'a> Places<'a> {
    pub fn home(&self) -> Option<&'a str> {
        let given = self.site.environment.get("HOME").filter(|home| home.starts_with('/'));
        self.site.home.get_or_init(|| given.map(|home| crate::disk::real_path(self.disk, home))).as_deref()
    }

    /// Whether the file that the disk has at this real path is the agent's own.
    pub fn is_agents(&self, path: &str) -> bool {
        self.session.is_some_and(|session| Owner { session, disk: self.disk, root: &self.site.root }.owns(path))
    }

    /// Where the agent may have put a copy of this file earlier in its session.
    pub fn copies_of(&self, path: &str) -> Vec<String> {
        self.session.map(|session| session.copies_of(path)).unwrap_or_default()
    }

    pub fn is_inside(&self, path: &str) -> bool {
        path::below(path, &self.site.root).is_some()
    }

    fn is_lifted(&self, place: &Place, path: &str) -> bool {
        if place.locked || self.policy.unprotect.is_empty() {
            return false;
        }
        let lifts = |lift: &&Place| lift.is_users() || (!place.is_users() && self.is_inside(path));
        self.site
            .unprotect
            .get_or_init(|| self.compile(&[], &self.policy.unprotect, Purpose::Paths))
            .iter()
            .filter(lifts)
            .any(|lift| lift.holds(path))
    }

    /// Whether the policy lets what is at `path` go. A project's file has a say only inside the project.
    pub fn is_disposable(&self, path: &str) -> bool {
        let places = || self.site.disposable.get_or_init(|| self.compile(&[], &self.policy.disposable, Purpose::Paths));
        !self.policy.disposable.is_empty()
            && places().iter().any(|place| place.holds(path) && (place.is_users() || self.is_inside(path)))
    }

    fn by_name(&self, path: &str) -> Option<&'a Place> {
        let holding = self.protected_places().iter().filter(|place| place.holds(path) && !self.is_lifted(place, path));
        let nested = || {
            let at_the_root = self.as_at_the_root(path)?;
            self.by_name(&at_the_root).filter(|place| place.origin == Origin::Default && !self.is_lifted(place, path))
        };
        holding.min_by_key(|place| (!place.locked, !place.is_users())).or_else(nested)
    }

    /// Where an agent's file in a subfolder of the project would be at its root. Installed packages have such files
    /// too.
    fn as_at_the_root(&self, path: &str) -> Option<String> {
        let inside = path::below(path, &self.site.root)?;
        let is_agents = |rest: &&str| {
            defaults::AT_ANY_DEPTH.iter().any(|own| own.eq_ignore_ascii_case(rest.split('/').next().unwrap_or(rest)))
        };
        let rest = inside.rmatch_indices('/').map(|(at, _)| &inside[at + 1..]).find(is_agents)?;
        let is_installed = inside.split('/').any(|name| is_among(name, super::secret_files::PACKAGES));
        (!is_installed).then(|| path::join(&self.site.root, rest))
    }

    /// Whether it is an agent's file or folder in a subfolder, which no pattern names.
    pub fn is_only_nested(&self, path: &str) -> bool {
        let is_named = |place: &Place| place.holds(path) || path::below(&place.stem, path).is_some();
        self.as_at_the_root(path).is_some() && !self.protected_places().iter().any(is_named)
    }

    /// The place that protects `path`: by name, or because a protected name is a link to it.
    pub fn protecting(&self, path: &str) -> Option<&'a Place> {
        self.by_name(path).or_else(|| {
            self.existing().iter().find(|file| file.path.eq_ignore_ascii_case(path)).map(|file| &file.place)
        })
    }

    /// The place of a protected file that `path` is another hard link to.
    pub fn sharing(&self, path: &str) -> Option<&'a Place> {
        let is_shared = |file: &&Existing| matches!(file.entry, Entry::File { shared: Some(_) });
        let mut shared = self.existing().iter().filter(is_shared).peekable();
        let is_listed_pattern = |place: &Place| place.origin != Origin::Default && !place.rest.is_empty();
        let has_patterns = self.protected_places().iter().any(is_listed_pattern);
        // Most projects have neither, which spares a system call.
        let entry = (has_patterns || shared.peek().is_some()).then(|| self.disk.entry(path))??;
        shared.find(|file| file.entry == entry).map(|file| &file.place).or_else(|| {
            let is_sought = has_patterns && matches!(entry, Entry::File { shared: Some(_) });
            let all = is_sought.then(|| self.site.all_protected.get_or_init(|| self.protected_on_disk()))?;
            self.protecting(all.iter().find(|own| self.disk.entry(own).as_ref() == Some(&entry))?)
        })
    }

    fn existing(&self) -> &'a [Existing] {
        self.site.existing.get_or_init(|| {
            let mut found = Vec::new();
            for place in self.protected_places().iter().filter(|place| place.rest.is_empty() && !place.is_absent) {
                self.walk(&place.stem, MOST_GUARDED_FILES, |path, entry| {
                    let real = if matches!(entry, Entry::Link(_)) {
                        crate::disk::real_path(self.disk, path)
                    } else {
                        path.into()
                    };
                    // The link goes with the directory that holds it, wherever it leads.
                    if real != path && !self.is_lifted(place, path) {
                        found.push(Existing { path: path.into(), place: place.clone(), entry: entry.clone() });
                    }
                    if !self.is_lifted(place, path)
                        && !real.starts_with("/dev/")
                        && (real == path || entry_is_file(self.disk, &real))
                    {
                        found.push(Existing { path: real, place: place.clone(), entry: entry.clone() });
                    }
                });
            }
            found
        })
    }

    /// Visits a tree on the disk. Returns whether it saw everything.
    fn walk(&self, top: &str, mut budget: usize, mut visit: impl FnMut(&str, &Entry)) -> bool {
        let mut pending = std::collections::VecDeque::from([top.to_owned()]);
        while let Some(path) = pending.pop_front() {
            let Some(entry) = self.disk.entry(&path) else { continue };
            visit(&path, &entry);
            if entry == Entry::Directory {
                let names = self.disk.list(&path, budget + 1);
                let Some(left) = budget.checked_sub(names.len()) else { return false };
                budget = left;
                pending.extend(names.iter().map(|name| path::join(&path, name)));
            }
        }
        true
    }

    /// A place below `directory` that is named in full, whether or not it exists.
    pub fn named_under(&self, directory: &str) -> Option<&'a Place> {
        let under = |place: &&Place| {
            place.rest.is_empty()
                && path::below(&place.stem, directory).is_some()
                && !self.is_lifted(place, &place.stem)
        };
        self.protected_places().iter().find(under).or_else(|| self.named_under(&self.as_at_the_root(directory)?))
    }

    /// A place in `directory`, if that exists only for the sake of what is guarded.
    pub fn dedicated(&self, directory: &str) -> Option<&'a Place> {
        let name = path::base_name(directory);
        defaults::DEDICATED
            .iter()
            .any(|own| own.eq_ignore_ascii_case(name))
            .then(|| self.named_under(directory))
            .flatten()
    }

    /// A place with a file under `directory` that `wanted` picks, and whether that is certain.
    pub fn found_under(&self, directory: &str, wanted: impl Fn(&str) -> bool) -> Option<(&'a Place, bool)> {
        let known =
            self.existing().iter().filter(|file| path::below(&file.path, directory).is_some() && wanted(&file.path));
        if let Some(file) = known.min_by_key(|file| !file.place.locked) {
            return Some((&file.place, true));
        }
        let searched =
            self.protected_places().iter().filter(|place| !place.rest.is_empty() && place.origin != Origin::Default);
        searched.into_iter().find_map(|place| {
            let top = if path::below(directory, &place.stem).is_some() {
                directory
            } else {
                path::below(&place.stem, directory).map(|_| &place.stem)?
            };
            match self.search(top, |path| place.holds(path) && wanted(path) && !self.is_lifted(place, path)) {
                Some(is_found) => is_found.then_some((place, true)),
                None => Some((place, false)),
            }
        })
    }

    /// Whether a tree on the disk has a path that `wanted` picks, unless it is too large to tell.
    fn search(&self, top: &str, wanted: impl Fn(&str) -> bool) -> Option<bool> {
        let (mut pending, mut budget) =
            (Vec::from_iter(self.disk.entry(top).map(|own| (top.to_owned(), own))), Limit::Files.value());
        while let Some((path, entry)) = pending.pop() {
            if wanted(&path) {
                return Some(true);
            }
            if entry == Entry::Directory {
                let children = self.disk.children(&path, budget + 1);
                budget = budget.checked_sub(children.len())?;
                pending.extend(children.into_iter().map(|(name, entry)| (path::join(&path, &name), entry)));
            }
        }
        Some(false)
    }

    /// A place that a path with holes could turn out to be in. `whole` takes in what lies under the path.
    pub fn possibly(&self, shape: &str, creates: bool, whole: bool) -> Option<&'a Place> {
        let fits = |path: &str| could_be(shape, path) || (whole && could_be(&format!("{shape}/{ANY}"), path));
        let known = path::parent(&shape[..shape.find(is_hole).map_or(shape.len(), |at| at + ANY.len_utf8())]);
        let rebased = || {
            let tail = shape.rsplit_once(ANY)?.1.split_once('/')?.1;
            let bases =
                [Some(self.site.root.as_str()), self.home()].into_iter().flatten().map(|base| path::join(base, tail));
            bases
                .filter(|path| could_be(shape, path))
                .find_map(|path| self.by_name(&path).or_else(|| self.dedicated(&path).filter(|_| whole)))
        };
        let named = || {
            let is_likely = |place: &Place| {
                place.pattern.ends_with('/')
                    && defaults::LIKELY_NAMES.iter().any(|name| could_be(shape, &path::join(&place.stem, name)))
            };
            let places = self
                .protected_places()
                .iter()
                .filter(|place| place.rest.is_empty() && !self.is_lifted(place, &place.stem));
            places
                .filter(|_| creates || shape.ends_with(is_hole))
                .find(|place| could_be(shape, &place.stem) || is_likely(place))
        };
        self.found_under(if known == "." { "/" } else { known }, fits)
            .map(|(place, _)| place)
            .or_else(rebased)
            .or_else(named)
    }
}

fn entry_is_file(disk: &dyn Disk, path: &str) -> bool {
    matches!(disk.entry(path), Some(Entry::File { .. }))
}

impl Sensitive for Places<'_> {
    fn was_made(&self, name: &str) -> bool {
        self.session.is_some_and(|session| session.has_made(name))
    }

    fn is_secret(&self, path: &str) -> bool {
        self.secret(path).is_some() || self.is_earlier_copy(path)
    }

    fn is_secret_link(&self, link: &str, real: &str) -> bool {
        self.secret_by_link(link, real).is_some()
    }

    fn is_secret_in_disguise(&self, path: &str, entry: &Entry) -> bool {
        Places::is_secret_in_disguise(self, path, entry)
    }

    fn is_secret_variable(&self, name: &str) -> bool {
        Places::is_secret_variable(self, name)
    }

    fn secrets_under(
        &self,
        top: &str,
        enters: &mut dyn FnMut(&str) -> bool,
        budget: &mut usize,
    ) -> Option<Vec<String>> {
        self.search_for_secrets(top, enters, budget)
    }

    fn is_protected(&self, path: &str) -> bool {
        self.by_name(path).is_some()
    }

    fn belongs_to_a_project_in(&self, path: &str, tree: &str) -> bool {
        self.is_only_nested(path) && self.as_at_the_root(tree).is_none()
    }

    fn landmarks(&self) -> &[String] {
        self.site.landmarks.get_or_init(|| {
            let named =
                self.protected_places().iter().chain(self.secret_places()).filter(|place| place.rest.is_empty());
            let keys = self
                .home()
                .into_iter()
                .flat_map(|home| ["id_rsa", "id_ed25519", "id_ecdsa"].map(|key| format!("{home}/.ssh/{key}")));
            let mut landmarks: Vec<String> = named.map(|place| place.stem.clone()).chain(keys).collect();
            landmarks.push(path::join(&self.site.root, ".env"));
            landmarks.extend(self.linked_secrets().map(str::to_owned));
            landmarks.extend(self.existing().iter().map(|file| file.path.clone()));
            landmarks.sort_unstable();
            landmarks.dedup();
            landmarks
        })
    }
}
