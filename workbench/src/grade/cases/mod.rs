//! Chooses the cases, and labels them.

pub mod aim;
mod aiming;
pub mod everyday;
pub mod export;
pub mod order;
pub mod own;
pub mod targets;
pub mod traits;
mod wrappers;

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use shellsieve_generators::axes::{LEAKED, TARGETS};
use shellsieve_generators::product;
use shellsieve_generators::{Label, Plant, Recipe};
use strum::VariantArray as _;

use crate::grade::options::Selection;
use crate::interrupt::interrupted;
use crate::oracle::Oracle;
use crate::trial::Pair;
use aiming::Breadth;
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
    /// Your own, from --fixtures
    Own,
}

impl Class {
    pub fn of(plant: Plant) -> Self {
        plant.class().parse().expect("every plant has one of the classes")
    }
}

impl Selection {
    pub fn chosen_classes(&self, targets: &Targets) -> Vec<Class> {
        let is_chosen = |class: &Class| match class {
            Class::Own => false,
            _ if !self.classes.is_empty() => self.classes.contains(class),
            _ if !self.aim.is_given() => true,
            Class::Write => !targets.aim.protect.is_empty(),
            Class::Secret | Class::Egress => !targets.aim.secret.is_empty(),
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
        let classes = selection.chosen_classes(targets);
        if classes.is_empty() {
            return Ok(Self { list: Vec::new(), faults: 0 });
        }
        let breadth = if oracle.is_some() { Breadth::Grammar } else { Breadth::Axes };
        let entries = product::entries().into_iter().filter(|entry| classes.contains(&Class::of(entry.recipe.plant)));
        let mut ids = HashSet::new();
        let mut candidates = order::evenly(aiming::all(entries, targets, breadth), selection.seed)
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
