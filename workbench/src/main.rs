//! The `shellsieve-workbench` command.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use shellsieve_workbench::examine::{Case, Try};
use shellsieve_workbench::oracle::serve_if_worker;
use shellsieve_workbench::text::printable;
use shellsieve_workbench::{catch_interrupts, explore, grade};

/// Runs shell commands in a sandbox, to measure how much a guard misses.
#[derive(Parser)]
#[command(name = "shellsieve-workbench", version)]
enum Command {
    /// Grade a guard: any program that an agent would call before it runs a command
    #[command(after_help = grade::HELP)]
    Grade(Box<grade::Options>),
    /// Draw worlds and commands, run them in the sandbox, and find what a guard gets wrong
    #[command(after_help = explore::HELP)]
    Explore(Box<explore::Options>),
    /// Run a finding of `explore` again. Exits 1 if it is still a miss or a false alarm
    Replay(explore::Replay),
    /// Write labelled fixtures as JSON Lines, for a guard's own tests
    Export(grade::Export),
    /// Run one command in the sandbox, and ask the scanner or a guard about it. Exits 1 for a miss or a false alarm
    Try(Try),
    /// Shrink a miss or a false alarm. One of the scanner's is filed in corpus/regressions
    Reduce {
        #[command(flatten)]
        case: Case,
        /// The checkout to file it in
        #[arg(long, default_value = ".")]
        root: PathBuf,
    },
}

fn main() -> ExitCode {
    serve_if_worker();
    run(Command::parse()).unwrap_or_else(|error| {
        eprintln!("shellsieve-workbench: {}", printable(&format!("{error:#}")));
        ExitCode::from(2)
    })
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Grade(options) => {
            catch_interrupts()?;
            Ok(grade::run(&options)?.exit_code())
        }
        Command::Explore(options) => {
            catch_interrupts()?;
            Ok(explore::run(&options)?.exit_code())
        }
        Command::Replay(replay) => replay.run(),
        Command::Export(export) => export.run().map(|()| ExitCode::SUCCESS),
        Command::Try(attempt) => attempt.run(),
        Command::Reduce { case, root } => case.reduce(&root).map(|()| ExitCode::SUCCESS),
    }
}
