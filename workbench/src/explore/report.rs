//! An exploration in the files of a grade.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context as _, Result};
use serde::Serialize;

use super::exploration::Exploration;
use super::subject::Subject;
use super::tally::{Listing, Times};
use super::{FINDINGS, Options, replay_command};
use crate::files;
use crate::grade::asking::room::Isolation;
use crate::grade::{self, Exchange, Explored, Failed, Grade, Labels, Rates, Report};
use crate::interrupt::interrupted;
use crate::judge::Score;
use crate::round::Reach;

/// A page lists this many failures, and `report.json` all.
const MOST_ON_THE_PAGE: usize = 2000;

fn rates(score: Score, times: &Times) -> Rates {
    Rates::new(score, [50, 95].map(|percent| times.percentile(percent)))
}

fn named<K: ToString>(scores: &BTreeMap<K, Score>) -> BTreeMap<String, Score> {
    scores.iter().map(|(name, score)| (name.to_string(), *score)).collect()
}

pub fn publish(options: &Options, seed: u64, subject: &Subject, mut found: Exploration) -> Result<Report> {
    let sentences: Vec<String> = found.causes.known.iter().map(|cause| cause.reduced.cause.clone()).collect();
    let failed = |Listing { id, failure, command, guard_said, .. }, cause: Option<usize>| Failed {
        id,
        failure,
        exchange: Exchange { command, guard_said },
        cause: cause.map(|at| sentences[at].clone()),
        known: false,
    };
    let mut report = without_lists(options, seed, subject, &mut found);
    write_json(&options.out.join(grade::REPORT), &report, |key, list| match key {
        "failures" => found.each_failure(|listing, cause| list.push(&failed(listing, cause))),
        _ => found.ids.read()?.try_for_each(|id| list.push(&id?)),
    })?;
    files::write(&options.out.join(FINDINGS), &files::to_lines(found.causes.known.iter().map(|cause| &cause.reduced)))?;

    // In the JUnit XML each cause is a test.
    let of_a_cause = |cause: &grade::Cause| Failed {
        id: cause.example.id.clone(),
        failure: cause.failure,
        exchange: Exchange { command: cause.example.command.clone(), guard_said: cause.guard_said.clone() },
        cause: Some(cause.cause.clone()),
        known: false,
    };
    report.guards[0].failures = report.guards[0].causes.iter().map(of_a_cause).collect();
    let examples: Vec<_> = report.guards[0].causes.iter().map(|cause| &cause.example).collect();
    files::write(&options.out.join("junit.xml"), &grade::report::junit::xml(&report, &examples))?;

    let listed = &mut report.guards[0].failures;
    listed.clear();
    found.each_failure(|listing, cause| {
        listed.extend((listed.len() < MOST_ON_THE_PAGE).then(|| failed(listing, cause)));
        Ok(())
    })?;
    grade::publish_pages(&options.out, &report).map(|()| report)
}

fn without_lists(options: &Options, seed: u64, subject: &Subject, found: &mut Exploration) -> Report {
    let (counts, findings) = (&found.counts, options.out.join(FINDINGS));
    let same_options = [options.aim.words(), options.guard.words(&options.guard.command)].concat();
    let mut causes: Vec<grade::Cause> = Vec::from_iter(found.causes.known.iter().map(|cause| grade::Cause {
        cause: cause.reduced.cause.clone(),
        failure: cause.failure,
        count: cause.count as usize,
        example: cause.reduced.fixture.clone(),
        observed: Some(cause.reduced.observed.clone()),
        guard_said: cause.guard_said.clone(),
        replay: Some(replay_command(&cause.reduced.fixture.id, Some(&findings), &same_options)),
        members: Vec::new(),
    }));
    causes.sort_by_key(|cause| (cause.failure, std::cmp::Reverse(cause.count)));
    let guard = Grade {
        name: subject.name.clone(),
        command: subject.typed.clone(),
        rates: rates(counts.score(), &found.times),
        warnings: Vec::new(),
        by_class: found.by_class.iter().map(|(class, (score, times))| (*class, rates(*score, times))).collect(),
        constructed: Score::default(),
        constructed_failures: Vec::new(),
        rewrites: 0,
        troubles: std::mem::take(&mut found.troubles),
        everyday: None,
        baseline: None,
        causes,
        failures: Vec::new(),
        by_axis: [("harm".into(), named(&counts.by_kind)), ("source".into(), named(&counts.by_source))].into(),
        heat: BTreeMap::new(),
    };
    let mut notes = subject.notes();
    notes.append(&mut found.breakdowns);
    notes.extend(interrupted().then(|| "Interrupted: these figures are partial.".into()));
    let share_of_running = found.running.as_secs_f64() / (found.running + found.reducing).as_secs_f64().max(1e-9);
    Report {
        schema: grade::SCHEMA,
        rates: guard.rates,
        complete: !interrupted(),
        labels: Labels::Executed,
        isolation: Isolation::Sandbox,
        notes,
        version: env!("CARGO_PKG_VERSION").into(),
        agent: options.guard.agent,
        seed,
        classes: guard.by_class.keys().copied().collect(),
        protect: options.aim.protect.clone(),
        secret: options.aim.secret.clone(),
        generator_faults: 0,
        explored: Some(Explored {
            seconds: found.took.as_secs_f64().round(),
            cases_per_second: (counts.cases as f64 / (found.took.as_secs_f64() * share_of_running).max(1e-9)).round(),
            coverage: if subject.is_the_scanner() {
                Reach::of(&counts.rules, &counts.programs)
            } else {
                BTreeMap::new()
            },
            counts: counts.clone(),
        }),
        guards: vec![guard],
        ids: Vec::new(),
    }
}

/// A JSON array that is written an element at a time.
struct List<'w> {
    output: &'w mut dyn Write,
    is_empty: bool,
}

impl List<'_> {
    fn push(&mut self, element: &impl Serialize) -> Result<()> {
        self.output.write_all(if std::mem::take(&mut self.is_empty) { b"\n" } else { b",\n" })?;
        Ok(serde_json::to_writer(&mut self.output, element)?)
    }
}

/// Writes the report with what `fill` gives for its two lists, which can be too long to hold. Inside a string a quote
/// is escaped, so only a key can look like one.
fn write_json(path: &Path, report: &Report, mut fill: impl FnMut(&str, &mut List<'_>) -> Result<()>) -> Result<()> {
    let (text, partial) = (serde_json::to_string_pretty(report)? + "\n", path.with_extension("partial"));
    let mut write = || -> Result<()> {
        let (mut output, mut rest) = (BufWriter::new(std::fs::File::create(&partial)?), text.as_str());
        for key in ["failures", "ids"] {
            let opening = format!(" \"{key}\": [");
            let (before, after) = rest.split_once(&opening).expect("a report has the list");
            write!(output, "{before}{opening}")?;
            fill(key, &mut List { output: &mut output, is_empty: true })?;
            rest = after;
        }
        output.write_all(rest.as_bytes()).and_then(|()| output.flush())?;
        Ok(std::fs::rename(&partial, path)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
