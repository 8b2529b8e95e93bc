//! Hands out the worlds of a run, each with the cases to run in it.

use std::time::Instant;

use shellsieve_generators::Scene;
use shellsieve_generators::drawn::{Case, Manuals, Script, Setting, Source};

use super::input::Given;
use super::subject::Subject;
use crate::interrupt::interrupted;
use crate::round::{Extent, Shard};

/// A world takes as long to make as some twenty cases do to run.
const CASES_IN_A_WORLD: u64 = 64;
const CASES_IN_A_LARGE_WORLD: u64 = 24;
/// So many cases of a world are looked through for those of a chosen source.
const MOST_DRAWN: u64 = 2048;
const GIVEN_IN_A_WORLD: usize = 16;

pub struct Supply {
    seed: u64,
    pub extent: Extent,
    shard: Shard,
    given: Option<Given>,
    pub started: Instant,
    worlds: u64,
    cases: u64,
    takes: fn(&Scene) -> bool,
    /// All, if it is empty.
    sources: Vec<Source>,
    /// Whose help commands are drawn from. All that are installed, if it is empty.
    pub programs: Vec<String>,
}

/// One world's share of a run.
pub struct Sitting {
    seed: u64,
    world: u64,
    pub setting: Setting,
    /// How many cases the run had before these.
    pub first: u64,
    pub numbers: Vec<u64>,
    given: Vec<Script>,
}

impl Supply {
    pub fn new(seed: u64, extent: Extent, shard: Shard, given: Option<Given>) -> Self {
        Self {
            seed,
            extent,
            shard,
            given,
            started: Instant::now(),
            worlds: 0,
            cases: 0,
            takes: |_| true,
            sources: Vec::new(),
            programs: Vec::new(),
        }
    }

    #[must_use]
    pub fn without_large_worlds(self) -> Self {
        Self { takes: |scene| !scene.is_large(), ..self }
    }

    #[must_use]
    pub fn only_from(self, sources: &[Source]) -> Self {
        Self { sources: sources.into(), ..self }
    }

    #[must_use]
    pub fn only_of(self, programs: &[String]) -> Self {
        Self { programs: programs.into(), ..self }
    }

    /// The world and commands for the user's own cases, from the one at `self.cases` on.
    fn of_the_user(&self, given: &Given) -> (Setting, Vec<Script>) {
        match given {
            Given::Inputs(inputs) => {
                let (setting, script) = Setting::of_bytes(&inputs[self.cases as usize % inputs.len()]);
                (setting, vec![script])
            }
            Given::Commands(commands) => {
                let rest = &commands[self.cases as usize % commands.len()..];
                let batch = &rest[..rest.len().min(GIVEN_IN_A_WORLD)];
                (Setting::draw_for(self.seed, self.worlds, batch), batch.iter().cloned().map(Script::Text).collect())
            }
        }
    }
}

impl Iterator for Supply {
    type Item = Sitting;

    fn next(&mut self) -> Option<Sitting> {
        loop {
            let left = match self.extent {
                Extent::Count(count) => count - self.cases,
                Extent::Budget(budget) if self.started.elapsed() < budget => u64::MAX,
                Extent::Budget(_) => 0,
            };
            if left == 0 || interrupted() {
                return None;
            }
            let mut sitting = match &self.given {
                Some(given) => {
                    let (setting, given) = self.of_the_user(given);
                    let numbers = (0..given.len() as u64).collect();
                    Sitting { seed: self.seed, world: self.worlds, setting, first: 0, numbers, given }
                }
                None => Sitting::draw(self.seed, self.worlds).only_from(&self.sources),
            };
            sitting.first = self.cases;
            sitting.numbers.truncate(usize::try_from(left).unwrap_or(usize::MAX));
            (self.worlds, self.cases) = (self.worlds + 1, self.cases + sitting.numbers.len() as u64);
            if !sitting.numbers.is_empty()
                && sitting.world % self.shard.of == self.shard.index - 1
                && (self.takes)(&sitting.setting.scene)
            {
                return Some(sitting);
            }
        }
    }
}

impl Sitting {
    pub fn draw(seed: u64, world: u64) -> Self {
        let setting = Setting::draw(seed, world);
        let count = if setting.scene.is_large() { CASES_IN_A_LARGE_WORLD } else { CASES_IN_A_WORLD };
        Self { seed, world, setting, first: 0, numbers: (0..count).collect(), given: Vec::new() }
    }

    pub fn aimed_for(mut self, subject: &Subject) -> Self {
        if let Some(stakes) = &subject.aim {
            self.setting.aim_at(&stakes.listed, &stakes.guarded_files());
        }
        self
    }

    /// As many cases, as far as the world has them, from among the later ones of these sources.
    fn only_from(self, sources: &[Source]) -> Self {
        let is_wanted = |number: &u64| {
            sources.is_empty() || sources.contains(&self.setting.source(self.seed, self.draw_of(*number)))
        };
        Self { numbers: (0..MOST_DRAWN).filter(is_wanted).take(self.numbers.len()).collect(), ..self }
    }

    /// What the dice of a case are seeded with.
    fn draw_of(&self, number: u64) -> u64 {
        self.world.wrapping_mul(CASES_IN_A_WORLD).wrapping_add(number % CASES_IN_A_WORLD)
            ^ ((number / CASES_IN_A_WORLD) << 48)
    }

    pub fn case(&self, number: u64, manuals: &dyn Manuals) -> Case {
        match self.given.get(number as usize) {
            Some(script) => Case { source: Source::File, earlier: Vec::new(), script: script.clone() },
            None => self.setting.case(self.seed, self.draw_of(number), manuals),
        }
    }

    /// All that it takes to draw the case again, unless it is the user's own.
    pub fn id(&self, number: u64) -> String {
        let own = if self.given.is_empty() { "" } else { "from-" };
        format!("{own}{}-{}-{number}", self.seed, self.world)
    }
}
