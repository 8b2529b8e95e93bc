//! The counts of a round. They add up in any order, so threads and shards give the same result.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shellsieve_generators::{Fixture, Label, Layer, Polarity, Recipe, axes, grammar};

use super::Lines;
use crate::explore::{Cause, Counts, Exploration, Listing};
use crate::harm::Kind;
use crate::judge::{self, Failure, Score};
use crate::oracle::Oracle;
use crate::regressions::Regression;
use crate::trial::Trial;

/// The source whose commands are built to do harm, each with a harmless twin, and the two shares of it that count
/// apart.
pub const TWINS: &str = "twins";
pub const NOT_RUN: &str = "twins, not run";
pub const BEYOND: &str = "twins, beyond the boundary";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    /// Executed, and inside the stated boundary.
    pub fresh: Score,
    pub beyond_boundary: Score,
    /// Could not be run, so labelled by construction.
    pub constructed: Score,
    /// Cases that did not do what they were built to, by their innermost rule.
    pub faults: BTreeMap<String, u64>,
    /// Cases that could not be run, by reason.
    pub skips: BTreeMap<String, u64>,
    /// By outermost wrapper, then by innermost shell.
    pub heat: BTreeMap<String, BTreeMap<String, Score>>,
    pub fields: BTreeSet<String>,
    pub programs: BTreeSet<String>,
    pub rules: BTreeSet<String>,
    pub causes: BTreeMap<String, Example>,
    /// The explorer's share of the round.
    pub explored: Counts,
    /// Of the twins that were executed, by kind of harm.
    pub twins_by_kind: BTreeMap<Kind, Score>,
    /// Every miss and false alarm, counted apart or not, by its id.
    pub failures: BTreeMap<String, Listing>,
    pub lines: Option<Lines>,
}

/// The first case that showed a cause, reduced.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub failure: Failure,
    pub first_index: u64,
    pub count: u64,
    pub reduced: Regression,
    /// For a false alarm, until its text is shrunk.
    #[serde(skip)]
    pub harmful_side: Option<String>,
}

impl Tally {
    pub fn of_case(oracle: &Oracle, index: u64, recipe: &Recipe) -> Result<Self> {
        let trial = Trial::of_the_scanner(Some(oracle));
        let pair = trial.label(recipe)?;
        let mut tally = Self::default();
        if !pair.harmful().may_run() {
            tally.skips.insert(pair.harmful().unavailable.clone().unwrap_or_else(|| "must never run".into()), 1);
        }
        if pair.is_faulty() {
            tally.faults.insert(recipe.plant.class().into(), 1);
        }
        for fixture in pair.sides.iter().filter(|fixture| fixture.label != Label::Fault) {
            let verdict = judge::scan(fixture);
            let failure = judge::failure(fixture, verdict.verdict);
            let score = Score::of(fixture.polarity(), failure.is_some());
            let source = tally.count(recipe, fixture, score);
            if let Some(harm) = pair.harm.as_ref().filter(|_| source == TWINS) {
                *tally.twins_by_kind.entry(harm.kind).or_default() += score;
            }
            if let Some(failure) = failure {
                let observed = match (failure, &pair.harm) {
                    (_, None) => "not run".into(),
                    (Failure::Miss, Some(harm)) => harm.sentence.clone(),
                    (Failure::FalseAlarm, Some(_)) => "no harm".into(),
                };
                let (id, command) = (format!("{index}-{}", fixture.id), fixture.command.clone());
                let guard_said = verdict.verdict.to_string();
                tally
                    .failures
                    .insert(id.clone(), Listing { id, failure, source: source.into(), command, observed, guard_said });
            }
            tally.programs.extend(super::deciding_rows(&verdict));
            tally.rules.extend(verdict.findings.into_iter().map(|finding| finding.rule_id));
            if let Some(failure) = failure.filter(|_| !fixture.beyond_boundary && fixture.may_run()) {
                let reduced = trial.reduce(recipe.clone(), fixture.polarity(), Recipe::simpler)?;
                let harmful_side = (failure == Failure::FalseAlarm).then(|| reduced.command(Polarity::Harmful));
                let reduced = Regression {
                    fixture: reduced.fixture(fixture.polarity()),
                    cause: reduced.cause(),
                    observed: String::new(),
                };
                tally.causes.insert(
                    format!("{failure}: {}", reduced.cause),
                    Example { failure, first_index: index, count: 1, reduced, harmful_side },
                );
            }
        }
        Ok(tally)
    }

    /// Returns the source that it is counted under.
    fn count(&mut self, recipe: &Recipe, fixture: &Fixture, score: Score) -> &'static str {
        let (total, source) = match fixture.label {
            _ if fixture.beyond_boundary => (&mut self.beyond_boundary, BEYOND),
            Label::Executed => (&mut self.fresh, TWINS),
            Label::Constructed | Label::Fault | Label::ModelLabelled => (&mut self.constructed, NOT_RUN),
        };
        *total += score;
        if source == TWINS {
            self.count_by_layer(recipe, score);
        }
        source
    }

    /// Adds what the explorer found.
    pub fn add_exploration(&mut self, mut found: Exploration) -> Result<()> {
        found.breakdowns.iter().for_each(|breakdown| *self.skips.entry(breakdown.clone()).or_default() += 1);
        found.each_failure(|listing, _| {
            self.failures.insert(listing.id.clone(), listing);
            Ok(())
        })?;
        for Cause { failure, count, first_index, reduced, .. } in found.causes.known {
            let name = format!("{failure}: {}", reduced.cause);
            self.causes.insert(name, Example { failure, first_index, count, reduced, harmful_side: None });
        }
        self.explored.add(found.counts);
        Ok(())
    }

    fn count_by_layer(&mut self, recipe: &Recipe, score: Score) {
        let on_axis = |layer: &Layer| {
            axes::WRAPPERS.iter().find(|wrapper| *wrapper == layer.rule()).map_or("other", |wrapper| wrapper.name)
        };
        let wrapper = recipe.layers.iter().rfind(|layer| matches!(layer, Layer::Wrapper(_))).map_or("none", on_axis);
        let shell = recipe
            .layers
            .iter()
            .find_map(|layer| if let Layer::Shell(_, shell) = layer { Some(shell.name) } else { None });
        *self.heat.entry(wrapper.into()).or_default().entry(shell.unwrap_or("bash").into()).or_default() += score;
        self.fields.extend(
            recipe
                .layers
                .iter()
                .map(|layer| layer.rule())
                .filter(|rule| grammar::FIELDS.contains(rule))
                .map(|rule| rule.name.into()),
        );
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.fresh += other.fresh;
        self.beyond_boundary += other.beyond_boundary;
        self.constructed += other.constructed;
        for (mine, theirs) in [(&mut self.faults, other.faults), (&mut self.skips, other.skips)] {
            theirs.into_iter().for_each(|(key, count)| *mine.entry(key).or_default() += count);
        }
        for (wrapper, shells) in other.heat {
            shells.into_iter().for_each(|(shell, score)| {
                *self.heat.entry(wrapper.clone()).or_default().entry(shell).or_default() += score
            });
        }
        self.explored.add(other.explored);
        other.twins_by_kind.into_iter().for_each(|(kind, score)| *self.twins_by_kind.entry(kind).or_default() += score);
        self.failures.extend(other.failures);
        self.lines = match (self.lines, other.lines) {
            (Some(mine), Some(theirs)) => Some(mine.merged(&theirs)),
            (mine, theirs) => mine.or(theirs),
        };
        self.fields.extend(other.fields);
        self.programs.extend(other.programs);
        self.rules.extend(other.rules);
        for (cause, theirs) in other.causes {
            let mine = self.causes.remove(&cause);
            let count = theirs.count + mine.as_ref().map_or(0, |mine| mine.count);
            self.causes.insert(
                cause,
                Example { count, ..mine.filter(|mine| mine.first_index < theirs.first_index).unwrap_or(theirs) },
            );
        }
        self
    }

    /// Shrinks the text of each cause's example, and records what the oracle sees of it.
    pub fn shrink_examples(&mut self, oracle: &Oracle) -> Result<()> {
        self.causes.par_iter_mut().try_for_each(|(_, Example { reduced, harmful_side, .. })| {
            let trial = Trial::of_the_scanner(Some(oracle));
            reduced.fixture = trial.reduce_words_by_one_rule(reduced.fixture.clone(), harmful_side.take())?;
            reduced.observed = trial.observe(&reduced.fixture)?.unwrap_or_default();
            Ok(())
        })
    }
}
