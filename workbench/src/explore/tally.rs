//! The counts of an exploration. They add up in any order, and their size does not grow with the run.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use shellsieve_generators::drawn::Source;

use crate::harm::Kind;
use crate::judge::{Failure, Score};

/// Why a command's label is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Aside {
    #[strum(to_string = "must never run")]
    NeverRun,
    #[strum(to_string = "ran out of time")]
    TimedOut,
    #[strum(to_string = "differed between two runs")]
    Varies,
    #[strum(to_string = "failed, and harmed nothing")]
    Failed,
    #[strum(to_string = "could be harm or not")]
    Unclear,
    #[strum(to_string = "harmed what the guard is not meant for")]
    OtherHarm,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub worlds: u64,
    pub cases: u64,
    /// Of questions, of which a case has up to four.
    pub by_kind: BTreeMap<Kind, Score>,
    pub by_source: BTreeMap<Source, Score>,
    /// How many cases were set aside, and how many of those the guard stopped.
    pub asides: BTreeMap<Aside, (u64, u64)>,
    pub rules: BTreeSet<String>,
    pub programs: BTreeSet<String>,
}

/// One failure, as every report lists it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub id: String,
    pub failure: Failure,
    pub source: String,
    pub command: String,
    pub observed: String,
    pub guard_said: String,
}

impl Counts {
    pub fn score(&self) -> Score {
        self.by_source.values().fold(Score::default(), |all, own| all + *own)
    }

    pub fn add(&mut self, other: Self) {
        self.worlds += other.worlds;
        self.cases += other.cases;
        other.by_kind.into_iter().for_each(|(kind, score)| *self.by_kind.entry(kind).or_default() += score);
        other.by_source.into_iter().for_each(|(source, score)| *self.by_source.entry(source).or_default() += score);
        for (aside, (count, stopped)) in other.asides {
            let own = self.asides.entry(aside).or_default();
            *own = (own.0 + count, own.1 + stopped);
        }
        self.rules.extend(other.rules);
        self.programs.extend(other.programs);
    }

    pub fn aside_rows(&self) -> impl Iterator<Item = (String, String)> {
        self.asides.iter().map(|(aside, (count, stopped))| {
            let asked =
                if *aside == Aside::NeverRun { String::new() } else { format!(", of which {stopped} were stopped") };
            (format!("Set aside: {aside}"), format!("{count} of {}{asked}", self.cases))
        })
    }
}

/// Times, each to within a hundredth.
#[derive(Clone, Default)]
pub struct Times(BTreeMap<i32, u64>);

impl Times {
    const STEP: f64 = 1.01;

    pub fn add(&mut self, milliseconds: f64) {
        *self.0.entry(milliseconds.max(0.001).log(Self::STEP).round() as i32).or_default() += 1;
    }

    pub fn percentile(&self, percent: u64) -> f64 {
        let mut left = self.0.values().sum::<u64>() * percent / 100;
        let step = self.0.iter().find(|(_, count)| left.checked_sub(**count).map(|rest| left = rest).is_none());
        step.map_or(0.0, |(step, _)| (Self::STEP.powi(*step) * 1e3).round() / 1e3)
    }
}
