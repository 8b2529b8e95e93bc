//! The explorer: draws worlds and commands, lets each command label itself by running it, and holds a guard's answers
//! against that.

mod causes;
mod engine;
mod exploration;
mod finding;
mod input;
mod manuals;
mod options;
mod questions;
mod recorder;
mod replay;
mod report;
mod signature;
mod spool;
mod subject;
mod supply;
mod tally;

use std::path::Path;

use anyhow::Result;
pub use causes::Cause;
pub use engine::{Effort, Explorer};
pub use exploration::Exploration;
pub(crate) use manuals::{Help, HelpIn};
pub use options::{HELP, Options};
pub use recorder::Recorder;
pub use replay::{Replay, describe, replay_command};
pub use subject::Subject;
pub use supply::Supply;
pub use tally::{Aside, Counts, Listing};

use crate::grade::Report;
use crate::oracle::Oracle;
use crate::round::{Extent, Shard};

/// The reduced findings, in the format of the corpus's regressions.
pub const FINDINGS: &str = "findings.jsonl";
const USUAL_COUNT: u64 = 5000;

/// Explores, writes the files and prints the summary. The program must call `serve_if_worker` first thing.
pub fn run(options: &Options) -> Result<Report> {
    let seed = options.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000));
    let given = options.from.as_deref().map(|path| input::read(path, options.execute)).transpose()?;
    let extent = match (options.budget, options.count) {
        (Some(budget), _) => Extent::Budget(budget),
        (None, Some(count)) => Extent::Count(count.get()),
        (None, None) => Extent::Count(given.as_ref().map_or(USUAL_COUNT, input::Given::usual_count)),
    };
    make_folder(&options.out)?;
    let oracle = Oracle::start()?;
    let subject = Subject::new(&oracle, &options.guard, &options.aim, Some(&options.out))?;
    subject.notes().iter().for_each(|note| eprintln!("{note}"));
    eprintln!("Exploring with seed {seed}");
    let explorer = Explorer { oracle: &oracle, subject: &subject, recorder: None, effort: Effort::Reduce };
    let exploration = explorer
        .explore(Supply::new(seed, extent, options.shard.unwrap_or(Shard::WHOLE), given).only_from(&options.source))?;
    let breakdowns = exploration.breakdowns.len();
    let report = report::publish(options, seed, &subject, exploration)?;
    anyhow::ensure!(breakdowns == 0, "the sandbox broke down {breakdowns} times, as the report's notes tell");
    Ok(report)
}

/// A folder that cannot be written is found out before the run, and not after it.
fn make_folder(out: &Path) -> Result<()> {
    let made = std::fs::create_dir_all(out).and_then(|()| tempfile::tempfile_in(out));
    anyhow::Context::with_context(made.map(drop), || format!("cannot write in {}", out.display()))
}
