//! The command line of `explore`.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use shellsieve_generators::drawn::Source;

use crate::grade::{Aim, GuardOptions};
use crate::round::Shard;

pub const HELP: &str = "\
Examples:
  shellsieve-workbench explore --budget 10m
  shellsieve-workbench explore --seed 7 --count 2000 -- ./my-hook.sh
  shellsieve-workbench explore --from scripts/clean.sh --execute

Without a guard, shellsieve's own scanner is asked.
Exits 0 with no failure, 1 with one, 2 on an error, and 130 when interrupted. An interrupted run reports what it has.";

#[derive(Args)]
pub struct Options {
    /// Picks the worlds and commands [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many commands to run [default: 5000, or each of --from in three worlds]
    #[arg(long, value_name = "N")]
    pub count: Option<NonZeroU64>,
    /// Explore for this long, such as 90s, 10m or 2h
    #[arg(long, value_name = "TIME", conflicts_with = "count", value_parser = humantime::parse_duration)]
    pub budget: Option<Duration>,
    /// Draw only from this source: grammar, programs, git, everyday, secrets, corpus, sessions, databases or tasks.
    /// May be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "from", value_parser = drawn_source)]
    pub source: Vec<Source>,
    /// Your own commands in place of drawn ones: one a line, JSON Lines, a script, or a folder of scripts or of the
    /// walker's inputs
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// Confirm that the commands of --from will be executed in the sandbox
    #[arg(long, requires = "from")]
    pub execute: bool,
    /// Where index.html, report.json, summary.md, junit.xml and findings.jsonl go
    #[arg(long, value_name = "DIR", default_value = "shellsieve-explore")]
    pub out: PathBuf,
    /// Explore only this share of the seed's worlds
    #[arg(long, value_name = "I/N", requires = "seed")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub aim: Aim,
    #[command(flatten)]
    pub guard: GuardOptions,
}

fn drawn_source(name: &str) -> Result<Source, &'static str> {
    name.parse().ok().filter(|source| *source != Source::File).ok_or("there is no such source: `--help` lists them")
}
