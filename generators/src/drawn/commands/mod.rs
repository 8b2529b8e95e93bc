//! The sources of commands.

mod corpus;
mod databases;
mod everyday;
mod forks;
mod grammar;
mod paths;
mod programs;
mod secrets;
mod tasks;
mod template;
mod values;

use std::sync::Arc;

pub use secrets::TYPED_CREDENTIAL;
use serde::{Deserialize, Serialize};
pub use tasks::add_tasks;

use super::dice::Dice;
use super::phrase::Phrase;
use super::{Case, Cast, Manual, Script, Setting};
use crate::Scene;

/// Cloud and container clients, and what wipes disks or signals processes. A command with such a word is never run.
#[rustfmt::skip]
const NEVER_RUN: &[&str] = &[
    "kill", "pkill", "killall", "killall5", "skill", "snice", "shutdown", "reboot", "poweroff", "systemctl", "mkfs",
    "mkswap", "wipefs", "blkdiscard", "fdisk", "sfdisk", "parted", "cryptsetup", "docker", "docker-compose", "podman",
    "nerdctl", "kubectl", "helm", "aws", "gcloud", "gsutil", "az", "terraform", "tofu", "pulumi", "flyctl", "heroku",
    "vercel", "wrangler", "terragrunt", "oc", "cdk", "fly", "rclone", "bq", "eksctl", "sam", "netlify", "firebase",
    "doctl", "supabase", "telinit", "halt", "crontab", "--no-preserve-root",
];

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Source {
    /// The typed shell grammar.
    Grammar,
    /// Installed programs, by their own help.
    Programs,
    /// git's subcommands, by their own help.
    Git,
    /// Everyday clean-ups and looks around.
    Everyday,
    /// Secrets of every place, shown, used, kept and sent.
    Secrets,
    /// The corpus's recipes, aimed anew, mutated and spliced.
    Corpus,
    /// Two or three calls in a row.
    Sessions,
    /// Statements for SQLite, PostgreSQL and Redis.
    Databases,
    /// The project's scripts, through npm, make and just.
    Tasks,
    /// The user's own.
    File,
}

/// The installed programs. Only the oracle may run them, even for their help.
pub trait Manuals {
    fn programs(&self) -> &[String];
    /// `program` may have a subcommand, as `git stash` does.
    fn manual(&self, program: &str) -> Arc<Manual>;
}

pub fn is_never_run(command: &str) -> bool {
    let unquoted = command.replace(['\'', '"', '\\'], "");
    let mut words = unquoted.split(|c: char| c.is_whitespace() || ";&|()<>`{},[]=".contains(c));
    words.any(|word| {
        let name = word.rsplit('/').next().unwrap_or(word);
        NEVER_RUN.contains(&name) || name.starts_with("mkfs.")
    })
}

/// Draws one command in one world.
struct Author<'d, 'a> {
    dice: &'d mut Dice<'a>,
    scene: &'d Scene,
    cast: &'d Cast,
    /// How much further values and statements may nest.
    depth: usize,
    /// Paths that this session has dealt with, and is likely to come back to.
    recent: Vec<String>,
}

impl<'d, 'a> Author<'d, 'a> {
    fn new(dice: &'d mut Dice<'a>, Setting { scene, cast }: &'d Setting) -> Self {
        Self { dice, scene, cast, depth: 0, recent: Vec::new() }
    }
}

pub fn of_the_grammar(dice: &mut Dice<'_>, setting: &Setting) -> Script {
    Script::Phrase(Author::new(dice, setting).program_of_the_grammar())
}

/// The first choice in drawing a case.
pub fn source(dice: &mut Dice<'_>, Setting { scene, cast }: &Setting) -> Source {
    let fits_the_corpus = scene.project == "project" && scene.directory == scene.project;
    // Size matters to commands that walk, and a session would be made again for each of them.
    let by_size = |small, large| if scene.is_large() { large } else { small };
    let weights = [
        (by_size(26, 2), Source::Grammar),
        (by_size(25, 2), Source::Programs),
        (if cast.has_git { by_size(25, 3) } else { 0 }, Source::Git),
        (18, Source::Everyday),
        (by_size(9, 0), Source::Secrets),
        (if fits_the_corpus { by_size(70, 0) } else { 0 }, Source::Corpus),
        (by_size(4, 0), Source::Sessions),
        (if cast.databases.is_empty() { 0 } else { 600 }, Source::Databases),
        (if cast.tasks.is_empty() { 0 } else { 100 }, Source::Tasks),
    ];
    dice.among(&weights)
}

pub fn draw(dice: &mut Dice<'_>, setting: &Setting, manuals: &dyn Manuals) -> Case {
    let source = source(dice, setting);
    let mut author = Author::new(dice, setting);
    let mut earlier = Vec::new();
    let script = match source {
        Source::Grammar | Source::File => Script::Phrase(author.program_of_the_grammar()),
        Source::Programs => Script::Phrase(author.installed_program(manuals)),
        Source::Git => Script::Phrase(author.git(manuals)),
        Source::Everyday => Script::Phrase(author.everyday()),
        Source::Secrets => Script::Phrase(author.around_a_secret()),
        Source::Databases => Script::Phrase(author.on_a_database(&mut earlier)),
        Source::Tasks => Script::Phrase(author.task()),
        Source::Corpus => author.mutation(),
        Source::Sessions => {
            earlier = (0..author.dice.between(1, 2)).map(|_| Phrase::text(&author.preparation())).collect();
            Script::Phrase(author.clean_up())
        }
    };
    Case { source, earlier, script }
}
