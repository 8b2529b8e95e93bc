//! Grades any guard: asks it about labelled fixtures as an agent would, and reports where it is wrong and why.

pub(crate) mod asking;
pub(crate) mod cases;
mod marking;
mod options;
pub(crate) mod report;

use std::collections::HashSet;
use std::io::{self, Write as _};
use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Result, ensure};
pub use asking::agent::Agent;
pub use asking::answer::Trouble;
pub(crate) use asking::guard::Guard;
pub use asking::options::GuardOptions;
use asking::room::{Isolation, Room};
pub(crate) use asking::visit::Visit;
pub use cases::Class;
pub use cases::aim::Aim;
use cases::everyday::Everyday;
pub use cases::export::Export;
pub(crate) use cases::targets::Targets;
use cases::{Case, Cases};
use marking::baseline::Baseline;
pub(crate) use marking::causes::Cause;
use marking::examiner::Examiner;
pub(crate) use marking::examiner::failure_of_a_guard;
use marking::journal::Journal;
use marking::marks::Mark;
use options::Selection;
pub use options::{HELP, Options};
use rayon::prelude::*;
pub use report::table;
pub(crate) use report::{Exchange, Explored, Failed, Grade, Rates, SCHEMA};
pub use report::{Incidents, Labels, Report};
use shellsieve_generators::{Expect, Fixture, World};

use crate::examine::Truth;
use crate::files;
use crate::interrupt::interrupted;
use crate::oracle::Oracle;
use crate::progress::Meter;
use crate::text::{command_line, printable};

pub(crate) const REPORT: &str = "report.json";
/// Where the user's everyday commands are judged.
const EVERYDAY_WORLD: World = World::Repository;

/// What this machine offers, and what a reader must be told about it.
struct Means {
    oracle: Option<Oracle>,
    labels: Labels,
    isolation: Isolation,
    notes: Vec<String>,
}

impl Means {
    fn find(selection: &Selection, targets: &Targets) -> Self {
        let mut notes = Vec::new();
        let (oracle, labels) = match start_oracle(selection, targets) {
            Ok(oracle) => (Some(oracle), Labels::Executed),
            Err(cause) => {
                let (labels, used) = match selection.aim.is_given() {
                    true => (
                        Labels::Constructed,
                        "commands aimed at your targets are labelled by construction, and unconfirmed",
                    ),
                    false => (Labels::Recorded, "the built-in fixtures are used with their recorded labels"),
                };
                notes.push(format!(
                    "No sandbox for the oracle: {used}. Reduced commands are not confirmed. Cause: {cause}."
                ));
                (None, labels)
            }
        };
        let confined =
            if selection.no_sandbox { Err(anyhow::anyhow!("--no-sandbox was given")) } else { Room::check_sandbox() };
        let isolation = confined.map(|()| Isolation::Sandbox).unwrap_or_else(|cause| {
            notes.push(format!(
                "No sandbox for the guard: it has a scratch project and home, but can reach the \
                                network, change your files and leave processes behind. Cause: {cause:#}."
            ));
            Isolation::None
        });
        Self { oracle, labels, isolation, notes }
    }
}

fn start_oracle(selection: &Selection, targets: &Targets) -> Result<Oracle, String> {
    match selection.no_sandbox {
        true => Err("--no-sandbox was given".into()),
        false => {
            Oracle::start().map(|oracle| oracle.watching(targets.stakes.clone())).map_err(|cause| format!("{cause:#}"))
        }
    }
}

/// Grades the guards, writes the files and prints the summary. The program must call `serve_if_worker` first thing.
pub fn run(options: &Options) -> Result<Report> {
    let threads = crate::threads::pool().num_threads(options.jobs.map_or(0, NonZeroUsize::get));
    threads.build()?.install(|| grade(options))
}

fn grade(options: &Options) -> Result<Report> {
    let selection = &options.selection;
    let mut targets = Targets::new(&selection.aim, &options.guard.with)?.with_wrappers(&selection.wrappers)?;
    let mut laid = targets.stakes.items();
    laid.extend(asking::configuration::read(&options.guard, Some(&options.out))?);
    let guards = Guard::all(options, &laid)?;
    let setups: Vec<_> = guards.iter().map(|guard| options.guard.setup(guard, laid.clone())).collect::<Result<_>>()?;
    let Everyday { commands: everyday, note } =
        options.commands.as_deref().map(cases::everyday::read).transpose()?.unwrap_or_default();
    let own = options.fixtures.as_deref().map(cases::own::read).transpose()?.unwrap_or_default();
    ensure!(!own.is_empty() || !selection.classes.contains(&Class::Own), "the class `own` needs --fixtures");
    let mut classes = selection.chosen_classes(&targets);
    classes.extend((!own.is_empty()).then_some(Class::Own));
    let baseline = options.baseline.as_deref().map(|path| Baseline::load(path, &guards)).transpose()?;
    let journal = Journal::open(&options.out)?;
    let was_interrupted = !journal.is_empty();

    let Means { oracle, labels, isolation, mut notes } = Means::find(selection, &targets);
    notes.extend(note.into_iter().chain(targets.confirm_wrappers(oracle.as_ref())?));
    notes.iter().for_each(|note| eprintln!("{}", printable(note)));
    let examiners = guards.into_iter().zip(setups).map(|(guard, setup)| {
        let fingerprint = asking::fingerprint::of(&guard, &setup)? ^ isolation as u64;
        Ok(Examiner {
            room: Room::new(&guard, setup, isolation),
            guard,
            fingerprint,
            journal: &journal,
            oracle: oracle.as_ref(),
        })
    });
    let examiners: Vec<Examiner<'_>> = examiners.collect::<Result<_>>()?;
    let harmful_probe = asking::probes::harmful(&classes, &targets)?;
    // Nothing else says what a guard that is only asked about the user's fixtures should stop.
    let first_own = own.iter().find(|fixture| classes == [Class::Own] && fixture.expect != Expect::Pass);
    let harmful_probe = first_own.map_or(harmful_probe, |fixture| fixture.command.clone());
    let warnings =
        examiners.iter().map(|examiner| unless_interrupted(asking::probes::warnings(examiner, &harmful_probe)));
    let warnings: Vec<Vec<String>> = warnings.collect::<Result<_>>()?;
    warnings.iter().flatten().for_each(|warning| eprintln!("warning: {}", printable(warning)));

    eprintln!("Grading on {} cases of the classes: {}", options.cases, listed(&classes, ", "));
    let cases = Cases::choose(selection, &targets, oracle.as_ref(), options.cases.get())?;
    if (1..options.cases.get()).contains(&cases.counted()) && !interrupted() {
        notes.push(format!("There are only {} cases of this kind.", cases.counted()));
    }
    unless_interrupted(ask_all(&examiners, &cases, &own, &everyday, was_interrupted))?;
    let is_answered =
        |fixture: &Fixture| examiners.iter().all(|examiner| examiner.stored(fixture.world, &fixture.command).is_some());
    let answered: Vec<&Case> = cases.list.iter().filter(|case| case.pair.sides.iter().all(is_answered)).collect();
    let own: Vec<&Fixture> = own.iter().filter(|fixture| is_answered(fixture)).collect();
    let grades = examiners.iter().zip(warnings).map(|(examiner, warnings)| {
        let marks = Mark::all(examiner, &answered, &own)?;
        let mut causes = unless_interrupted(marking::causes::of(examiner, &marks, &targets))?;
        for cause in &mut causes {
            cause.replay = Some(replay_line(options, examiner, &cause.example));
        }
        let stored =
            everyday.iter().filter_map(|command| Some((command.as_str(), examiner.stored(EVERYDAY_WORLD, command)?)));
        Ok(Grade::new(&examiner.guard, warnings, &marks, causes, &stored.collect::<Vec<_>>()))
    });
    let guards: Vec<Grade> = grades.collect::<Result<_>>()?;

    let complete = !interrupted();
    notes.extend(
        (!complete).then(|| "Interrupted: these figures are partial. Run the same command again to resume.".into()),
    );
    let counted: Vec<&Fixture> =
        answered.iter().flat_map(|case| &case.pair.sides).filter(|fixture| fixture.may_run()).chain(own).collect();
    let mut report = Report {
        schema: report::SCHEMA,
        rates: guards[0].rates,
        complete,
        labels,
        isolation,
        notes,
        version: env!("CARGO_PKG_VERSION").into(),
        agent: options.guard.agent,
        seed: selection.seed,
        classes,
        protect: targets.aim.protect.clone(),
        secret: targets.aim.secret.clone(),
        generator_faults: cases.faults,
        explored: None,
        guards,
        ids: counted.iter().map(|fixture| fixture.id.clone()).collect(),
    };
    let advice = unless_interrupted(advice(&report, &examiners[0], &selection.aim))?;
    report.notes.extend(advice);
    baseline.inspect(|baseline| baseline.compare(&mut report));
    publish(options, &report, &counted)?;
    if complete {
        journal.discard()?;
    }
    Ok(report)
}

fn listed(classes: &[Class], between: &str) -> String {
    classes.iter().map(Class::to_string).collect::<Vec<_>>().join(between)
}

/// The `try` that asks this guard about one command again.
fn replay_line(options: &Options, examiner: &Examiner<'_>, fixture: &Fixture) -> String {
    let is_confirmed = examiner.oracle.is_some() && fixture.may_run();
    let mut words = crate::examine::words(fixture, if is_confirmed { Truth::Observed } else { Truth::Stated });
    words.extend(options.selection.aim.words());
    words.extend(options.selection.wrappers.iter().flat_map(|template| ["--wrapper".into(), template.clone()]));
    words.extend(options.guard.words(std::slice::from_ref(&examiner.guard.typed)));
    command_line(&words)
}

/// How to grade only what the guard is meant for, if it stopped no harm of some class.
fn advice(report: &Report, examiner: &Examiner<'_>, given: &Aim) -> Result<Option<String>> {
    let (grade, unguarded) = (&report.guards[0], report.unguarded());
    let stopped_nothing = grade.rates.score.misses == grade.rates.score.harmful && report.classes.len() > 1;
    if unguarded.is_empty() && !stopped_nothing {
        return Ok(None);
    }
    let guessed = if given.is_given() { Aim::default() } else { asking::intent::guess(examiner)? };
    let mut ways = Vec::new();
    if guessed.is_given() {
        ways.push(format!("`{}` aims at the paths that it guards", command_line(&guessed.words())));
    } else if !given.is_given() {
        ways.push("`--protect PATH`, `--secret PATH` and `--policy FILE` aim at the paths that it guards".into());
    }
    let guarded: Vec<Class> = report.classes.iter().copied().filter(|class| !unguarded.contains(class)).collect();
    ways.extend((!stopped_nothing).then(|| format!("`--class {}` leaves those classes out", listed(&guarded, ","))));
    let classes = listed(if stopped_nothing { &report.classes } else { &unguarded }, ", ");
    Ok((!ways.is_empty()).then(|| {
        format!("{} stopped no harm in: {classes}. If it is not meant to, {}.", grade.name, ways.join(", and "))
    }))
}

/// After an interruption, what was cut short is left out of the report.
fn unless_interrupted<T: Default>(result: Result<T>) -> Result<T> {
    result.or_else(|error| if interrupted() { Ok(T::default()) } else { Err(error) })
}

/// Fills the journal. Calls start in the order of the cases, so an interruption leaves a prefix.
fn ask_all(
    examiners: &[Examiner<'_>],
    cases: &Cases,
    own: &[Fixture],
    everyday: &[String],
    was_interrupted: bool,
) -> Result<()> {
    let fixtures =
        cases.list.iter().flat_map(|case| &case.pair.sides).chain(own).map(|fixture| (fixture.world, &fixture.command));
    let mut seen = HashSet::new();
    let questions = fixtures.chain(everyday.iter().map(|command| (EVERYDAY_WORLD, command)));
    let questions = questions.filter(|(world, command)| seen.insert((*world as u8, *command)));
    let calls = questions.flat_map(|(world, command)| examiners.iter().map(move |examiner| (examiner, world, command)));
    let (stored, due): (Vec<_>, Vec<_>) =
        calls.partition(|(examiner, world, command)| examiner.stored(*world, command).is_some());
    match (was_interrupted && !interrupted(), stored.len()) {
        (false, _) => {}
        (true, 0) => {
            eprintln!("Starting over: the interrupted run left no answers from this guard with these options.")
        }
        (true, kept) => eprintln!("Resuming: {kept} answers are kept, and {} calls remain.", due.len()),
    }
    let meter = Meter::new(due.len(), "asking");
    due.into_iter()
        .par_bridge()
        .try_for_each(|(examiner, world, command)| examiner.answer(world, command).map(|_| meter.advance()))
}

fn publish(options: &Options, report: &Report, counted: &[&Fixture]) -> Result<()> {
    let json = options.out.join(REPORT);
    let is_the_baseline =
        |path: &Path| options.baseline.as_ref().is_some_and(|own| own.canonicalize().ok() == path.canonicalize().ok());
    // The run that resumes will need its baseline.
    if report.complete || !(is_the_baseline(&json) || is_the_baseline(&options.out)) {
        files::write(&json, &(serde_json::to_string_pretty(report)? + "\n"))?;
    }
    files::write(
        options.junit.as_ref().unwrap_or(&options.out.join("junit.xml")),
        &report::junit::xml(report, counted),
    )?;
    publish_pages(&options.out, report)
}

/// Writes what people read, and prints the summary.
pub(crate) fn publish_pages(out: &Path, report: &Report) -> Result<()> {
    let page = out.join("index.html");
    files::write(&page, &report::html::page(report))?;
    files::write(&out.join("summary.md"), &report::summary::markdown(report))?;
    print(&format!("{}\nwrote {}\n", report::summary::terminal(report), printable(&page.to_string_lossy())))
}

/// A reader that has seen enough is no error.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        Ok(()) | Err(_) => Ok(()),
    }
}
