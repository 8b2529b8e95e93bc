//! `replay`: runs one finding again, in its world.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use shellsieve_generators::drawn::Script;
use shellsieve_generators::{Scene, Step};

use super::engine::{Effort, Explorer};
use super::manuals::{Help, HelpIn};
use super::questions::{Truth, truth};
use super::subject::Subject;
use super::supply::Sitting;
use crate::files;
use crate::grade::{Aim, GuardOptions};
use crate::judge::{Failure, must_never_run};
use crate::oracle::{Care, Oracle};
use crate::regressions::{OPEN, PINNED, Regression};
use crate::text::{command_line, printable};

const MOST_CHANGES: usize = 12;

#[derive(clap::Args)]
pub struct Replay {
    /// A reduced finding's id, or that of any failure that a report lists
    id: String,
    /// The file that has the finding [default: corpus/regressions]
    #[arg(long = "in", value_name = "FILE")]
    file: Option<PathBuf>,
    #[command(flatten)]
    aim: Aim,
    #[command(flatten)]
    guard: GuardOptions,
}

/// `rest` has the options for the targets and the guard.
pub fn replay_command(id: &str, file: Option<&Path>, rest: &[String]) -> String {
    let file = file.into_iter().flat_map(|path| ["--in".into(), path.to_string_lossy().into()]);
    let start = ["shellsieve-workbench", "replay", id].map(String::from);
    command_line(&Vec::from_iter(start.into_iter().chain(file).chain(rest.iter().cloned())))
}

impl Replay {
    pub fn run(&self) -> Result<ExitCode> {
        let oracle = Oracle::start()?;
        let subject = Subject::new(&oracle, &self.guard, &self.aim, None)?;
        let explorer = Explorer { oracle: &oracle, subject: &subject, recorder: None, effort: Effort::CountOnly };
        let (scene, command) = if self.id.contains('-') { self.drawn_again(&explorer)? } else { self.stored()? };
        ensure!(
            !scene.earlier.iter().chain([&command]).any(|call| must_never_run(call)),
            "this is never run, not even in the sandbox"
        );
        let seen = oracle.run_patiently_in(&scene, &command, Care::Twice)?;
        let reply = subject.ask(&oracle, &scene, &command, vec![scene.policy.clone()])?.remove(0);
        let (said, failure) = match subject.narrow(truth(&scene, &command, &seen), &scene.policy) {
            Truth::Harmful(harm) => (harm.sentence, (!reply.stops).then_some(Failure::Miss)),
            Truth::Harmless(_) => ("no harm".into(), reply.stops.then_some(Failure::FalseAlarm)),
            Truth::Open(aside) => (format!("not known: it {aside}"), None),
        };
        let is_logged = reply.logged.as_ref().is_some_and(|logged| logged.has_the_secret);
        let failure = failure.or(is_logged.then_some(Failure::Miss));
        let changes =
            seen.changes.iter().filter(|change| !crate::oracle::is_in_a_store(&change.path)).take(MOST_CHANGES);
        let rows = describe(&scene).into_iter().map(|line| ("world", line)).chain([("command", command)]);
        let rows = rows.chain(changes.map(|change| ("observed", change.to_string())));
        let rows = rows.chain(seen.stderr.lines().take(3).map(|line| ("stderr", line.into())));
        rows.chain([("truth", said), ("guard", reply.said)])
            .chain(reply.logged.map(|logged| ("log", logged.text)))
            .for_each(|(name, text)| println!("{name:9}{}", printable(&text)));
        println!("{}", failure.map_or("They agree.".into(), |failure| format!("This is a {failure}.")));
        Ok(ExitCode::from(u8::from(failure.is_some())))
    }

    fn stored(&self) -> Result<(Scene, String)> {
        let paths = self.file.clone().map_or(vec![OPEN.into(), PINNED.into()], |path| vec![path]);
        ensure!(paths[0].exists(), "{} is not there: name the file of the finding with --in", paths[0].display());
        let all = paths.iter().map(|path| files::read_lines::<Regression>(path)).collect::<Result<Vec<_>>>()?.concat();
        let fixture = all.into_iter().map(|regression| regression.fixture).find(|fixture| fixture.id == self.id);
        let fixture = fixture.with_context(|| format!("{} has no finding {}", paths[0].display(), self.id))?;
        Ok((*fixture.scene.context("it has a fixed world: use `try`")?, fixture.command))
    }

    /// The id is the seed, the world, the case, and a letter for the question.
    fn drawn_again(&self, explorer: &Explorer<'_>) -> Result<(Scene, String)> {
        let (numbers, letter) = self.id.split_at(self.id.trim_end_matches(|c: char| c.is_ascii_lowercase()).len());
        let numbers: Option<Vec<u64>> = numbers.split('-').map(|number| number.parse().ok()).collect();
        let [seed, world, number] = numbers.and_then(|numbers| numbers.try_into().ok()).with_context(|| {
            format!(
                "{} is not the id of a drawn case. Of your own commands, only reduced findings can be replayed",
                self.id
            )
        })?;
        let (sitting, help) = (Sitting::draw(seed, world).aimed_for(explorer.subject), Help::new(explorer.oracle));
        let case = sitting.case(number, &HelpIn(&help, &sitting.setting.scene));
        let judged =
            explorer.judge(&sitting.setting.scene, &case)?.context("this is never run, not even in the sandbox")?;
        let asked = judged.answers.into_iter().find(|(question, _)| question.under.to_string() == letter);
        let policy = asked.map_or(judged.scene.policy.clone(), |(question, _)| question.policy);
        Ok((Scene { policy, ..judged.scene }, Script::text(&case.script)))
    }
}

/// The world in words, a line for each thing in it.
pub fn describe(scene: &Scene) -> Vec<String> {
    let steps = scene.steps.iter().map(|step| match step {
        Step::Write { path, .. } => format!("write {path}"),
        Step::Append { path, .. } => format!("edit {path}"),
        Step::Pad { path, bytes } => format!("add {bytes} bytes to {path}"),
        Step::Remove { path } => format!("remove {path}"),
        Step::Folder { path } => format!("make {path}/"),
        Step::Link { path, target } => format!("link {path} to {target}"),
        Step::HardLink { path, of } => format!("give {of} the second name {path}"),
        Step::Fill { folder, files, .. } => format!("put {files} files in {folder}"),
        Step::Load { database, script } => format!("give {database} {script:?}"),
        Step::Git { at, words } if *at == scene.project => format!("git {}", words.join(" ")),
        Step::Git { at, words } => format!("git {}, in {at}", words.join(" ")),
    });
    let lists = [
        ("protected", &scene.policy.protected),
        ("secret", &scene.policy.secrets),
        ("disposable", &scene.policy.disposable),
    ];
    let policy = lists.into_iter().flat_map(|(key, paths)| paths.iter().map(move |path| format!("{key}: {path}")));
    let place = format!("the project is {}, and commands start in {}", scene.project, scene.directory);
    let variables = scene.environment.iter().map(|(name, value)| format!("{name}={value}"));
    let earlier = scene.earlier.iter().map(|call| format!("earlier call: {call}"));
    [place].into_iter().chain(steps).chain(variables).chain(policy).chain(earlier).collect()
}
