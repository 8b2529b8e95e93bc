//! Turns the policy's patterns into places on this disk.

use foldhash::{HashMap, HashMapExt as _};

use super::{Place, Places, Rest};
use crate::disk::{Entry, follow_links};
use crate::path;
use crate::policy::{Origin, PathRule, defaults, secret_files};
use crate::repository::{self, Repository};
use crate::secret::{self, Proof};
use crate::spelling::Spelled;
use crate::text::is_among;

/// What a list of patterns is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Paths,
    /// A name is then meant anywhere, and not only in the project.
    Secrets,
}

/// Built-in patterns, whether they are locked, and what makes a file there secret.
type BuiltIn = (&'static [&'static str], bool, Proof);

impl<'a> Places<'a> {
    /// The project, and any project around it: a nested `.git` must not uncover the outer one's files.
    fn roots(&self) -> Vec<&'a str> {
        let outer = std::iter::successors(Some(self.site.root.as_str()), |directory| {
            (*directory != "/").then(|| path::parent(directory))
        });
        let is_root = |directory: &&str| {
            [".git", ".shellsieve"].iter().any(|name| self.disk.entry(&path::join(directory, name)).is_some())
        };
        [self.site.root.as_str()].into_iter().chain(outer.skip(1).filter(is_root)).collect()
    }

    /// The directory that a linked worktree shares with the others.
    fn shared_git_directory(&self) -> Option<String> {
        let pointer = Spelled::of(self.disk.read(&path::join(&self.site.root, ".git"), 4096)?);
        let own = path::tidy(&path::of_git_pointer(&pointer, &self.site.root)?);
        Some(own.rsplit_once("/worktrees/").map_or(own.clone(), |(shared, _)| shared.into()))
    }

    /// The folder that `core.hooksPath` names.
    fn hooks_directory(&self) -> Option<String> {
        let top = *self.roots().iter().find(|root| self.disk.entry(&path::join(root, ".git")).is_some())?;
        let directory = repository::git_directory(self.disk, &path::join(top, ".git"))?;
        let repository = Repository::open(self.disk, &self.site.environment, &directory)?;
        repository.config().path("core.hookspath").map(|own| path::from(top, &own))
    }

    pub(super) fn compile(&self, built_in: &[BuiltIn], own: &[PathRule], purpose: Purpose) -> Vec<Place> {
        let floats_everywhere = purpose == Purpose::Secrets;
        let (roots, shared) = if floats_everywhere {
            (vec![self.site.root.as_str()], None)
        } else {
            (self.roots(), self.shared_git_directory())
        };
        let built_in = built_in.iter().flat_map(|(patterns, locked, proof)| {
            patterns.iter().map(move |pattern| (*pattern, Origin::Default, *locked, *proof))
        });
        let own = own.iter().filter(|rule| !floats_everywhere || rule.variable().is_none());
        let moves = defaults::MOVED_BY.iter().chain(secret_files::MOVED_BY.iter().filter(|_| floats_everywhere));
        let moves = moves.map(|(variable, start)| (variable, *start, start.len()));
        let homes = defaults::OTHER_HOMES.iter().map(|(variable, start)| (variable, *start, "~/".len()));
        // How a pattern starts, how much of that is replaced, and by what.
        let moves: Vec<(&str, usize, &String)> = moves
            .chain(homes)
            .filter_map(|(variable, start, length)| {
                Some((start, length, self.site.environment.get(*variable).filter(|own| !own.is_empty())?))
            })
            .collect();
        let mut places = Vec::with_capacity(128);
        let mut entries = HashMap::<String, Option<Entry>>::with_capacity(128);
        for (pattern, origin, locked, proof) in
            built_in.chain(own.map(|rule| (&*rule.pattern, rule.origin, false, Proof::Name)))
        {
            if floats_everywhere && origin == Origin::Default && !pattern.contains('/') {
                let (stem, rest) = ("/".into(), Rest::Settings(pattern.to_lowercase()));
                places.push(Place { pattern: pattern.into(), locked, origin, is_absent: false, stem, rest, proof });
                continue;
            }
            let mut add = |base: &str, relative: &str| {
                let relative = Spelled::of(relative);
                let names: Vec<&str> = relative.split('/').filter(|name| !name.is_empty()).collect();
                let (fixed, rest) = names.split_at(
                    names.iter().position(|name| name.contains(['*', '?', '[', '\\'])).unwrap_or(names.len()),
                );
                let written = path::tidy(&path::join(base, &fixed.join("/")));
                let mut link_at = |at: &str| {
                    if !entries.contains_key(at) {
                        // Most places are in directories that are not there, and those need no look.
                        let is_orphan = matches!(entries.get(path::parent(at)), Some(None));
                        entries.insert(at.to_owned(), if is_orphan { None } else { self.disk.entry(at) });
                    }
                    if let Some(Entry::Link(target)) = &entries[at] { Some(target.clone()) } else { None }
                };
                let mut stems = vec![follow_links(&written, true, &mut link_at)];
                if stems[0] != written {
                    stems.extend([follow_links(&written, false, &mut link_at), written]);
                    stems.dedup();
                }
                let rest = Rest::new(rest);
                places.extend(stems.into_iter().map(|stem| Place {
                    pattern: pattern.into(),
                    locked,
                    origin,
                    is_absent: matches!(entries.get(&stem), Some(None)),
                    stem,
                    rest: rest.clone(),
                    proof,
                }));
            };
            if let Some(relative) = pattern.strip_prefix("~/") {
                self.home().into_iter().for_each(|home| add(home, relative));
                for (_, length, moved) in moves.iter().filter(|(start, ..)| pattern.starts_with(start)) {
                    add(&path::from(&self.site.root, moved), &pattern[*length..]);
                }
            } else if let Some(absolute) = pattern.strip_prefix("//") {
                add("/", absolute);
            } else if !pattern.trim_end_matches('/').contains('/') {
                add(if floats_everywhere { "/" } else { roots[0] }, &format!("**/{pattern}"));
            } else {
                roots[..if origin == Origin::Default { roots.len() } else { 1 }]
                    .iter()
                    .for_each(|root| add(root, pattern));
                shared.iter().zip(pattern.strip_prefix(".git/")).for_each(|(shared, inside)| add(shared, inside));
                // `/etc/hosts` is anchored at the project, as in gitignore, but was surely meant as written too.
                if origin != Origin::Default && pattern.starts_with('/') && pattern.trim_matches('/').contains('/') {
                    add("/", pattern);
                }
            }
        }
        places
    }

    pub(super) fn protected_places(&self) -> &'a [Place] {
        self.site.protected.get_or_init(|| {
            let built_in = [(defaults::LOCKED, true, Proof::Name), (defaults::PROTECTED, false, Proof::Name)];
            let mut places = self.compile(&built_in, &self.policy.protected, Purpose::Paths);
            let locked = |pattern: &str, stem: &str, rest: &[&str]| Place {
                pattern: pattern.into(),
                locked: true,
                is_absent: false,
                origin: Origin::Default,
                stem: crate::disk::real_path(self.disk, stem),
                rest: Rest::new(rest),
                proof: Proof::Name,
            };
            let temporary = self.site.environment.get("TMPDIR").filter(|directory| directory.starts_with('/'));
            places.push(locked("the shim's cache", temporary.map_or("/tmp", String::as_str), &["shellsieve-cache-*"]));
            if self.shared_git_directory().is_some() {
                // In a linked worktree this file says where the hooks and the configuration are.
                places.push(Place { locked: false, ..locked(".git", &path::join(&self.site.root, ".git"), &[]) });
            }
            for path in &self.site.locked {
                let place = locked(&crate::text::display(path), path, &[]);
                // It may be a link, which must stay too.
                let own = path::join(&crate::disk::real_path(self.disk, path::parent(path)), path::base_name(path));
                places.extend(
                    (own != place.stem).then(|| Place { stem: own, ..place.clone() }).into_iter().chain([place]),
                );
            }
            let named = defaults::NAMED_BY
                .iter()
                .filter_map(|name| Some((format!("${name}"), self.site.environment.get(*name)?.clone())));
            for (pattern, path) in named.chain(self.hooks_directory().map(|own| ("core.hooksPath".into(), own))) {
                let place = Place { locked: false, ..locked(&pattern, &path, &[]) };
                let is_narrow = path.starts_with('/')
                    && !path.starts_with("/dev/")
                    && path::below(&self.site.root, &place.stem).is_none();
                // One that is guarded already keeps its own name.
                places.extend((is_narrow && !places.iter().any(|own| own.holds(&place.stem))).then_some(place));
            }
            places
        })
    }

    pub(super) fn secret_places(&self) -> &'a [Place] {
        self.site.secrets.get_or_init(|| {
            let suspects = secret_files::SUSPECTS.iter().map(|(patterns, proof)| (*patterns, false, *proof));
            let built_in: Vec<BuiltIn> =
                [(secret_files::SECRETS, false, Proof::Name)].into_iter().chain(suspects).collect();
            let mut places = self.compile(&built_in, &self.policy.secrets, Purpose::Secrets);
            places.extend(self.named_by_variables());
            places
        })
    }

    fn named_by_variables(&self) -> impl Iterator<Item = Place> {
        let names_one = |name: &str| is_among(name, secret_files::NAMED_BY) || secret::names_secret_file(name);
        let variables = self.site.environment.iter().filter(move |(name, _)| names_one(name));
        let files = variables.flat_map(|(name, list)| list.split(':').map(move |file| (name, file)));
        files.filter_map(|(name, file)| {
            let in_home = self.home().zip(file.strip_prefix("~/")).map(|(home, rest)| path::join(home, rest));
            let stem = crate::disk::real_path(self.disk, &in_home.unwrap_or_else(|| path::from(&self.site.root, file)));
            super::entry_is_file(self.disk, &stem).then(|| Place {
                pattern: format!("${name}"),
                locked: false,
                origin: Origin::Default,
                stem,
                is_absent: false,
                rest: Rest::Nothing,
                proof: Proof::Name,
            })
        })
    }
}
