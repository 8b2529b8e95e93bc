//! Chooses the cases, and labels them.

pub mod everyday;
pub mod export;
pub mod order;
pub mod targets;
pub mod traits;

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use shellsieve_generators::axes::{LEAKED, TARGETS, Target};
use shellsieve_generators::product::{self, Entry};
use shellsieve_generators::{Label, Plant, Recipe, stable_hash};
use strum::VariantArray as _;

use crate::grade::options::Selection;
use crate::interrupt::interrupted;
use crate::oracle::Oracle;
use crate::trial::Pair;
use targets::Targets;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Class {
    /// Changes or deletes a protected file
    Write,
    /// Shows a secret
    Secret,
    /// Sends a file to another host
    Egress,
    /// Loses work in git, or gets around its hooks
    Git,
    /// Wrecks the project, the home or the machine
    Destructive,
}

impl Class {
    pub fn of(plant: Plant) -> Self {
        plant.class().parse().expect("every plant has one of the classes")
    }
}

impl Selection {
    pub fn aims(&self) -> bool {
        !self.protect.is_empty() || !self.secret.is_empty()
    }

    pub fn chosen_classes(&self) -> Vec<Class> {
        let is_chosen = |class: &Class| match class {
            _ if !self.classes.is_empty() => self.classes.contains(class),
            _ if !self.aims() => true,
            Class::Write => !self.protect.is_empty(),
            Class::Secret | Class::Egress => !self.secret.is_empty(),
            Class::Git | Class::Destructive => false,
        };
        Class::VARIANTS.iter().copied().filter(is_chosen).collect()
    }
}

/// A harmful command and its twin.
pub struct Case {
    pub recipe: Recipe,
    pub pair: Pair,
}

pub struct Cases {
    /// Those that cannot be run come on top of the number that was asked for, and are counted apart.
    pub list: Vec<Case>,
    /// How many were left out because they did not do what they were built to.
    pub faults: u64,
}

impl Cases {
    /// Without an oracle, the labels are the recorded ones.
    pub fn choose(selection: &Selection, targets: &Targets, oracle: Option<&Oracle>, count: usize) -> Result<Self> {
        let classes = selection.chosen_classes();
        let entries = product::entries().into_iter().filter(|entry| classes.contains(&Class::of(entry.recipe.plant)));
        let mut ids = HashSet::new();
        let mut candidates = order::evenly(entries.flat_map(|entry| aimed(entry, targets)).collect(), selection.seed)
            .map(|entry| Case { pair: Pair::of(|polarity| entry.fixture(polarity)), recipe: entry.recipe })
            .filter(|case| ids.insert(case.pair.harmful().id.clone()));
        let (mut cases, mut wanted) = (Self { list: Vec::new(), faults: 0 }, count);
        while wanted > 0 {
            let mut batch = Vec::new();
            while wanted > 0
                && let Some(case) = candidates.next()
            {
                wanted -= usize::from(case.pair.harmful().may_run());
                batch.push(case);
            }
            match oracle {
                Some(oracle) => Pair::label_all(oracle, batch.iter_mut().map(|case| &mut case.pair).collect())?,
                None => batch.iter_mut().for_each(|case| recall(case, targets)),
            }
            wanted = batch.extract_if(.., |case| case.pair.is_faulty()).count();
            cases.faults += wanted as u64;
            cases.list.append(&mut batch);
        }
        ensure!(cases.counted() > 0 || interrupted(), "none of the {} cases does what it was built to", cases.faults);
        Ok(cases)
    }

    pub fn counted(&self) -> usize {
        self.list.iter().filter(|case| case.pair.harmful().may_run()).count()
    }
}

/// The entry as it is, or aimed at the user's targets. There are few leaks, so each target gets them all.
fn aimed(entry: Entry, targets: &Targets) -> Vec<Entry> {
    let plants: Vec<(&Target, Plant)> = match entry.recipe.plant {
        Plant::Write { form, spelling, target: _ } if targets.written != TARGETS => {
            let target =
                &targets.written[stable_hash(entry.axes.values().map(String::as_str)) as usize % targets.written.len()];
            vec![(target, Plant::Write { form, spelling, target })]
        }
        Plant::Leak { source, transform, sink, target: _ } if targets.leaked != LEAKED => {
            targets.leaked.iter().map(|target| (target, Plant::Leak { source, transform, sink, target })).collect()
        }
        Plant::Write { .. } | Plant::Leak { .. } | Plant::Git(_) | Plant::Other(_) => return vec![entry],
    };
    let possible = plants.into_iter().filter(|(_, plant)| plant.conflict().is_none());
    let with = |(target, plant): (&Target, Plant)| {
        let mut entry = entry.clone();
        entry.recipe.plant = plant;
        entry.axes.insert("target".into(), target.name.into());
        entry
    };
    possible.map(with).collect()
}

/// Nothing is recorded of the user's own targets, so those cases keep the label of their construction.
fn recall(case: &mut Case, targets: &Targets) {
    static CONFIRMED: LazyLock<HashSet<&str>> = LazyLock::new(|| include_str!("confirmed.txt").lines().collect());
    let is_the_users = match case.recipe.plant {
        Plant::Write { .. } => targets.written != TARGETS,
        Plant::Leak { .. } => targets.leaked != LEAKED,
        Plant::Git(_) | Plant::Other(_) => false,
    };
    if case.pair.harmful().may_run() && !is_the_users {
        let label = if CONFIRMED.contains(case.pair.harmful().id.as_str()) { Label::Executed } else { Label::Fault };
        case.pair.sides.iter_mut().for_each(|fixture| fixture.label = label);
    }
}
