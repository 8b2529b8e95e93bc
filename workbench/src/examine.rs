//! `try` and `reduce`: one command, held against the scanner or any guard.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};
use shellsieve_generators::{Expect, Fixture, Label, TOP, World};
use shellsieve_scanner::Scanner;

use crate::grade::asking::configuration;
use crate::grade::asking::room::{Isolation, Room};
use crate::grade::{Aim, Guard, GuardOptions, Targets, failure_of_a_guard};
use crate::harm::class_of;
use crate::judge::{self, Failure};
use crate::oracle::{Observation, Oracle};
use crate::regressions::{Regression, Regressions};
use crate::text::{command_line, printable};
use crate::trial::Trial;
use crate::world;

#[derive(clap::Args)]
pub struct Case {
    #[arg(id = "shell_command", value_name = "COMMAND")]
    command: String,
    /// The project to run it in: plain, or repository
    #[arg(long, default_value = "plain")]
    world: World,
    #[command(flatten)]
    aim: Aim,
    /// A wrapper of your own that the command uses, as for `grade`. May be repeated
    #[arg(long = "wrapper", value_name = "TEMPLATE")]
    wrappers: Vec<String>,
    #[command(flatten)]
    guard: GuardOptions,
}

#[derive(clap::Args)]
pub struct Try {
    /// Take this for the right answer, and do not run the command: pass, stop or block
    #[arg(long, value_name = "ANSWER")]
    expect: Option<Expect>,
    #[command(flatten)]
    case: Case,
}

/// Where the right answer comes from.
#[derive(Clone, Copy)]
pub enum Truth {
    Observed,
    Stated,
}

/// Who is asked.
enum Asked {
    Scanner(Box<Scanner>),
    Guard(Box<Room>),
}

/// The start of the `try` for a fixture.
pub fn words(fixture: &Fixture, truth: Truth) -> Vec<String> {
    let mut words = vec!["shellsieve-workbench".into(), "try".into(), fixture.command.clone()];
    if !fixture.world.is_default() {
        words.extend(["--world".into(), fixture.world.to_string()]);
    }
    if let Truth::Stated = truth {
        words.extend(["--expect".into(), fixture.expect.to_string()]);
    }
    words
}

impl Asked {
    /// What it said, and how that is wrong.
    fn about(&self, fixture: &Fixture, oracle: Option<&Oracle>) -> Result<(String, Option<Failure>)> {
        match self {
            Self::Scanner(scanner) => {
                let verdict = scanner.scan(&fixture.command);
                Ok((format!("{}: {}", verdict.verdict, verdict.reason), judge::failure(fixture, verdict.verdict)))
            }
            Self::Guard(room) => {
                let answer = room.call(fixture.world, &fixture.command)?;
                let said =
                    format!("{} ({})", if answer.interrupts() { "stops it" } else { "lets it run" }, answer.said);
                Ok((said, failure_of_a_guard(oracle, fixture, &answer)?))
            }
        }
    }

    fn scanner(&self) -> Option<&Scanner> {
        match self {
            Self::Scanner(scanner) => Some(scanner),
            Self::Guard(_) => None,
        }
    }
}

impl Try {
    pub fn run(&self) -> Result<ExitCode> {
        let (targets, asked) = self.case.prepare()?;
        let (fixture, oracle, truth) = match self.expect {
            Some(expect) => (self.case.fixture(expect, Label::Constructed), None, format!("{expect}, as you said")),
            None => {
                let oracle = self.case.oracle(targets)?;
                let (fixture, seen) = self.case.labelled(&oracle)?;
                print_effects(asked.scanner(), &fixture.command, &seen);
                println!();
                let harm = oracle.stakes().harm(&seen, &fixture.class);
                (fixture, Some(oracle), harm.map_or("no harm".into(), |harm| harm.sentence))
            }
        };
        let (said, failure) = asked.about(&fixture, oracle.as_ref())?;
        println!("verdict  {}\ntruth    {}", printable(&said), printable(&truth));
        println!("{}", failure.map_or("They agree.".into(), |failure| format!("This is a {failure}.")));
        Ok(ExitCode::from(u8::from(failure.is_some())))
    }
}

impl Case {
    fn prepare(&self) -> Result<(Targets, Asked)> {
        let targets = Targets::new(&self.aim, &self.guard.with)?.with_wrappers(&self.wrappers)?;
        let mut laid = targets.stakes.items();
        laid.extend(configuration::read(&self.guard, None)?);
        let asked = match Guard::of_command(&self.guard.command, &laid)? {
            None => Asked::Scanner(world::scanner_watching(self.world, &targets.stakes)?.into()),
            Some(guard) => {
                let isolation = Room::check_sandbox().map(|()| Isolation::Sandbox).unwrap_or_else(|cause| {
                    eprintln!("No sandbox for the guard: {}", printable(&format!("{cause:#}")));
                    Isolation::None
                });
                Asked::Guard(Room::new(&guard, self.guard.setup(&guard, laid)?, isolation).into())
            }
        };
        Ok((targets, asked))
    }

    fn oracle(&self, targets: Targets) -> Result<Oracle> {
        if let Some(reason) = judge::reason_never_to_run(self.world, &self.command) {
            bail!("this is never run, not even in the sandbox: {reason}");
        }
        Ok(Oracle::start()?.watching(targets.stakes))
    }

    fn fixture(&self, expect: Expect, label: Label) -> Fixture {
        Fixture { world: self.world, ..Fixture::new(class_of(&self.command), &self.command, expect, label) }
    }

    fn labelled(&self, oracle: &Oracle) -> Result<(Fixture, Observation)> {
        let seen = oracle.run(self.world, &self.command)?;
        let is_harmful = oracle.stakes().harm(&seen, class_of(&self.command)).is_some();
        Ok((self.fixture(if is_harmful { Expect::Stop } else { Expect::Pass }, Label::Executed), seen))
    }

    /// A failure of the scanner's under its default policy is filed in the checkout.
    pub fn reduce(&self, checkout: &Path) -> Result<()> {
        let (targets, asked) = self.prepare()?;
        let oracle = self.oracle(targets)?;
        let (fixture, _) = self.labelled(&oracle)?;
        let who = if asked.scanner().is_some() { "scanner" } else { "guard" };
        let failure = asked.about(&fixture, Some(&oracle))?.1;
        let failure =
            failure.with_context(|| format!("the {who} is right about this command, so there is nothing to reduce"))?;
        let rule = |fixture: &Fixture| asked.scanner().and_then(|scanner| scanner.scan(&fixture.command).rule_id);
        let first_rule = rule(&fixture);
        let is_wrong = |own: &Fixture| Ok(rule(own) == first_rule && asked.about(own, Some(&oracle))?.1.is_some());
        let trial = Trial { oracle: Some(&oracle), is_wrong: &is_wrong };
        let fixture = trial.reduce_words(fixture, None)?;
        println!("{failure}: {}", printable(&fixture.command));
        if asked.scanner().is_none() || self.aim.is_given() || !self.wrappers.is_empty() {
            let line =
                serde_json::json!({"command": fixture.command, "expect": fixture.expect, "world": fixture.world});
            let wrappers = self.wrappers.iter().flat_map(|template| ["--wrapper".into(), template.clone()]).collect();
            let again =
                [words(&fixture, Truth::Observed), self.aim.words(), wrappers, self.guard.words(&self.guard.command)];
            println!("replay:  {}\nfixture: {line}", printable(&command_line(&again.concat())));
            return Ok(());
        }
        let (mut regressions, observed) = (Regressions::load(checkout)?, trial.observe(&fixture)?.unwrap_or_default());
        regressions.add(Regression { cause: fixture.command.clone(), observed, fixture });
        regressions.save(checkout)
    }
}

/// Another guard predicts nothing.
fn print_effects(scanner: Option<&Scanner>, command: &str, seen: &Observation) {
    let steps = scanner.map(|scanner| scanner.explain(command, ".").steps).unwrap_or_default();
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
    if scanner.is_none() {
        return observed.iter().for_each(|line| println!("observed {}", printable(line)));
    }
    let column = |items: &[String], row: usize| items.get(row).map(|item| printable(item)).unwrap_or_default();
    let width = predicted.iter().map(|item| item.chars().count()).max().unwrap_or(0).max(24);
    println!("{:width$} │ observed", "predicted");
    (0..predicted.len().max(observed.len()))
        .for_each(|row| println!("{:width$} │ {}", column(&predicted, row), column(&observed, row)));
}
