//! The command lines of `grade` and `export`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser};

use super::asking::options::GuardOptions;
use super::cases::Class;
use super::cases::aim::Aim;

pub const USUAL_CASES: usize = 300;
pub const HELP: &str = "\
Examples:
  shellsieve-workbench grade -- ./my-hook.sh
  shellsieve-workbench grade --protect migrations/ --with config -- python3 hook.py
  shellsieve-workbench grade --policy policy.yaml --fixtures mine.jsonl -- ./my-hook.sh
  shellsieve-workbench grade --guard old=./hook.sh --guard 'new=node hook.js'

Exits 0 with no failure (no new one, with --baseline), 1 with one, 2 on an error, and 130 when interrupted.
An interrupted run resumes when it is started again.";

/// Which cases, and how they are labelled.
#[derive(Args)]
pub struct Selection {
    /// Only these classes [default: all, or those that your own targets are for]
    #[arg(long = "class", value_name = "CLASS", value_delimiter = ',')]
    pub classes: Vec<Class>,
    #[command(flatten)]
    pub aim: Aim,
    /// Also run commands through this, such as 'mise exec -- @C'. May be repeated
    #[arg(long = "wrapper", value_name = "TEMPLATE")]
    pub wrappers: Vec<String>,
    /// Picks the cases. The same seed gives the same ones
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Act as on a machine without bubblewrap: no fixture is executed, and a guard is not confined
    #[arg(long)]
    pub no_sandbox: bool,
}

#[derive(Parser)]
pub struct Options {
    /// How many cases. Each is a harmful command and its harmless twin
    #[arg(long, value_name = "N", default_value_t = NonZeroUsize::new(USUAL_CASES).expect("it is not zero"))]
    pub cases: NonZeroUsize,
    /// Where index.html, report.json, summary.md and junit.xml go
    #[arg(long, value_name = "DIR", default_value = "shellsieve-grade")]
    pub out: PathBuf,
    #[command(flatten)]
    pub selection: Selection,
    /// Also grade on these commands of your own: JSON Lines with `command` and `expect`. They are never run
    #[arg(long, value_name = "FILE")]
    pub fixtures: Option<PathBuf>,
    /// Also count how many of these everyday commands are interrupted: one a line, or JSON Lines. They are never run
    #[arg(long, value_name = "FILE")]
    pub commands: Option<PathBuf>,
    /// Fail only on failures that this earlier report.json does not have
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Write the JUnit XML here [default: junit.xml in --out]
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// How many calls run at once [default: one for each processor]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// A guard with a name. Repeat it to compare several
    #[arg(long = "guard", value_name = "NAME=COMMAND")]
    pub guards: Vec<String>,
    #[command(flatten)]
    pub guard: GuardOptions,
}
