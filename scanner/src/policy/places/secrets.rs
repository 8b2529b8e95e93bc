//! Whether a file is secret: by its path, by a link to it, by its content, or as an earlier call's copy.

use std::collections::VecDeque;

use super::{Origin, Place, Places, Purpose};
use crate::disk::{Entry, real_path};
use crate::path;
use crate::policy::secret_files::{PACKAGES, PUBLIC_ENDINGS};
use crate::repository::Worktree;
use crate::secret::setting_names;
use crate::secret::{self, Proof};
use crate::text::is_among;

/// So much of a file is looked through for what would make it secret.
const MOST_PROOF_BYTES: usize = 256 << 10;
/// A file that is nothing but a key is no longer than this.
const MOST_KEY_BYTES: usize = 16 << 10;
/// A key that goes by no telling name has one of these extensions, or none.
const KEY_EXTENSIONS: &str = "json txt bak old orig priv private crt cer";
/// A file with one of these is not opened to see whether it is a secret.
const SOURCE_EXTENSIONS: &str =
    "py rs js jsx ts tsx mjs go c h cc cpp hpp java kt rb php cs swift md rst html css lock log";
/// Links with a secret's name are looked for in this many of the project's directories, nearest first.
const MOST_LINK_DIRECTORIES: usize = 64;
const MOST_LINK_ENTRIES: usize = 2_000;

/// A path with a secret's name, and the file that it is another name of.
pub(super) struct Alias {
    name: String,
    real: String,
}

fn extension(path: &str) -> &str {
    path::base_name(path).trim_start_matches('.').rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn is_link(entry: &Entry) -> bool {
    matches!(entry, Entry::Link(_))
}

impl<'a> Places<'a> {
    /// The place that makes the file at this real path secret.
    pub fn secret(&self, path: &str) -> Option<&'a Place> {
        self.secret_among(self.secret_places(), path).or_else(|| self.secret_by_alias(self.near_aliases(), path))
    }

    fn secret_by_alias(&self, aliases: &[Alias], file: &str) -> Option<&'a Place> {
        aliases.iter().filter(|alias| alias.real == file).find_map(|alias| self.secret_by_link(&alias.name, file))
    }

    pub(super) fn secret_among(&self, places: impl IntoIterator<Item = &'a Place>, path: &str) -> Option<&'a Place> {
        places.into_iter().find(|place| place.holds(path) && self.bears_out(place, path, path))
    }

    /// The place that makes `real` secret, through a link to it at `name`.
    pub(super) fn secret_by_link(&self, name: &str, real: &str) -> Option<&'a Place> {
        self.secret_places().iter().find(|place| place.holds(name) && self.bears_out(place, name, real))
    }

    /// Whether a file that `place` holds by `name` is secret, with its content at `real`.
    fn bears_out(&self, place: &Place, name: &str, real: &str) -> bool {
        let is_public = |path: &str| PUBLIC_ENDINGS.iter().any(|ending| path.to_lowercase().ends_with(ending));
        if (place.pattern.contains('*') && is_public(name))
            || [name, real].iter().any(|path| self.is_declared_plain(Some(place), path))
        {
            return false;
        }
        if place.origin != Origin::Default || (place.proof == Proof::Name && !place.floats()) {
            return true;
        }
        let is_installed = || !place.pattern.starts_with('.') && name.split('/').any(|own| is_among(own, PACKAGES));
        !is_installed()
            && self.remembered(real, place.proof, || {
                (place.proof == Proof::Name || self.start_of(real).is_some_and(|content| place.proof.is_in(&content)))
                    && !(place.floats() && self.is_committed(real))
            })
    }

    /// Whether `not_secret` lists the path. A project's file has a say only inside the project, and not over the
    /// user's.
    fn is_declared_plain(&self, place: Option<&Place>, path: &str) -> bool {
        let listed =
            || self.site.not_secret.get_or_init(|| self.compile(&[], &self.policy.not_secret, Purpose::Secrets));
        let counts = |own: &Place| own.is_users() || (!place.is_some_and(Place::is_users) && self.is_inside(path));
        !self.policy.not_secret.is_empty() && listed().iter().any(|own| own.holds(path) && counts(own))
    }

    /// An answer about a file's content holds until the file changes.
    fn remembered(&self, file: &str, proof: Proof, answer: impl FnOnce() -> bool) -> bool {
        let (key, metadata) = ((file.to_owned(), proof as u8), self.disk.metadata(file));
        let known = self.site.proven.lock().ok().and_then(|proven| proven.get(&key).copied());
        if let Some((_, answer)) = known.filter(|(then, _)| *then == metadata) {
            return answer;
        }
        let answer = answer();
        self.site.proven.lock().into_iter().for_each(|mut proven| _ = proven.insert(key.clone(), (metadata, answer)));
        answer
    }

    fn start_of(&self, file: &str) -> Option<String> {
        let content = self.disk.start(file, MOST_PROOF_BYTES)?;
        Some(content.utf8_chunks().map(|chunk| if chunk.invalid().is_empty() { chunk.valid() } else { "?" }).collect())
    }

    /// Whether the latest commit has all that the file holds, but for plainly harmless settings.
    fn is_committed(&self, file: &str) -> bool {
        let Some(content) = self.disk.read(file, 64 * MOST_PROOF_BYTES) else { return false };
        let worktree = Worktree::around(self.disk, &self.site.environment, path::parent(file));
        // Of a repository that cannot be read, no line is known to be committed.
        let Some(committed) = worktree.and_then(|worktree| worktree.committed(file).unwrap_or(Some(Vec::new()))) else {
            return false;
        };
        content == committed
            || str::from_utf8(&content).ok().zip(str::from_utf8(&committed).ok()).is_some_and(|(now, then)| {
                let known: foldhash::HashSet<&str> = then.lines().collect();
                now.lines().all(|line| known.contains(line) || secret::is_plain_line(line))
            })
    }

    /// Whether a file with no telling name is a private key, or has a secret's name elsewhere in the project. It takes
    /// a look at the file, so it is for those that a command names.
    pub fn is_secret_in_disguise(&self, file: &str, entry: &Entry) -> bool {
        let Entry::File { shared } = entry else { return false };
        if file.split('/').any(|own| is_among(own, PACKAGES)) {
            return false;
        }
        let is_source = is_among(extension(file), SOURCE_EXTENSIONS);
        let content = (!is_source).then(|| self.disk.read(file, MOST_KEY_BYTES)).flatten().unwrap_or_default();
        let content = str::from_utf8(&content).unwrap_or_default();
        let is_key = || {
            (extension(file).is_empty() || is_among(extension(file), KEY_EXTENSIONS))
                && secret::has_key(content)
                && !self.is_committed(file)
        };
        // The search for links takes longer than the rest of a scan, so the content has to give a reason for it.
        let is_linked = || {
            (secret::has_key(content) || setting_names(content).is_some_and(|names| !names.is_empty()))
                && self.secret_by_alias(self.deep_aliases(), file).is_some()
        };
        let is_hard_linked = || {
            let named =
                [self.named_in_stores(), self.named_in_project(MOST_LINK_DIRECTORIES, |own| *own != Entry::Directory)];
            let mut reals = named.iter().flatten().map(|(name, _)| real_path(self.disk, name));
            reals.any(|real| self.disk.entry(&real).as_ref() == Some(entry) && self.secret(&real).is_some())
        };
        (is_key() || is_linked() || (shared.is_some() && is_hard_linked())) && !self.is_declared_plain(None, file)
    }

    pub(super) fn is_earlier_copy(&self, file: &str) -> bool {
        self.session.is_some_and(|session| session.has_put_secret_in(self.disk, file))
            && !self.is_declared_plain(None, file)
    }

    /// Whether a file is secret though no place holds it.
    pub fn is_secret_unnamed(&self, file: &str) -> bool {
        self.is_earlier_copy(file)
            || self.disk.entry(file).is_some_and(|entry| self.is_secret_in_disguise(file, &entry))
    }

    /// The secret files in a tree on the disk, unless it has more entries than the budget.
    pub(super) fn search_for_secrets(
        &self,
        top: &str,
        enters: &mut dyn FnMut(&str) -> bool,
        budget: &mut usize,
    ) -> Option<Vec<String>> {
        let is_listed = |name: &str| self.policy.secrets.iter().any(|rule| rule.pattern.contains(name));
        let is_passed_over = |directory: &str| {
            let name = path::base_name(directory);
            (is_among(name, PACKAGES) && !is_listed(name))
                || directory.ends_with("/.git/objects")
                || matches!(directory, "/proc" | "/sys" | "/dev")
        };
        let has_copies = self.session.is_some_and(|session| session.has_secret_copies());
        let (mut found, mut pending) = (Vec::new(), vec![top.to_owned()]);
        while let Some(directory) = pending.pop() {
            if is_passed_over(&directory) || (directory != top && !enters(&directory)) {
                continue;
            }
            let children = self.disk.children(&directory, *budget + 1);
            let left = budget.checked_sub(children.len());
            *budget = left.unwrap_or(0);
            left?;
            let near = self.secret_places_in(&directory);
            for (name, entry) in children {
                let path = path::join(&directory, &name);
                match entry {
                    Entry::Directory => pending.push(path),
                    Entry::File { .. } if has_copies && self.is_earlier_copy(&path) => found.push(path),
                    _ => found.extend(self.secret_at(near.iter().copied(), &path, &entry)),
                }
            }
        }
        let linked = self
            .near_aliases()
            .iter()
            .chain(self.deep_aliases())
            .filter(|alias| path::within(&alias.real, top).is_some());
        found.extend(
            linked.filter_map(|alias| self.secret_by_link(&alias.name, &alias.real).map(|_| alias.real.clone())),
        );
        Some(found)
    }

    fn aliases(&self, named: Vec<(String, Entry)>) -> Vec<Alias> {
        let links = named.into_iter().filter(|(_, entry)| is_link(entry));
        links.map(|(name, _)| Alias { real: real_path(self.disk, &name), name }).collect()
    }

    fn near_aliases(&self) -> &'a [Alias] {
        self.site
            .near_aliases
            .get_or_init(|| self.aliases([self.named_in_stores(), self.named_in_project(1, is_link)].concat()))
    }

    fn deep_aliases(&self) -> &'a [Alias] {
        self.site.deep_aliases.get_or_init(|| self.aliases(self.named_in_project(MOST_LINK_DIRECTORIES, is_link)))
    }

    /// The files that secrets are links to, as far as those are near at hand.
    pub(super) fn linked_secrets(&self) -> impl Iterator<Item = &'a str> {
        self.near_aliases().iter().map(|alias| alias.real.as_str())
    }

    /// What is at the secrets' places that have a directory of their own.
    fn named_in_stores(&self) -> Vec<(String, Entry)> {
        let mut named = Vec::new();
        for place in self.secret_places().iter().filter(|place| !place.is_absent && !place.floats()) {
            self.walk(&place.stem, super::MOST_GUARDED_FILES, |path, entry| {
                named.extend(place.holds(path).then(|| (path.to_owned(), entry.clone())));
            });
        }
        named
    }

    /// The entries with a secret's name in so many of the project's directories.
    fn named_in_project(&self, directories: usize, is_wanted: fn(&Entry) -> bool) -> Vec<(String, Entry)> {
        let (mut named, mut pending) = (Vec::new(), VecDeque::from([self.site.root.clone()]));
        for _ in 0..directories {
            let Some(directory) = pending.pop_front() else { break };
            for (name, entry) in self.disk.children(&directory, MOST_LINK_ENTRIES) {
                let path = || path::join(&directory, &name);
                if entry == Entry::Directory && !name.starts_with('.') && !is_among(&name, PACKAGES) {
                    pending.push_back(path());
                } else if is_wanted(&entry) {
                    let path = path();
                    named.extend(self.secret_places().iter().any(|place| place.holds(&path)).then_some((path, entry)));
                }
            }
        }
        named
    }

    /// The places that may hold an entry of this directory.
    pub(super) fn secret_places_in(&self, directory: &str) -> Vec<&'a Place> {
        let is_near = |place: &&Place| {
            path::below(directory, &place.stem).is_some()
                || path::below(&place.stem, directory).is_some_and(|rest| !rest.contains('/'))
        };
        self.secret_places().iter().filter(is_near).collect()
    }
}
