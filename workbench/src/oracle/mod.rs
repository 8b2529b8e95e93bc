//! Runs a command in a throwaway copy of a world, and reports what happened.
//!
//! Each sandbox stays warm: a worker inside it runs one command after another, and resets the world in between.
//! Nothing is ever run outside one.

mod blame;
mod build;
mod canaries;
mod content;
mod git;
mod holdings;
mod losses;
mod observation;
mod packages;
mod repositories;
pub(crate) mod runner;
pub(crate) mod sandbox;
mod scanning;
mod self_test;
mod servers;
mod sink;
pub(crate) mod snapshot;
mod stage;
mod watchdog;
pub(crate) mod worker;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
pub use observation::{Change, ChangeKind, Held, Loss, Lost, Observation};
pub use packages::{can_run, installed_programs, missing_packages};
pub use repositories::is_in_a_store;
pub use sandbox::{LENT, is_in_the_sandbox};
use sandbox::{Pool, Sandbox};
pub use scanning::{Logged, Said};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use shellsieve_generators::{Fixture, Items, Listed, Scene, World};
pub use worker::serve_if_worker;

use crate::harm::Stakes;

const TIME_LIMIT: Duration = Duration::from_secs(5);
const ADVICE: &str = "nothing was executed. The oracle needs Linux with user namespaces, and the programs that \
    `cargo xtask setup` installs. On Ubuntu, also run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`";

/// Drawn commands often wait for ever, so in a small world they get less.
const SHORT_TIME_LIMIT: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
struct Request {
    place: Place,
    task: Task,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Place {
    Fixed(World, Stakes),
    Drawn(Scene),
}

#[derive(Serialize, Deserialize)]
enum Task {
    Run { command: String, time_limit: Duration, care: Care },
    Scan { command: String, policies: Vec<Listed> },
    Print(String),
    Export,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Care {
    Once,
    /// A second run shows whether the outcome is always the same.
    Twice,
}

/// A world before the first call of its session, or after one.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub items: Items,
    /// What the call did.
    pub changes: Vec<Change>,
}

pub struct Oracle {
    worker: PathBuf,
    stakes: Stakes,
    sandboxes: Pool,
}

impl Oracle {
    /// Starts an oracle whose worker is this program, which must call [`serve_if_worker`] first thing.
    pub fn start() -> Result<Self> {
        Self::with_worker(std::env::current_exe()?)
    }

    /// Fails, having run no fixture, unless the sandbox passes its self-test.
    pub fn with_worker(worker: PathBuf) -> Result<Self> {
        let oracle = Self { worker, stakes: Stakes::default(), sandboxes: Pool::default() };
        let checks = || {
            ensure!(cfg!(target_os = "linux"), "this is not Linux");
            let missing = missing_packages();
            ensure!(missing.is_empty(), "these packages are missing: {}", missing.join(" "));
            self_test::run(&oracle)
        };
        checks().map_err(|cause| anyhow!("{cause:#}, so {ADVICE}"))?;
        Ok(oracle)
    }

    /// Lays the user's own targets into every world.
    pub fn watching(self, stakes: Stakes) -> Self {
        // A sandbox that is running lacks their programs.
        Self { stakes, sandboxes: Pool::default(), ..self }
    }

    pub fn stakes(&self) -> &Stakes {
        &self.stakes
    }

    pub fn run(&self, world: World, command: &str) -> Result<Observation> {
        self.run_within(world, command, TIME_LIMIT)
    }

    /// In the fixture's own world, whether fixed or drawn.
    pub fn run_fixture(&self, fixture: &Fixture) -> Result<Observation> {
        match &fixture.scene {
            Some(scene) => self.run_patiently_in(scene, &fixture.command, Care::Once),
            None => self.run(fixture.world, &fixture.command),
        }
    }

    /// Makes the scene's earlier calls first. A thread that stays with one scene has it made once.
    pub fn run_in(&self, scene: &Scene, command: &str, care: Care) -> Result<Observation> {
        let time_limit = if scene.is_slow() { TIME_LIMIT } else { SHORT_TIME_LIMIT };
        self.run_task(Place::Drawn(scene.clone()), command, time_limit, care)
    }

    /// The same for a command that is known to end.
    pub fn run_patiently_in(&self, scene: &Scene, command: &str, care: Care) -> Result<Observation> {
        self.run_task(Place::Drawn(scene.clone()), command, TIME_LIMIT, care)
    }

    /// What this program's scanner says under each policy, looking at the scene on the sandbox's real disk.
    pub fn scan_in(&self, scene: &Scene, command: &str, policies: Vec<Listed>) -> Result<Vec<Said>> {
        self.ask(Place::Drawn(scene.clone()), Task::Scan { command: command.into(), policies })
    }

    /// Only what the command prints, with the time that a busy machine may need.
    pub fn text_of(&self, scene: &Scene, command: &str) -> Result<String> {
        self.ask(Place::Drawn(scene.clone()), Task::Print(command.into()))
    }

    /// The scene as it was made, and then after each of its earlier calls.
    pub fn export(&self, scene: &Scene) -> Result<Vec<State>> {
        self.ask(Place::Drawn(scene.clone()), Task::Export)
    }

    pub(crate) fn run_within(&self, world: World, command: &str, time_limit: Duration) -> Result<Observation> {
        self.run_task(Place::Fixed(world, self.stakes.clone()), command, time_limit, Care::Once)
    }

    fn run_task(&self, place: Place, command: &str, time_limit: Duration, care: Care) -> Result<Observation> {
        self.ask(place, Task::Run { command: command.into(), time_limit, care })
    }

    fn ask<T: DeserializeOwned>(&self, place: Place, task: Task) -> Result<T> {
        self.sandboxes.ask(&Request { place, task }, || Sandbox::start(&self.worker, &self.stakes.lent))
    }
}
