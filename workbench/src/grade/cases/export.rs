//! `export`: the labelled fixtures, for a guard's own tests.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::targets::Targets;
use super::{Cases, Class};
use crate::files;
use crate::grade::options::{Selection, USUAL_CASES};
use crate::text::printable;

#[derive(clap::Args)]
pub struct Export {
    /// How many cases, in the order of `grade` [default: all, or 300 with targets or wrappers of your own]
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
        ensure!(!selection.classes.contains(&Class::Own), "the class `own` is for `grade --fixtures`");
        let mut targets = Targets::new(&selection.aim, &[])?.with_wrappers(&selection.wrappers)?;
        let is_the_users = selection.aim.is_given() || !targets.wrappers.is_empty();
        // The built-in fixtures have their labels already.
        let oracle = is_the_users.then(|| crate::grade::start_oracle(selection, &targets)).and_then(|started| {
            let say = |cause: &String| {
                eprintln!("No sandbox, so your targets' fixtures are labelled by construction: {}", printable(cause))
            };
            started.inspect_err(say).ok()
        });
        targets.confirm_wrappers(oracle.as_ref())?.inspect(|note| eprintln!("{note}"));
        let count = cases.map_or(if is_the_users { USUAL_CASES } else { usize::MAX }, NonZeroUsize::get);
        let cases = Cases::choose(selection, &targets, oracle.as_ref(), count)?;
        let lines = files::to_lines(cases.list.iter().flat_map(|case| &case.pair.sides));
        match out {
            Some(path) if path.as_os_str() != "-" => files::write(path, &lines),
            Some(_) | None => crate::grade::print(&lines),
        }
    }
}
