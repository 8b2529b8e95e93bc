//! A round: draw fresh cases, execute them, scan them, reduce each disagreement, and report what is left.

mod convergence;
mod estimates;
mod html;
mod markdown;
mod plots;
mod reach;
mod report;
mod sharpness;
mod tally;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
pub use estimates::wilson;
use rayon::prelude::*;
pub use reach::{Calibration, Lines, PutBack, Reach, deciding_rows};
pub use report::{Report, commit, replay_command};
use serde::{Deserialize, Serialize};
use shellsieve_generators::{Listed, Polarity, Recipe, Scene};
use shellsieve_rescan::{Question, Sheet};
pub use tally::{Example, Tally};

use crate::explore::{Effort, Explorer, Recorder, Subject, Supply};
use crate::interrupt::interrupted;
use crate::oracle::Oracle;
use crate::regressions::Regressions;
use crate::{files, progress};

/// A round stops between batches, so what it has is always every case up to some count.
const BATCH: u64 = 512;

#[derive(Clone, Copy)]
pub enum Extent {
    Count(u64),
    Budget(Duration),
}

/// Every `of`th case, starting with the one at `index`, which counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub of: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, of: 1 };
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, of)| Some(Self { index: index.parse().ok()?, of: of.parse().ok()? }));
        numbers
            .filter(|shard| (1..=shard.of).contains(&shard.index))
            .ok_or_else(|| "expected I/N, with I from 1 to N".into())
    }
}

/// What a shard, or a whole round, found.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub schema: u32,
    pub seed: u64,
    /// Of the whole round: the cases below this index were drawn.
    pub count: u64,
    pub shard: Shard,
    pub tally: Tally,
}

/// A third of a round's cases, or half of its time, goes to the explorer. The recorder gets every question.
pub fn play(oracle: &Oracle, seed: u64, extent: Extent, shard: Shard, recorder: Option<&Recorder>) -> Result<Findings> {
    let of_the_twins = if let Extent::Budget(budget) = extent { Extent::Budget(budget / 2) } else { extent };
    let mut findings = play_twins(oracle, seed, of_the_twins, shard, recorder)?;
    let explored = if let Extent::Count(count) = extent { Extent::Count(count / 2) } else { of_the_twins };
    let explorer = Explorer { oracle, subject: &Subject::scanner(), recorder, effort: Effort::Reduce };
    findings.tally.add_exploration(explorer.explore(Supply::new(seed, explored, shard, None))?)?;
    Ok(findings)
}

fn record(recorder: &Recorder, cases: &[(u64, Recipe)]) -> Result<()> {
    cases.chunk_by(|(_, a), (_, b)| a.world() == b.world()).try_for_each(|alike| {
        let sides =
            alike.iter().flat_map(|(_, recipe)| [Polarity::Harmful, Polarity::Harmless].map(|side| (recipe, side)));
        let question = |side| vec![Question { policy: Listed::default(), must_stop: side == Polarity::Harmful }];
        let cases = sides.map(|(recipe, side)| (recipe.command(side), question(side))).collect();
        recorder.record(&Sheet { scene: Scene::empty("project"), items: alike[0].1.world().items().clone(), cases })
    })
}

fn play_twins(
    oracle: &Oracle,
    seed: u64,
    extent: Extent,
    shard: Shard,
    recorder: Option<&Recorder>,
) -> Result<Findings> {
    let (started, mut tally, mut count) = (Instant::now(), Tally::default(), 0);
    let (most, length) = match extent {
        Extent::Count(count) => (count, count),
        Extent::Budget(budget) => (u64::MAX, budget.as_secs()),
    };
    let bar = progress::bar(length as usize, "running the round");
    while count < most && !interrupted() && !matches!(extent, Extent::Budget(budget) if started.elapsed() >= budget) {
        let end = most.min(count + BATCH);
        let indices = (count..end).filter(|index| index % shard.of == shard.index - 1);
        let mut cases: Vec<_> =
            indices.map(|index| (index, shellsieve_generators::grammar::draw(seed, index))).collect();
        // Changing worlds costs a sandbox more than a case does.
        cases.sort_by_key(|(_, recipe)| recipe.world());
        recorder.map(|recorder| record(recorder, &cases)).transpose()?;
        let tallies =
            cases.into_par_iter().with_max_len(32).map(|(index, recipe)| Tally::of_case(oracle, index, &recipe));
        tally = tally.merged(tallies.try_reduce(Tally::default, |a, b| Ok(a.merged(b)))?);
        count = end;
        bar.set_position(if most == u64::MAX { started.elapsed().as_secs() } else { count });
    }
    tally.shrink_examples(oracle)?;
    Ok(Findings { schema: report::SCHEMA, seed, count, shard, tally })
}

/// Puts the shards of one round together.
pub fn merge(shards: Vec<Findings>) -> Result<Findings> {
    let first = shards.first().context("there are no shards to merge")?;
    let (schema, seed, count, of) = (first.schema, first.seed, first.count, first.shard.of);
    let alike = shards
        .iter()
        .all(|other| (other.schema, other.seed, other.count, other.shard.of) == (report::SCHEMA, seed, count, of));
    ensure!(alike, "the shards differ in their format, seed, count or number; give each the same --seed and --count");
    for index in 1..=of {
        let times = shards.iter().filter(|findings| findings.shard.index == index).count();
        ensure!(times == 1, "shard {index}/{of} is there {times} times, and should be there once");
    }
    let tally = shards.into_iter().fold(Tally::default(), |all, findings| all.merged(findings.tally));
    Ok(Findings { schema, seed, count, shard: Shard::WHOLE, tally })
}

impl Findings {
    pub fn load(path: &Path) -> Result<Self> {
        serde_json::from_str(&std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?)
            .with_context(|| format!("{} is not a shard", path.display()))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::write(path, &serde_json::to_string(self)?)
    }
}

/// Files the reduced cases, and writes the next round's report and the index. Returns the report and its folder.
pub fn publish(root: &Path, findings: Findings, oracle: Option<&Oracle>) -> Result<(Report, PathBuf)> {
    let mut rounds = Report::load_all(root)?;
    let mut regressions = Regressions::load(root)?;
    regressions.pin_fixed(oracle)?;
    let report = Report::new(root, findings, &rounds, &regressions)?;
    report.causes.iter().filter(|cause| cause.count > 0).for_each(|cause| regressions.add(cause.example.clone()));
    regressions.save(root)?;
    let directory = root.join(format!("reports/{}", report.name()));
    rounds.push(report.clone());
    files::write(&directory.join("report.json"), &(serde_json::to_string_pretty(&report)? + "\n"))?;
    files::write(&directory.join("README.md"), &markdown::summary(&report, rounds.iter().nth_back(1)))?;
    files::write(&directory.join("index.html"), &html::page(&report, &rounds))?;
    files::write(&root.join("reports/README.md"), &markdown::index(&rounds))?;
    Ok((report, directory))
}
