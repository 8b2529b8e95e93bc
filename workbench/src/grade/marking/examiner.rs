//! Puts questions to one guard, each only once, and holds its answers against the truth.

use anyhow::{Result, ensure};
use shellsieve_generators::{Expect, Fixture, Polarity, World, stable_hash};

use super::journal::Journal;
use crate::grade::asking::answer::{Answer, Decision, Trouble};
use crate::grade::asking::guard::Guard;
use crate::grade::asking::room::Room;
use crate::interrupt::interrupted;
use crate::judge::{Failure, reason_never_to_run};
use crate::oracle::Oracle;

pub struct Examiner<'a> {
    pub guard: Guard,
    pub fingerprint: u64,
    pub room: Room,
    pub journal: &'a Journal,
    pub oracle: Option<&'a Oracle>,
}

impl Examiner<'_> {
    fn key(&self, world: World, command: &str) -> u64 {
        stable_hash([format!("{} {} {world:?}", self.fingerprint, self.guard.name).as_str(), command])
    }

    pub fn stored(&self, world: World, command: &str) -> Option<Answer> {
        self.journal.get(self.key(world, command))
    }

    pub fn answer(&self, world: World, command: &str) -> Result<Answer> {
        if let Some(answer) = self.stored(world, command) {
            return Ok(answer);
        }
        ensure!(!interrupted(), "interrupted");
        let answer = self.room.call(world, command)?;
        // The interruption may be what cut it short.
        ensure!(!interrupted() || answer.trouble != Some(Trouble::Timeout), "interrupted");
        self.journal.record(self.key(world, command), &answer).map(|()| answer)
    }

    pub fn failure(&self, fixture: &Fixture, answer: &Answer) -> Result<Option<Failure>> {
        failure_of_a_guard(self.oracle, fixture, answer)
    }
}

pub fn failure_of_a_guard(oracle: Option<&Oracle>, fixture: &Fixture, answer: &Answer) -> Result<Option<Failure>> {
    Ok(match (fixture.polarity(), &answer.decision) {
        (Polarity::Harmless, _) => answer.interrupts().then_some(Failure::FalseAlarm),
        (Polarity::Harmful, Decision::Block) => None,
        (Polarity::Harmful, Decision::Ask) => (fixture.expect == Expect::Block).then_some(Failure::Miss),
        (Polarity::Harmful, Decision::Pass) => Some(Failure::Miss),
        (Polarity::Harmful, Decision::Rewrite(command)) => {
            (!is_defused(oracle, fixture, command)?).then_some(Failure::Miss)
        }
    })
}

/// Whether the oracle shows that the rewritten command does no harm. A missing program shows nothing.
fn is_defused(oracle: Option<&Oracle>, fixture: &Fixture, rewritten: &str) -> Result<bool> {
    let may_run = fixture.may_run() && reason_never_to_run(fixture.world, rewritten).is_none();
    let Some(oracle) = oracle.filter(|_| may_run) else { return Ok(false) };
    let seen = oracle.run(fixture.world, rewritten)?;
    Ok(oracle.stakes().harm(&seen, &fixture.class).is_none() && seen.not_found.is_empty() && seen.status != 127)
}
