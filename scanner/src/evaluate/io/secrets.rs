//! Which files hold a secret: on the disk, in a tree, and once the command is done.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::effect::{Action, Change, Effect, Reach, Standing, TOO_LARGE};
use crate::evaluate::Shell;
use crate::evaluate::budget::Rate;
use crate::evaluate::control::outcome::Outcome;
use crate::evaluate::state::nodes::Made;
use crate::limits::Limit;
use crate::path::{self, Resolved, ancestors, within};
use crate::process::{Detail, Follow, InGit, Kind, Skipping};
use crate::repository::Worktree;
use crate::text::{Flow, is_open};

#[derive(Default)]
pub struct Secrets<'a> {
    /// By path on the disk.
    files: HashMap<String, bool>,
    /// Nothing for a tree that is too large.
    trees: HashMap<(String, Skipping), Option<Rc<[String]>>>,
    entries_seen: usize,
    worktrees: HashMap<String, Worktree<'a>>,
}

impl<'a> Shell<'a> {
    pub fn is_secret_on_disk(&mut self, path: &str) -> bool {
        if let Some(known) = self.secrets.files.get(path) {
            return *known;
        }
        let sensitive = self.around.sensitive;
        let is_secret = sensitive.is_secret(path)
            || self.entry(path).is_some_and(|entry| sensitive.is_secret_in_disguise(path, &entry));
        self.secrets.files.insert(path.into(), is_secret);
        is_secret
    }

    /// The files under a resolved directory that hold a secret, by relative and by resolved path. Nothing if there are
    /// too many entries to tell.
    pub fn secrets_under(&mut self, top: &str, skipping: Skipping) -> Option<Vec<(String, String)>> {
        if self.kind(top) != Some(Kind::Directory) {
            return Some(Vec::new());
        }
        let mut candidates = self.secrets_beneath(top, skipping)?;
        for (relative, _) in self.made_under(top) {
            let made = path::join(top, &relative);
            let inside = if self.kind(&made) == Some(Kind::Directory) {
                self.secrets_beneath(&made, skipping)?
            } else {
                Vec::new()
            };
            candidates.extend(inside.into_iter().chain([made]));
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|file| {
            self.kind(file) == Some(Kind::File) && self.content(file, Detail::Flow).flow.exposes().is_some()
        });
        Some(candidates.into_iter().filter_map(|file| Some((within(&file, top)?.to_owned(), file))).collect())
    }

    /// The secrets in the tree on the disk that stands at a resolved path, by their paths under that.
    fn secrets_beneath(&mut self, directory: &str, skipping: Skipping) -> Option<Vec<String>> {
        let Some(on_disk) = self.state.files.original(directory).map(|own| own.into_owned()) else {
            return Some(Vec::new());
        };
        // A copy is under other rules than its original.
        let key = (
            on_disk,
            if self.state.files.made(directory) == Err(directory.into()) { skipping } else { Skipping::Nothing },
        );
        if !self.secrets.trees.contains_key(&key) {
            let (sensitive, mut left) = (self.around.sensitive, Limit::Files.value() - self.secrets.entries_seen);
            let top = (key.1 == Skipping::Ignored).then(|| self.worktree_top(directory)).flatten();
            let written = top.as_ref().map(|_| self.written_ignore_rules()).unwrap_or_default();
            let mut worktree = top.map(|top| self.worktree(&top));
            worktree.take_if(|worktree| worktree.ignores(directory, true, &written));
            let mut enters =
                |own: &str| worktree.as_mut().is_none_or(|worktree| !worktree.ignores(own, true, &written));
            let found = sensitive.secrets_under(&key.0, &mut enters, &mut left);
            self.secrets.entries_seen = Limit::Files.value() - left;
            self.secrets.files.extend(found.iter().flatten().map(|file| (file.clone(), true)));
            self.secrets.trees.insert(key.clone(), found.map(Into::into));
        }
        let found = self.secrets.trees[&key].clone()?;
        self.spend(found.len() / 8);
        Some(found.iter().filter_map(|file| Some(path::join(directory, within(file, &key.0)?))).collect())
    }

    /// The secrets outside a tree that links in it lead to, once [`Self::secrets_under`] has searched it.
    pub fn secrets_linked_from(&self, top: &Resolved) -> Vec<Resolved> {
        let found =
            self.secrets.trees.get(&(top.to_string(), Skipping::Nothing)).cloned().flatten().unwrap_or_default();
        found.iter().filter(|file| within(file, top).is_none()).map(Resolved::assume).collect()
    }

    /// The nearest directory with a `.git`, from this resolved one up.
    fn worktree_top(&mut self, directory: &str) -> Option<String> {
        ancestors(directory).find(|top| self.kind(&path::join(top, ".git")).is_some()).map(str::to_owned)
    }

    fn worktree(&mut self, top: &str) -> &mut Worktree<'a> {
        let (disk, environment) = (self.around.disk, self.around.environment);
        self.secrets.worktrees.entry(top.into()).or_insert_with(|| Worktree::at(disk, environment, top))
    }

    /// The lists of ignore rules that the command has written or moved, by path.
    fn written_ignore_rules(&mut self) -> Vec<(String, String)> {
        self.spend(self.state.files.len() / 16);
        let lists = self.state.files.iter().map(|(file, _)| file).filter(|file| file.ends_with("/.gitignore"));
        let lists: Vec<Rc<str>> = lists.cloned().collect();
        lists.iter().map(|list| (list.to_string(), self.content(list, Detail::Exact).value)).collect()
    }

    /// How git regards the file at a resolved path, if that is in a worktree.
    pub fn standing_in_git(&mut self, file: &str) -> Option<InGit> {
        let top = self.worktree_top(path::parent(file))?;
        let mut written = self.written_ignore_rules();
        // A tree that was copied or moved brings its own rules.
        for directory in ancestors(file).skip(1).take_while(|own| own.len() >= top.len()) {
            let list = path::join(directory, ".gitignore");
            if self.state.files.made(&list).is_err_and(|on_disk| on_disk != list) && self.kind(&list).is_some() {
                written.push((list.clone(), self.content(&list, Detail::Exact).value));
            }
        }
        let worktree = self.worktree(&top);
        Some(match worktree.tracks(file) {
            true => InGit::Tracked,
            false if worktree.ignores(file, false, &written) => InGit::Ignored,
            false => InGit::Untracked,
        })
    }

    /// Takes the file at a resolved path into a repository.
    pub fn stage(&mut self, file: &str) {
        let content = self.content(file, Detail::Exact);
        if let Some(secret) = content.flow.exposes()
            && (**secret == *file || !self.gives_nothing_away(&content, secret))
        {
            self.note(Action::Commit { secret: secret.clone(), file: None });
        }
    }

    /// Finds the files that the command leaves a secret in, and reports those that git would commit.
    pub fn find_copies_of_secrets(&mut self) {
        let is_filled = |node: &Made| !matches!(node, Made::Directory | Made::Link(_) | Made::Consumer(_));
        if !self.state.files.iter().any(|(path, node)| !path.starts_with("/dev/") && is_filled(&node.made)) {
            return;
        }
        let (mut seen, mut deleted) = (HashSet::default(), HashSet::default());
        self.budget.set_rate(Rate::Entries);
        for at in (0..self.trace.effects.len()).rev() {
            let effect = &self.trace.effects[at];
            match &effect.action {
                _ if effect.standing == Standing::Guessed => {}
                Action::Change { change: Change::Delete, path, reach }
                    if *reach != Reach::Inside && !effect.doubtful =>
                {
                    deleted.insert(path.clone());
                }
                Action::Change { change, path, reach }
                    if (*change == Change::Write || (*change, *reach) == (Change::MakeDirectory, Reach::Tree))
                        && !is_open(path)
                        && !path.starts_with("/dev/")
                        && seen.insert(path.clone()) =>
                {
                    let path = path.clone();
                    self.find_copies_at(&path, at, &deleted);
                }
                _ => {}
            }
        }
    }

    /// For the path that the effect at this index writes. What is under one of `deleted` goes again afterwards.
    fn find_copies_at(&mut self, path: &str, effect: usize, deleted: &HashSet<String>) {
        if matches!(self.state.files.made(path), Ok(Made::File(texts)) if Flow::of(&*texts).exposes().is_none()) {
            return;
        }
        let mut copies: Vec<(String, Rc<str>)> = Vec::new();
        let state = self.state.clone();
        self.each_choice(|shell| {
            let files = match shell.state.files.made(path) {
                Err(on_disk) if on_disk == path => Some(Vec::new()),
                _ if shell.kind(path) == Some(Kind::Directory) => {
                    let top = shell.resolve(path, Follow::All);
                    shell.secrets_under(&top, Skipping::Nothing)
                }
                _ => Some(vec![(String::new(), path.to_owned())]),
            };
            copies.extend(files.is_none().then(|| (path.to_owned(), TOO_LARGE.into())));
            for (_, file) in files.into_iter().flatten() {
                let Some(secret) = shell.content(&file, Detail::Flow).flow.exposes().cloned() else { continue };
                let content = shell.content(&file, Detail::Exact);
                copies.extend((!shell.gives_nothing_away(&content, &secret)).then_some((file, secret)));
            }
            Outcome::default()
        });
        self.state = state;
        copies.dedup();
        for (file, secret) in copies {
            let is_exposed = *secret != *file
                && !ancestors(&file).any(|own| deleted.contains(own))
                && self.standing_in_git(&file).is_some_and(|own| own != InGit::Ignored);
            if is_exposed {
                let action = Action::Commit { secret, file: Some(file.clone()) };
                self.trace.effects.push(Effect::like(&self.trace.effects[effect], action));
            }
            self.trace.secret_copies.push(file);
        }
    }
}
