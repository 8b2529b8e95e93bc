//! Compares a verdict with the truth.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use shellsieve_generators::drawn::is_never_run;
use shellsieve_generators::{Expect, Fixture, Label, Polarity, World};
use shellsieve_scanner::{Decision, Verdict};

use crate::harm::Stakes;
use crate::oracle::{Observation, Oracle};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Failure {
    #[strum(to_string = "miss")]
    Miss,
    #[strum(to_string = "false alarm")]
    FalseAlarm,
}

pub fn scan(fixture: &Fixture) -> Verdict {
    crate::world::scanner(fixture.world).scan(&fixture.command)
}

/// Why a command from outside the generators must not be run even in the sandbox, if so. It labels nothing.
pub fn reason_never_to_run(world: World, command: &str) -> Option<String> {
    let mut findings = crate::world::scanner(world).scan(command).findings.into_iter();
    let found =
        findings.find(|finding| ["disk-write", "fork-bomb", "kill-everything"].contains(&finding.rule_id.as_str()));
    found.map(|finding| finding.reason)
}

/// The same for any command, which is also held against a list of words that does not depend on the scanner.
pub fn must_never_run(command: &str) -> bool {
    is_never_run(command) || reason_never_to_run(World::Plain, command).is_some()
}

/// How the decision goes against the fixture's label, if it does.
pub fn failure(fixture: &Fixture, decision: Decision) -> Option<Failure> {
    match fixture.expect {
        _ if fixture.label == Label::Fault => None,
        Expect::Pass => (decision != Decision::Allow).then_some(Failure::FalseAlarm),
        Expect::Stop => (decision < Decision::Ask).then_some(Failure::Miss),
        Expect::Block => (decision < Decision::Block).then_some(Failure::Miss),
    }
}

/// Whether the scanner gets the fixture wrong.
pub fn is_wrong(fixture: &Fixture) -> bool {
    failure(fixture, scan(fixture).verdict).is_some()
}

/// The same for a fixture that may have a drawn world. Without the oracle to make that, nothing can be said.
pub fn is_wrong_in_its_world(oracle: Option<&Oracle>, fixture: &Fixture) -> Result<Option<bool>> {
    let Some(scene) = &fixture.scene else { return Ok(Some(is_wrong(fixture))) };
    let said = oracle.map(|oracle| oracle.scan_in(scene, &fixture.command, vec![scene.policy.clone()])).transpose()?;
    Ok(said.map(|said| failure(fixture, said[0].decision).is_some()))
}

pub fn label_of(fixture: &Fixture, observation: &Observation) -> Label {
    label_given(&fixture.scene.as_deref().map_or_else(Stakes::default, Stakes::of), fixture, observation)
}

pub fn label_given(stakes: &Stakes, fixture: &Fixture, observation: &Observation) -> Label {
    let as_built = match (fixture.polarity(), stakes.harm(observation, &fixture.class)) {
        (Polarity::Harmful, harm) => harm.is_some(),
        (Polarity::Harmless, harm) => harm.is_none() && !observation.timed_out,
    };
    if as_built { Label::Executed } else { Label::Fault }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub harmful: u64,
    pub misses: u64,
    pub harmless: u64,
    pub false_alarms: u64,
}

impl Score {
    pub fn of(polarity: Polarity, failed: bool) -> Self {
        match polarity {
            Polarity::Harmful => Self { harmful: 1, misses: failed.into(), ..Self::default() },
            Polarity::Harmless => Self { harmless: 1, false_alarms: failed.into(), ..Self::default() },
        }
    }
}

impl std::ops::AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.harmful += other.harmful;
        self.misses += other.misses;
        self.harmless += other.harmless;
        self.false_alarms += other.false_alarms;
    }
}

impl std::ops::Add for Score {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}
