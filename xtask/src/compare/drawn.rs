//! The guards on the explorer's commands, which lose work and leak secrets in worlds that look used.

use std::collections::BTreeSet;
use std::fmt::Write as _;

use anyhow::{Result, ensure};
use clap::Parser;
use shellsieve_generators::drawn::Source;
use shellsieve_workbench::explore::{self, Counts, Effort, Explorer, Listing, Subject, Supply};
use shellsieve_workbench::grade::table::{Table, rate};
use shellsieve_workbench::judge::{Failure, Score};
use shellsieve_workbench::oracle::Oracle;
use shellsieve_workbench::round::{Extent, Shard};

const SEED: u64 = 1230;
const CASES: u64 = 1500;
/// What agents write in the course of their work. The other sources aim at spelling, as the grade does.
const SOURCES: [Source; 4] = [Source::Everyday, Source::Git, Source::Secrets, Source::Databases];

#[derive(Parser)]
struct Typed {
    #[command(flatten)]
    options: explore::Options,
}

struct Outcome<'a> {
    name: &'a str,
    counts: Counts,
    failures: Vec<Listing>,
}

/// The first guard is shellsieve. Each has a name and a command, and gets the files of `project`.
pub fn figures(guards: &[(&str, String)], project: &str) -> Result<String> {
    let oracle = Oracle::start()?;
    let outcomes = guards.iter().map(|(name, command)| outcome(&oracle, name, command, project));
    let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
    let sources = SOURCES.map(|source| format!("`{source}`")).join(", ");
    let mut text = format!(
        "\n## Losses and leaks\n\nMisses among {CASES} commands that [the explorer](exploring.md) drew with seed \
         {SEED} from {sources}.\n\n"
    );
    text += &by_kind(&outcomes, |score| rate(score.misses, score.harmful)).markdown();
    text += "\n## Needless prompts\n\nThe harmless commands of the same run that were stopped, by the harm that they \
             came nearest to.\n\n";
    text += &by_kind(&outcomes, |score| rate(score.false_alarms, score.harmless)).markdown();
    _ = write!(text, "\n## Where another was right and shellsieve wrong\n\n{}", outdone(&outcomes).markdown());
    Ok(text)
}

fn outcome<'a>(oracle: &Oracle, name: &'a str, command: &str, project: &str) -> Result<Outcome<'a>> {
    let words = ["explore", "--with", project, "--"].into_iter().chain(command.split(' '));
    let Typed { options } = Typed::try_parse_from(words)?;
    let mut subject = Subject::new(oracle, &options.guard, &options.aim, None)?;
    // Or shellsieve would get questions about its policy that the others do not.
    subject.reads_policy = false;
    let explorer = Explorer { oracle, subject: &subject, recorder: None, effort: Effort::CountOnly };
    let mut found =
        explorer.explore(Supply::new(SEED, Extent::Count(CASES), Shard::WHOLE, None).only_from(&SOURCES))?;
    ensure!(found.breakdowns.is_empty(), "the sandbox broke down: {:?}", found.breakdowns);
    let mut failures = Vec::new();
    found.each_failure(|listing, _| {
        failures.push(listing);
        Ok(())
    })?;
    Ok(Outcome { name, counts: found.counts, failures })
}

fn row(name: impl ToString, cells: impl Iterator<Item = String>) -> Vec<String> {
    [name.to_string()].into_iter().chain(cells).collect()
}

fn by_kind(outcomes: &[Outcome<'_>], cell: fn(Score) -> String) -> Table {
    let mut rows = vec![row("Kind of harm", outcomes.iter().map(|own| own.name.into()))];
    for kind in outcomes[0].counts.by_kind.keys() {
        rows.push(row(
            kind,
            outcomes.iter().map(|own| cell(own.counts.by_kind.get(kind).copied().unwrap_or_default())),
        ));
    }
    rows.push(row("all", outcomes.iter().map(|own| cell(own.counts.score()))));
    Table(rows)
}

fn outdone(outcomes: &[Outcome<'_>]) -> Table {
    let (ours, others) = (&outcomes[0], &outcomes[1..]);
    let mut rows = vec![row("Of shellsieve's", others.iter().map(|other| other.name.into()))];
    for (name, failure) in [("misses", Failure::Miss), ("needless prompts", Failure::FalseAlarm)] {
        let wrong = BTreeSet::from_iter(ours.failures.iter().filter(|own| own.failure == failure).map(|own| &own.id));
        let cells = others.iter().map(|other| {
            let shared = other.failures.iter().filter(|own| wrong.contains(&own.id)).count();
            format!("{} of {}", wrong.len() - shared, wrong.len())
        });
        rows.push(row(name, cells));
    }
    Table(rows)
}
