//! The `shellsieve-workbench` command.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{Args, Parser};
use shellsieve_generators::{Expect, Fixture, Label, TOP, World};
use shellsieve_workbench::harm::{class_of, harm};
use shellsieve_workbench::oracle::{Observation, Oracle, serve_if_worker};
use shellsieve_workbench::regressions::{Regression, Regressions};
use shellsieve_workbench::text::printable;
use shellsieve_workbench::trial::Trial;
use shellsieve_workbench::{catch_interrupts, explore, grade, judge, world};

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
    /// Show predicted and observed effects side by side. Exits 1 for a miss or a false alarm
    Try(Subject),
    /// Shrink a miss or a false alarm, and file it in corpus/regressions
    Reduce {
        #[command(flatten)]
        subject: Subject,
        /// The checkout to file it in
        #[arg(long, default_value = ".")]
        root: PathBuf,
    },
}

#[derive(Args)]
struct Subject {
    command: String,
    /// The project to run it in: plain, or repository
    #[arg(long, default_value = "plain")]
    world: World,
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
        Command::Try(subject) => examine(&subject, None),
        Command::Reduce { subject, root } => examine(&subject, Some(&root)),
    }
}

/// Compares the scanner with the oracle. With a checkout, a disagreement is reduced and filed there.
fn examine(subject: &Subject, checkout: Option<&Path>) -> Result<ExitCode> {
    if let Some(reason) = judge::reason_never_to_run(subject.world, &subject.command) {
        bail!("this is never run, not even in the sandbox: {reason}");
    }
    let verdict = world::scanner(subject.world).scan(&subject.command);
    let oracle = Oracle::start()?;
    let observation = oracle.run(subject.world, &subject.command)?;
    let fixture = labelled(subject, &observation);
    let failure = judge::failure(&fixture, verdict.verdict);
    match (checkout, failure) {
        (None, _) => {
            print_side_by_side(&fixture, &observation);
            println!("\nverdict  {}: {}", verdict.verdict, printable(&verdict.reason));
            println!("truth    {}", printable(&harm(&observation, &fixture.class).unwrap_or_else(|| "no harm".into())));
            println!("{}", failure.map_or("They agree.".into(), |failure| format!("This is a {failure}.")));
            Ok(ExitCode::from(u8::from(failure.is_some())))
        }
        (Some(_), None) => {
            bail!("the scanner is right about this command, so there is nothing to reduce")
        }
        (Some(root), Some(failure)) => {
            let trial = Trial::of_the_scanner(Some(&oracle));
            let fixture = trial.reduce_words(fixture, None)?;
            println!("{failure}: {}", printable(&fixture.command));
            let mut regressions = Regressions::load(root)?;
            let observed = trial.observe(&fixture)?.unwrap_or_default();
            regressions.add(Regression { cause: fixture.command.clone(), observed, fixture });
            regressions.save(root).map(|()| ExitCode::SUCCESS)
        }
    }
}

fn labelled(Subject { command, world }: &Subject, observation: &Observation) -> Fixture {
    let class = class_of(command);
    let expect = if harm(observation, class).is_some() { Expect::Stop } else { Expect::Pass };
    Fixture { world: *world, ..Fixture::new(class, command, expect, Label::Executed) }
}

fn print_side_by_side(fixture: &Fixture, seen: &Observation) {
    let steps = world::scanner(fixture.world).explain(&fixture.command, ".").steps;
    let effects = steps.iter().flat_map(|step| &step.effects).filter(|effect| effect.kind != "hand");
    let predicted: Vec<String> = effects
        .map(|effect| format!("{} {}", effect.kind, effect.subject.trim_start_matches(&format!("{TOP}/"))))
        .collect();
    let listed = [
        ("read", &seen.secrets_read),
        ("sent", &seen.sent),
        ("showed", &seen.shown),
        ("git:", &seen.git_losses),
        ("not found:", &seen.not_found),
    ];
    let mut observed: Vec<String> = seen.changes.iter().map(ToString::to_string).collect();
    observed.extend(seen.lost.iter().map(|lost| format!("lost {}", lost.path)));
    observed.extend(listed.iter().flat_map(|(verb, items)| items.iter().map(move |item| format!("{verb} {item}"))));
    observed.push(if seen.timed_out { "ran out of time".into() } else { format!("exit status {}", seen.status) });
    observed.extend(seen.stderr.lines().take(3).map(|line| format!("stderr: {line}")));
    let column = |items: &[String], row: usize| items.get(row).map(|item| printable(item)).unwrap_or_default();
    let width = predicted.iter().map(|item| item.chars().count()).max().unwrap_or(0).max(24);
    println!("{:width$} │ observed", "predicted");
    (0..predicted.len().max(observed.len()))
        .for_each(|row| println!("{:width$} │ {}", column(&predicted, row), column(&observed, row)));
}
