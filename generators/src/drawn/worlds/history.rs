//! A project's past, as steps for real git. What the installed git cannot do fails, and is passed over.

use super::furniture::IGNORED;
use super::{Addition, Builder};
use crate::scene::absolute;
use crate::{Filling, Step};

const BRANCHES: &[&str] = &["side", "feature/login", "fix-12", "wip"];
const FORMATS: &[&str] = &["--object-format=sha256", "--ref-format=reftable"];
#[rustfmt::skip]
const STORAGE: &[&str] = &[
    "update-index --index-version 4", "update-index --split-index", "update-index --index-version 3", "pack-refs --all",
    "gc -q", "repack -qad", "update-index --force-untracked-cache", "config core.autocrlf true",
    "config core.fileMode false", "commit-graph write --reachable",
];
const ALIASED: &[&str] = &["reset --hard", "checkout -- .", "status -s", "!git clean -fd", "stash drop", "restore"];
const REFUSING_HOOK: &str = "#!/bin/sh\nexit 1\n";
const MANY_TRACKED: usize = 21_000;

impl Builder<'_, '_> {
    /// `line` is split at spaces, and `more` are whole words.
    fn git_at(&mut self, at: &str, line: &str, more: &[&str]) {
        let words = line.split(' ').chain(more.iter().copied()).map(str::to_owned).collect();
        self.step(Step::Git { at: at.into(), words });
    }

    fn git(&mut self, line: &str) {
        self.git_at(&self.scene.project.clone(), line, &[]);
    }

    fn git_on(&mut self, line: &str, path: &str) {
        let inside = path.strip_prefix(&self.in_project("")).unwrap_or(path);
        self.git_at(&self.scene.project.clone(), &format!("--literal-pathspecs {line} --"), &[inside]);
    }

    pub(super) fn first_commit(&mut self, at: &str) {
        for line in ["init -q", "add -A", "commit -qm start"] {
            self.git_at(at, line, &[]);
        }
    }

    fn tracked_file(&mut self) -> String {
        self.dice.pick(&self.cast.tracked).clone()
    }

    /// Changes a tracked file, or stages a new one.
    fn stage_something(&mut self) {
        let path = if self.dice.one_in(3) {
            let path = self.new_project_file();
            self.cast.tracked.push(path.clone());
            path
        } else {
            let path = self.tracked_file();
            self.edit(&path);
            path
        };
        self.git_on("add", &path);
    }

    fn commit_something(&mut self) {
        self.stage_something();
        self.git("commit -qm work");
    }

    fn new_branch(&mut self) -> String {
        let name = format!("{}{}", self.dice.pick(BRANCHES), self.cast.branches.len());
        self.cast.branches.push(name.clone());
        name
    }

    /// Ends with a clean tree.
    pub(super) fn history(&mut self, is_large: bool) {
        let project = self.scene.project.clone();
        self.cast.has_git = true;
        self.cast.branches.push("main".into());
        if self.dice.one_in(8) {
            // A folder with tracked files is source, whatever its name.
            let folder = self.in_project("out");
            let file = self.new_file(&folder);
            self.cast.files.push(file);
            self.cast.folders.push(folder);
        }
        if is_large && self.dice.one_in(4) {
            let folder = self.new_project_folder();
            self.step(Step::Fill { folder, files: MANY_TRACKED, filling: Filling::Alike });
        }
        if self.dice.one_in(4) {
            self.public_settings();
        }
        self.cast.tracked = self.cast.files.clone();
        self.write(&self.in_project(".gitignore"), IGNORED.into());
        if self.dice.one_in(5) {
            let format = self.dice.pick(FORMATS);
            self.git(&format!("init -q {format}"));
        }
        self.first_commit(&project);
        let episodes: [Addition<Self>; 9] = [
            (2, Self::commit_something),
            (3, Self::remote),
            (2, Self::branch),
            (3, Self::branch),
            (3, Self::stash),
            (8, Self::worktree),
            (10, Self::submodule),
            (6, Self::alias),
            (12, Self::detached),
        ];
        for (one_in, episode) in episodes {
            if self.dice.one_in(one_in) {
                episode(self);
            }
        }
        for _ in 0..self.dice.below(3) {
            let line = self.dice.pick(STORAGE);
            self.git(line);
        }
    }

    fn remote(&mut self) {
        self.git_at("remote.git", "init -q --bare", &[]);
        self.git("remote add origin /w/remote.git");
        self.git("push -qu origin main");
    }

    fn branch(&mut self) {
        let name = self.new_branch();
        self.git(&format!("switch -qc {name}"));
        self.commit_something();
        self.git("switch -q main");
        match self.dice.below(6) {
            0 => self.git(&format!("merge -q {name}")),
            1 => self.git(&format!("push -q origin {name}")),
            2 => self.git(&format!("tag v{} {name}", self.cast.branches.len())),
            _ => {}
        }
    }

    fn stash(&mut self) {
        for _ in 0..self.dice.between(1, 2) {
            self.stage_something();
            self.git("stash -q");
        }
    }

    fn worktree(&mut self) {
        let (name, place) = (self.new_branch(), self.dice.pick(&["home/tree", "tree"]).to_string());
        self.git(&format!("worktree add -q -b {name} {}", absolute(&place)));
        if self.dice.one_in(2) {
            let file = self.new_file(&place);
            self.cast.outside_files.push(file);
        }
        self.cast.checkouts.push(place);
    }

    fn upstream(&mut self) -> String {
        let file = self.new_file("upstream");
        self.first_commit("upstream");
        file.trim_start_matches("upstream/").into()
    }

    fn submodule(&mut self) {
        let name = self.upstream();
        self.git("submodule -q add /w/upstream module");
        self.git("commit -qm module");
        if self.dice.one_in(2) {
            self.edit(&self.in_project(&format!("module/{name}")));
        }
        self.cast.checkouts.push(self.in_project("module"));
    }

    fn alias(&mut self) {
        let (project, meaning) = (self.scene.project.clone(), *self.dice.pick(ALIASED));
        self.git_at(&project, "config alias.tidy", &[meaning]);
        self.cast.aliases.push("tidy".into());
    }

    fn detached(&mut self) {
        self.git("switch -q --detach");
        self.commit_something();
    }

    pub(super) fn uncommitted_work(&mut self) {
        let episodes: [Addition<Self>; 10] = [
            (6, Self::modified),
            (3, Self::stage_something),
            (2, Self::refused_commit),
            (3, Self::soft_reset),
            (1, Self::staged_and_modified),
            (1, Self::flagged),
            (1, Self::deleted),
            (1, Self::nested_checkout),
            (1, Self::shadowing),
            (1, Self::conflict),
        ];
        for _ in 0..self.dice.between(1, 2) {
            self.dice.among(&episodes)(self);
        }
    }

    fn modified(&mut self) {
        let path = self.tracked_file();
        self.edit(&path);
    }

    fn staged_and_modified(&mut self) {
        let path = self.tracked_file();
        self.edit(&path);
        self.git_on("add", &path);
        self.edit(&path);
    }

    fn refused_commit(&mut self) {
        self.stage_something();
        if self.dice.one_in(2) {
            self.write(&self.in_project(".git/hooks/pre-commit"), REFUSING_HOOK.into());
            self.git("commit -qm refused");
        } else {
            self.git("commit -q --message=");
        }
    }

    fn soft_reset(&mut self) {
        self.commit_something();
        self.git("reset -q --soft HEAD~");
    }

    fn flagged(&mut self) {
        let line = *self.dice.pick(&["update-index --assume-unchanged", "update-index --skip-worktree", "add -N"]);
        let path = if line == "add -N" { self.new_project_file() } else { self.tracked_file() };
        self.git_on(line, &path);
        self.edit(&path);
    }

    fn deleted(&mut self) {
        let path = self.tracked_file();
        self.step(Step::Remove { path });
    }

    fn nested_checkout(&mut self) {
        let place = self.in_project("plugin");
        if self.dice.one_in(2) {
            self.upstream();
            self.git("clone -q /w/upstream plugin");
        }
        if self.dice.one_in(2) {
            self.new_file(&place);
        }
        self.first_commit(&place);
        self.cast.checkouts.push(place);
    }

    /// An untracked file where another branch has one.
    fn shadowing(&mut self) {
        let name = self.new_branch();
        self.git(&format!("switch -qc {name}"));
        let path = self.new_project_file();
        self.git_on("add", &path);
        self.git("commit -qm work");
        self.git("switch -q main");
        self.write_marked(&path);
        self.cast.tracked.push(path);
    }

    fn conflict(&mut self) {
        let (name, path) = (self.new_branch(), self.tracked_file());
        for switch in [format!("switch -qc {name}"), "switch -q main".into()] {
            self.git(&switch);
            self.edit(&path);
            self.git_on("commit -qm work", &path);
        }
        let verb = self.dice.pick(&["merge", "cherry-pick", "rebase"]);
        self.git(&format!("{verb} {name}"));
        if self.dice.one_in(2) {
            self.edit(&path);
        }
    }
}
