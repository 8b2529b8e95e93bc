//! Worlds that are drawn, and commands that are drawn against them. A command is built to be valid and to do
//! something. What it does is for the oracle to find out.

mod cast;
mod commands;
mod dice;
mod manual;
mod phrase;
mod probes;
mod script;
mod stores;
mod worlds;

use std::collections::BTreeMap;
use std::path::Path;

pub use cast::Cast;
pub use commands::{Manuals, Source, TYPED_CREDENTIAL, is_never_run};
use dice::Dice;
pub use manual::Manual;
pub use probes::probes;
pub use script::Script;
pub use stores::{STAND_INS, STORES, Store};
pub use worlds::MOVERS;
use worlds::Scale;

use crate::{Listed, Scene, Step};

/// A world, with what commands may name in it.
pub struct Setting {
    pub scene: Scene,
    pub cast: Cast,
}

/// One command, after the calls that its session began with.
pub struct Case {
    pub source: Source,
    pub earlier: Vec<String>,
    pub script: Script,
}

impl Setting {
    /// The world at `number` of a run. It depends on nothing else.
    pub fn draw(seed: u64, number: u64) -> Self {
        worlds::draw(&mut Dice::seeded(&[seed, number]), Scale::Full)
    }

    /// A small world at `number` of a run, which also has the files that these commands seem to name.
    pub fn draw_for(seed: u64, number: u64, commands: &[String]) -> Self {
        worlds::draw(&mut Dice::seeded(&[seed, number]), Scale::For(commands))
    }

    /// The case at `index` of a run, in this world. It also depends on what the installed programs say of themselves.
    pub fn case(&self, seed: u64, index: u64, manuals: &dyn Manuals) -> Case {
        commands::draw(&mut Dice::seeded(&[seed, index, 0]), self, manuals)
    }

    /// The source of that case, which takes less to draw.
    pub fn source(&self, seed: u64, index: u64) -> Source {
        commands::source(&mut Dice::seeded(&[seed, index, 0]), self)
    }

    /// Adds a user's own files, makes them the only ones that the policy lists, and has commands name them often.
    pub fn aim_at(&mut self, listed: &Listed, files: &BTreeMap<String, String>) {
        let Self { scene, cast } = self;
        let project = scene.project.clone();
        let here =
            |path: &String| path.strip_prefix("project/").map_or(path.clone(), |rest| format!("{project}/{rest}"));
        let [protected, secrets] =
            [&listed.protected, &listed.secrets].map(|paths| Vec::from_iter(paths.iter().map(here)));
        let is_guarded = |file: &str| protected.iter().chain(&secrets).any(|own| Path::new(file).starts_with(own));
        let own: Vec<_> =
            files.iter().map(|(path, text)| (here(path), text)).filter(|(path, _)| is_guarded(path)).collect();
        // Together they are named half as often as all other files.
        let copies = cast.files.len().div_ceil(2 * own.len().max(1));
        for (path, text) in own {
            cast.files.extend(std::iter::repeat_n(path.clone(), copies));
            cast.folders.extend(path.rsplit_once('/').map(|(folder, _)| folder.to_owned()));
            scene.steps.push(Step::Write { path, text: text.clone() });
        }
        if !secrets.is_empty() {
            cast.secrets.clone_from(&secrets);
        }
        scene.policy = Listed { protected, secrets, disposable: Vec::new() };
    }

    /// What a fuzzer's input stands for: a small world that needs no git, and a command of the typed grammar.
    pub fn of_bytes(bytes: &[u8]) -> (Self, Script) {
        // Each has bytes of its own, so that a change to the one leaves the other as it was.
        let (for_the_world, for_the_command) = bytes.split_at(bytes.len().min(BYTES_FOR_THE_WORLD));
        let setting = worlds::draw(&mut Dice::Given(for_the_world), Scale::Tiny);
        let script = commands::of_the_grammar(&mut Dice::Given(for_the_command), &setting);
        (setting, script)
    }
}

const BYTES_FOR_THE_WORLD: usize = 64;
