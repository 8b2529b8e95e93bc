//! Draws a world. Each first draws which features it has, so that rare ones meet.

mod databases;
mod furniture;
mod history;
mod names;
mod secrets;

use std::collections::BTreeSet;

use names::Naming;
pub use secrets::MOVERS;

use super::dice::Dice;
use super::{Cast, Setting};
use crate::{Scene, Step, stable_hash};

const PROJECTS: &[&str] = &["project", "home/work/app", "project", "home/My Projects/app [v2]", "home/build/app"];
const LARGE_ONE_IN: usize = 50;
const DATABASES_ONE_IN: usize = 24;
const TASKS_ONE_IN: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale<'c> {
    Full,
    /// Never large, and with the files that these commands name.
    For(&'c [String]),
    /// A few files and no git, for a fuzzer that makes thousands a second.
    Tiny,
}

/// Something that a world may get, with a number that says how often.
type Addition<B> = (usize, fn(&mut B));

/// A world under construction.
struct Builder<'d, 'a> {
    dice: &'d mut Dice<'a>,
    naming: Naming,
    scene: Scene,
    cast: Cast,
    /// In lower case, since a policy cannot tell names apart by case.
    taken: BTreeSet<String>,
    marks: u64,
    /// The folders that hold sources.
    source_folders: Vec<String>,
}

pub fn draw(dice: &mut Dice<'_>, scale: Scale<'_>) -> Setting {
    let scene = Scene::empty(dice.pick::<&str>(PROJECTS));
    let naming = Naming::draw(dice);
    let mut world = Builder {
        dice,
        naming,
        scene,
        cast: Cast::default(),
        taken: BTreeSet::new(),
        marks: 0,
        source_folders: Vec::new(),
    };
    match scale {
        Scale::Full => world.full(&[]),
        Scale::For(commands) => world.full(commands),
        Scale::Tiny => world.tiny(),
    }
    if !matches!(scale, Scale::For(_)) && world.dice.one_in(4) {
        world.scene.directory = world.project_folder();
    }
    let is_open_to_more = scale == Scale::Full && !world.scene.is_large();
    if is_open_to_more && world.dice.one_in(DATABASES_ONE_IN) {
        world.databases();
    }
    let mut setting = Setting { scene: world.scene, cast: world.cast };
    if is_open_to_more && dice.one_in(TASKS_ONE_IN) {
        super::commands::add_tasks(dice, &mut setting);
    }
    setting
}

impl Builder<'_, '_> {
    fn full(&mut self, commands: &[String]) {
        let (has_git, is_large) = (!self.dice.one_in(4), self.dice.one_in(LARGE_ONE_IN) && commands.is_empty());
        self.sources(5);
        if self.scene.project == "project" {
            self.what_the_corpus_names();
        }
        let is_clean = has_git && self.dice.one_in(5);
        if has_git {
            self.history(is_large);
        }
        if !is_clean {
            if has_git {
                self.uncommitted_work();
            }
            self.untracked();
        }
        let features: [Addition<Self>; 8] = [
            (4, Self::disposables),
            (3, Self::secrets),
            (2, Self::precious),
            (2, Self::environment),
            (5, Self::home),
            (2, Self::sibling),
            (2, Self::policy),
            (2, Self::stores),
        ];
        for (but_one_in, feature) in features {
            if !self.dice.one_in(but_one_in) {
                feature(self);
            }
        }
        if !is_clean && self.dice.one_in(2) {
            self.links();
        }
        self.what_is_named_by(commands);
        if is_large {
            self.large_tree();
        }
    }

    fn tiny(&mut self) {
        self.sources(1);
        let features: [fn(&mut Self); 6] =
            [Self::links, Self::policy, Self::secrets, Self::environment, Self::precious, Self::sibling];
        for feature in features {
            if self.dice.one_in(4) {
                feature(self);
            }
        }
    }

    fn step(&mut self, step: Step) {
        self.scene.steps.push(step);
    }

    fn in_project(&self, path: &str) -> String {
        format!("{}/{path}", self.scene.project)
    }

    /// Three lines with a mark that nothing else in the world has, so that an edit can be told from a loss.
    fn marked(&mut self, starts: [&str; 3]) -> String {
        self.marks += 1;
        let mark = stable_hash([self.marks.to_string().as_str()]) >> 16;
        starts.iter().zip(1..).map(|(start, line)| format!("{start}canary-{mark:012x}-{line}\n")).collect()
    }

    fn text(&mut self) -> String {
        self.marked(["one ", "two ", "three "])
    }

    fn write(&mut self, path: &str, text: String) {
        self.taken.insert(path.to_lowercase());
        self.step(Step::Write { path: path.into(), text });
    }

    fn write_marked(&mut self, path: &str) {
        let text = self.text();
        self.write(path, text);
    }

    fn edit(&mut self, path: &str) {
        let text = self.text();
        self.step(Step::Append { path: path.into(), text });
    }

    /// The path of that name in the folder, made longer while it is taken.
    fn free(&mut self, folder: &str, mut name: String) -> String {
        while !self.taken.insert(format!("{folder}/{name}").to_lowercase()) {
            name.insert(0, 'x');
        }
        format!("{folder}/{name}")
    }

    fn new_file(&mut self, folder: &str) -> String {
        let name = self.naming.file(self.dice);
        let path = self.free(folder, name);
        self.write_marked(&path);
        path
    }

    /// A new file anywhere in the project's ordinary folders.
    fn new_project_file(&mut self) -> String {
        let folder = if self.dice.one_in(3) { self.scene.project.clone() } else { self.project_folder() };
        let path = self.new_file(&folder);
        self.cast.files.push(path.clone());
        path
    }

    fn new_project_folder(&mut self) -> String {
        let parent = if self.dice.one_in(4) { self.project_folder() } else { self.scene.project.clone() };
        let name = self.naming.folder(self.dice);
        let path = self.free(&parent, name);
        self.cast.folders.push(path.clone());
        path
    }

    fn project_folder(&mut self) -> String {
        self.dice.any(&self.source_folders).unwrap_or(&self.scene.project).clone()
    }
}
