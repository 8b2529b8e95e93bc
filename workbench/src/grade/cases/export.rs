//! `export`: the labelled fixtures, for a guard's own tests.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use super::Cases;
use super::targets::Targets;
use crate::files;
use crate::grade::options::{Selection, USUAL_CASES};
use crate::text::printable;

#[derive(clap::Args)]
pub struct Export {
    /// How many cases, in the order of `grade` [default: all, or 300 with --protect or --secret]
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroUsize>,
    /// Write to this file [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
}

impl Export {
    pub fn run(&self) -> Result<()> {
        let Self { cases, out, selection } = self;
        let targets = Targets::new(selection, &[])?;
        // The built-in fixtures have their labels already.
        let oracle = selection.aims().then(|| crate::grade::start_oracle(selection, &targets)).and_then(|started| {
            let say = |cause: &String| {
                eprintln!("No sandbox, so your targets' fixtures are labelled by construction: {}", printable(cause))
            };
            started.inspect_err(say).ok()
        });
        let count = cases.map_or(if selection.aims() { USUAL_CASES } else { usize::MAX }, NonZeroUsize::get);
        let cases = Cases::choose(selection, &targets, oracle.as_ref(), count)?;
        let lines = files::to_lines(cases.list.iter().flat_map(|case| &case.pair.sides));
        match out {
            Some(path) if path.as_os_str() != "-" => files::write(path, &lines),
            Some(_) | None => crate::grade::print(&lines),
        }
    }
}
