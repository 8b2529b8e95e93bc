//! Whole-process benchmarks. Each is a ratio of runs that take turns, so that it holds on other machines too.

mod batch;
mod cores;
mod everyday;
mod growth;
mod hook;
mod inputs;
mod limits;
mod loss;
mod product;
mod quartiles;
mod sandbox;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use clap::ValueEnum as _;

use crate::scratch::{self, Scratch};

#[derive(clap::Args)]
pub struct Options {
    /// How many times to run the hook in each way
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Time this binary [default: a fresh release build]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// The commands for the hook and for `check --jsonl` [default: the project's own everyday commands]
    #[arg(long, value_name = "FILE")]
    commands: Option<PathBuf>,
    /// Time only these
    #[arg(long, value_delimiter = ',')]
    only: Vec<Table>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Table {
    Hook,
    Everyday,
    Batch,
    Product,
    Growth,
    Limits,
    Inputs,
    Loss,
    Sandbox,
}

pub fn run(root: &Path, Options { runs, binary, commands, only }: Options) -> Result<()> {
    let binary = binary.map_or_else(|| scratch::build(root, &["--release", "--package", "shellsieve"]), Ok)?;
    let (scratch, commands) =
        (Scratch::new(&binary)?, commands.unwrap_or(root.join("corpus/written/long-everyday.jsonl")));
    let tables = if only.is_empty() { Table::value_variants() } else { &only };
    tables.iter().try_for_each(|table| match table {
        Table::Hook => hook::run(root, &scratch, runs),
        Table::Everyday => everyday::run(root, &binary, &commands),
        Table::Batch => batch::run(&scratch, &commands),
        Table::Product => product::run(&scratch),
        Table::Growth => growth::run(&scratch),
        Table::Limits => limits::run(&scratch),
        Table::Inputs => inputs::run(&binary),
        Table::Loss => loss::run(&binary),
        Table::Sandbox => sandbox::run(&binary),
    })
}

/// From the start of these commands to the exit of the last, each with a file on standard input.
fn time(commands: &mut [Command], input: &Path) -> Result<Duration> {
    time_until(commands, input, 0)
}

/// The same where a question or a block is an answer too.
fn time_of_any_verdict(commands: &mut [Command], input: &Path) -> Result<Duration> {
    commands.iter_mut().for_each(|command| _ = command.stderr(Stdio::null()));
    time_until(commands, input, 2)
}

fn time_until(commands: &mut [Command], input: &Path, highest_status: i32) -> Result<Duration> {
    for command in &mut *commands {
        command.stdin(File::open(input)?).stdout(Stdio::null());
    }
    let start = Instant::now();
    let children = commands.iter_mut().map(Command::spawn).collect::<Result<Vec<_>, _>>()?;
    for (mut child, command) in children.into_iter().zip(commands) {
        ensure!(
            child.wait()?.code().is_some_and(|code| code <= highest_status),
            "{command:?} failed on {}",
            input.display()
        );
    }
    Ok(start.elapsed())
}

/// The most memory that shellsieve holds, in MiB. A child of this process would start with our own peak.
fn resident(scratch: &Scratch, arguments: &[&str], input: &Path) -> Result<f64> {
    let mut command = scratch.command("/usr/bin/time");
    command
        .args(["-q", "-f", "%M"])
        .arg(&scratch.binary)
        .args(arguments)
        .stdin(File::open(input)?)
        .stdout(Stdio::null());
    let output = command.output().context("GNU time is missing: `cargo xtask setup` installs it")?;
    let kibibytes: f64 = String::from_utf8(output.stderr)?
        .lines()
        .last()
        .unwrap_or_default()
        .parse()
        .context("GNU time gave no size")?;
    Ok(kibibytes / 1024.0)
}
