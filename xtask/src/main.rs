//! `cargo xtask`: the project's own tasks, most of them a call into the workbench.

mod bench;
mod calibrate;
mod checks;
mod compare;
mod coverage;
mod dropped;
mod e2e;
mod fuzz;
mod fuzz_seeds;
mod gate;
mod installs;
mod manual;
mod mutants;
mod scratch;
mod setup;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use clap::Parser;
use shellsieve_workbench::corpus::{self, Execute, Mode};
use shellsieve_workbench::explore::{self, Recorder};
use shellsieve_workbench::gate::News;
use shellsieve_workbench::oracle::{Oracle, serve_if_worker};
use shellsieve_workbench::regressions::Regressions;
use shellsieve_workbench::round::{self, Extent, Findings, Shard};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Generate the fixtures, execute the new ones, scan them all, and report
    Corpus {
        /// Change nothing, and fail if the committed corpus is stale
        #[arg(long, group = "mode")]
        check: bool,
        /// Execute every fixture again
        #[arg(long, group = "mode")]
        verify: bool,
        /// Scan the whole cross product, without executing or writing anything
        #[arg(long, group = "mode")]
        full: bool,
        /// First look for fixtures for the options and operands of the program table that decide none
        #[arg(long, group = "mode")]
        parts: bool,
        /// Scan only an even share of the product
        #[arg(long, value_name = "N", requires = "full")]
        one_in: Option<NonZeroUsize>,
    },
    /// Install what is missing, then check formatting, lints, tests, the corpus and the generated docs
    Test,
    /// Install the programs that the oracle runs
    Setup,
    /// Draw fresh cases, execute and scan them, and write the next report
    Round {
        /// [default: from the clock]
        #[arg(long)]
        seed: Option<u64>,
        /// How many harmful commands to draw, each with its twin. The explorer draws half as many cases on top
        #[arg(long, default_value_t = 20_000)]
        count: u64,
        /// Draw cases for this long, such as 90s, 10m or 2h
        #[arg(long, conflicts_with_all = ["count", "shard"], value_parser = humantime::parse_duration)]
        budget: Option<Duration>,
        /// Run only this share, and save it in target/shards for `merge`
        #[arg(long, value_name = "I/N", requires = "seed")]
        shard: Option<Shard>,
    },
    /// Draw worlds and commands, run them in the sandbox, and find what the scanner or another guard gets wrong
    #[command(after_help = explore::HELP)]
    Explore {
        #[command(flatten)]
        options: Box<explore::Options>,
        /// Also file the reduced findings as open regressions
        #[arg(long, conflicts_with = "command")]
        file: bool,
    },
    /// Run a finding of the explorer again
    Replay(explore::Replay),
    /// Put known faults back into a copy of the scanner, one at a time, and report which the explorer finds again
    Calibrate(calibrate::Options),
    /// cargo-fuzz, installed if need be and set up for a stable Rust. `cargo fuzz` leads here
    #[command(disable_help_flag = true)]
    Fuzz {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Scan many fresh cases, execute only those that seem wrong, and print each cause
    Hunt {
        #[arg(long, default_value_t = 0)]
        seed: u64,
        #[arg(long, default_value_t = 200_000)]
        count: u64,
    },
    /// Write the next report from the shards of one round
    Merge {
        /// [default: all in target/shards]
        shards: Vec<PathBuf>,
    },
    /// Check a change against its base, and print in Markdown what it allows and stops
    Gate(gate::Options),
    /// Print in Markdown the causes that no committed regression has, and fail if there are any
    News {
        /// The findings.jsonl of explorations. What a round has filed counts too
        findings: Vec<PathBuf>,
    },
    /// Run cargo-mutants on a sample of the scanner's mutants, and fail if the tests catch under 85%
    Mutants {
        #[arg(long, default_value_t = 0)]
        seed: u64,
        #[arg(long, default_value_t = 120)]
        count: usize,
        /// More options for cargo-mutants
        #[arg(last = true)]
        passed_on: Vec<String>,
    },
    /// Write docs/rules.md
    Docs,
    /// Write the fuzz targets' seeds and dictionary from the corpus
    FuzzSeeds,
    /// Drive real agents against a scripted model, with and without the guard
    E2e {
        /// [default: all]
        clients: Vec<e2e::Client>,
        /// Test this binary, here. The task passes it to itself once it is isolated
        #[arg(long, hide = true)]
        isolated: Option<PathBuf>,
    },
    /// Time whole processes: the hook and the shim, `check --jsonl` and `corpus --full` on two cores, ever longer
    /// commands, and hostile ones
    Bench(bench::Options),
    /// Install the binaries from git and from the packaged crates, outside the checkout, and try them
    Installs,
    /// Grade shellsieve, the example hook and cc-safety-net in one run, and write the figures of docs/comparison.md
    Compare {
        /// Grade this binary [default: a fresh release build]
        #[arg(long, value_name = "FILE")]
        binary: Option<PathBuf>,
    },
}

const SHARDS: &str = "target/shards";

fn main() -> ExitCode {
    serve_if_worker();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace");
    let ended = match Task::parse() {
        Task::Explore { options, file } => explore(root, &options, file).map_err(|error| (error, 2)),
        Task::Replay(replay) => replay.run().map_err(|error| (error, 2)),
        task => run(task, root).map(|()| ExitCode::SUCCESS).map_err(|error| (error, 1)),
    };
    ended.unwrap_or_else(|(error, code)| {
        eprintln!("error: {error:#}");
        ExitCode::from(code)
    })
}

fn explore(root: &Path, options: &explore::Options, files_findings: bool) -> Result<ExitCode> {
    shellsieve_workbench::catch_interrupts()?;
    let report = explore::run(options)?;
    if files_findings {
        let mut regressions = Regressions::load(root)?;
        regressions.add_from(&options.out.join(explore::FINDINGS))?;
        regressions.save(root)?;
    }
    Ok(report.exit_code())
}

fn run(task: Task, root: &Path) -> Result<()> {
    if matches!(task, Task::Corpus { .. } | Task::Round { .. } | Task::Hunt { .. }) {
        shellsieve_workbench::catch_interrupts()?;
        shellsieve_workbench::threads::pool().build_global()?;
    }
    match task {
        Task::Corpus { full: true, one_in, .. } => corpus::scan_full_product(one_in.unwrap_or(NonZeroUsize::MIN)),
        Task::Corpus { check: true, .. } => corpus::run(root, Mode::Check),
        Task::Corpus { verify, parts, .. } => {
            if parts {
                corpus::parts::find(root, &Oracle::start()?)?;
            }
            corpus::run(root, Mode::Update(if verify { Execute::Everything } else { Execute::NewAndChanged }))
        }
        Task::Explore { .. } | Task::Replay(_) => unreachable!("they have exit codes of their own"),
        Task::Calibrate(options) => calibrate::run(root, &options),
        Task::Fuzz { arguments } => fuzz::run(root, &arguments),
        Task::Test => checks::all(root),
        Task::Setup => setup::install(&setup::agreed_packages()?),
        Task::Mutants { seed, count, passed_on } => mutants::run(root, seed, count, &passed_on),
        Task::Docs => manual::write(root),
        Task::FuzzSeeds => fuzz_seeds::write(root),
        Task::E2e { clients, isolated: None } => e2e::run(root, &clients),
        Task::E2e { clients, isolated: Some(binary) } => e2e::run_isolated(root, &clients, &binary),
        Task::Bench(options) => bench::run(root, options),
        Task::Installs => installs::check(root),
        Task::Compare { binary } => compare::run(root, binary),
        Task::Round { seed, count, budget, shard } => {
            let seed = seed.unwrap_or(SystemTime::UNIX_EPOCH.elapsed()?.as_secs());
            let (oracle, extent) = (Oracle::start()?, budget.map_or(Extent::Count(count), Extent::Budget));
            let play =
                |recorder: &Recorder| round::play(&oracle, seed, extent, shard.unwrap_or(Shard::WHOLE), Some(recorder));
            let (mut findings, lines) = coverage::of(root, play)?;
            findings.tally.lines = Some(lines);
            let Some(Shard { index, of }) = shard else { return publish(root, findings) };
            let path = root.join(SHARDS).join(format!("{seed}-{index}-of-{of}.json"));
            findings.save(&path).map(|()| println!("wrote {}", path.display()))
        }
        Task::Hunt { seed, count } => {
            let causes = shellsieve_workbench::hunt::run(&Oracle::start()?, seed, count)?;
            ensure!(causes == 0, "{causes} causes in {count} cases");
            Ok(())
        }
        Task::Merge { mut shards } => {
            if shards.is_empty() {
                shards.extend(
                    std::fs::read_dir(root.join(SHARDS)).into_iter().flatten().flatten().map(|entry| entry.path()),
                );
            }
            publish(root, round::merge(shards.iter().map(|path| Findings::load(path)).collect::<Result<_>>()?)?)
        }
        Task::Gate(options) => gate::run(root, &options, oracle_if_any().as_ref()),
        Task::News { findings } => {
            let news = News::find(root, &findings)?;
            print!("{}", news.markdown());
            ensure!(news.is_empty(), "there are new causes");
            Ok(())
        }
    }
}

fn oracle_if_any() -> Option<Oracle> {
    Oracle::start().inspect_err(|cause| eprintln!("Cases with a drawn world are not judged: {cause:#}")).ok()
}

fn publish(root: &Path, findings: Findings) -> Result<()> {
    let (report, directory) = round::publish(root, findings, oracle_if_any().as_ref())?;
    // Pinning a case adds its verdict to the snapshot.
    corpus::refresh(root)?;
    println!("{}\nwrote {}", report.why, directory.display());
    Ok(())
}
