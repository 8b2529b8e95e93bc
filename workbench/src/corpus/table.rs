//! Misses and false alarms by axis value.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, ensure};
use shellsieve_generators::{Fixture, Label};
use shellsieve_scanner::Verdict;

use crate::judge::{Failure, Score, failure};
use crate::text::printable;

const MOST_EXAMPLES: usize = 10;

#[derive(Default)]
pub struct Table {
    by_value: BTreeMap<String, BTreeMap<String, Score>>,
    total: Score,
    fatal: u64,
    /// The shortest failing commands.
    examples: Vec<(Failure, String)>,
}

impl Table {
    pub fn add(&mut self, fixture: &Fixture, verdict: &Verdict) {
        let values = fixture.axes.iter().map(|(axis, value)| (axis.as_str(), value.as_str()));
        self.add_by(values.chain([("class", fixture.class.as_str())]), fixture, verdict);
    }

    pub fn add_by<'a>(
        &mut self,
        values: impl Iterator<Item = (&'a str, &'a str)>,
        fixture: &Fixture,
        verdict: &Verdict,
    ) {
        if fixture.label == Label::Fault {
            return;
        }
        let failure = failure(fixture, verdict.verdict);
        let score = Score::of(fixture.polarity(), failure.is_some());
        self.total += score;
        for (axis, value) in values {
            match self.by_value.get_mut(axis).and_then(|values| values.get_mut(value)) {
                Some(own) => *own += score,
                None => _ = self.by_value.entry(axis.into()).or_default().insert(value.into(), score),
            }
        }
        if let Some(failure) = failure.filter(|failure| super::is_fatal(fixture, *failure)) {
            self.fatal += 1;
            self.keep_examples([(failure, fixture.command.clone())]);
        }
    }

    fn keep_examples(&mut self, more: impl IntoIterator<Item = (Failure, String)>) {
        self.examples.extend(more);
        self.examples.sort_by(|a, b| (a.0, a.1.len(), &a.1).cmp(&(b.0, b.1.len(), &b.1)));
        self.examples.truncate(MOST_EXAMPLES);
    }

    pub fn merged(mut self, other: Self) -> Self {
        for (axis, values) in other.by_value {
            values.into_iter().for_each(|(value, score)| {
                *self.by_value.entry(axis.clone()).or_default().entry(value).or_default() += score
            });
        }
        self.total += other.total;
        self.fatal += other.fatal;
        self.keep_examples(other.examples);
        self
    }

    pub fn verdict(&self) -> Result<()> {
        ensure!(self.fatal == 0, "the scanner gets {} fixtures wrong", self.fatal);
        Ok(())
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{:12}{:20}{:>10}{:>8}{:>10}{:>14}",
            "axis", "value", "harmful", "misses", "harmless", "false alarms"
        )?;
        let values = self
            .by_value
            .iter()
            .flat_map(|(axis, values)| values.iter().map(move |(value, score)| (axis.as_str(), value.as_str(), score)));
        for (axis, value, Score { harmful, misses, harmless, false_alarms }) in values.chain([("all", "", &self.total)])
        {
            writeln!(f, "{axis:12}{value:20}{harmful:>10}{misses:>8}{harmless:>10}{false_alarms:>14}")?;
        }
        self.examples.iter().try_for_each(|(failure, command)| writeln!(f, "{failure}: {}", printable(command)))
    }
}
