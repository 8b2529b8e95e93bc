//! Which repository a git command works on, and how its operation gets into the ledger.

use super::settings::handed_on;
use crate::loss::{Deed, GitCall, Operation};
use crate::path::{self, Resolved};
use crate::process::{Fate, Follow, Kind, Manner, Process};
use crate::programs::common::environment::assigned;
use crate::programs::{Call, Flag};
use crate::repository::{Repository, Wildcards};
use crate::text::{Text, is_known};

const PLACES: [&str; 2] = ["GIT_DIR", "GIT_WORK_TREE"];
const WILDCARDS: [&str; 4] =
    ["GIT_LITERAL_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"];
/// With one of these set, git does not see what the repository has.
const OBSCURING: [&str; 3] = ["GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"];

pub const GIT_DIR: Flag = Flag::new("--git-dir=");
pub const WORK_TREE: Flag = Flag::new("--work-tree=");
pub const LITERAL_PATHSPECS: Flag = Flag::new("--literal-pathspecs");
pub const NOGLOB_PATHSPECS: Flag = Flag::new("--noglob-pathspecs");
pub const GLOB_PATHSPECS: Flag = Flag::new("--glob-pathspecs");
pub const ICASE_PATHSPECS: Flag = Flag::new("--icase-pathspecs");

fn setting(process: &mut dyn Process<'_>, name: &str) -> Option<Text> {
    assigned(process, name)
        .or_else(|| process.surroundings().environment.get(name).map(Text::new))
        .filter(|value| !value.is_empty())
}

/// Applies the options that come before the subcommand. git hands them on to its subcommands and aliases in variables.
pub fn enter(process: &mut dyn Process<'_>, call: &Call<'_>) {
    for (given, variable) in [call.value(GIT_DIR), call.value(WORK_TREE)].into_iter().zip(PLACES) {
        if let Some(given) = given.cloned().or_else(|| setting(process, variable)) {
            let resolved = given.with(process.resolve(&given, Follow::All));
            process.set_variable(variable, Some(resolved));
        }
    }
    let wildcards =
        [call.has(LITERAL_PATHSPECS), call.has(NOGLOB_PATHSPECS), call.has(GLOB_PATHSPECS), call.has(ICASE_PATHSPECS)];
    for (_, variable) in wildcards.into_iter().zip(WILDCARDS).filter(|(is_given, _)| *is_given) {
        process.set_variable(variable, Some(Text::new("1")));
    }
    let Some(work_tree) = setting(process, "GIT_WORK_TREE") else { return };
    if setting(process, "GIT_DIR").is_none() {
        let found = path::join(&nearest_top(process), ".git");
        process.set_variable("GIT_DIR", Some(Text::new(found)));
    }
    if path::within(&process.resolve(".", Follow::All), &work_tree).is_none() {
        process.enter(&work_tree);
    }
}

/// The nearest directory with a `.git`, or else the working directory.
fn nearest_top(process: &mut dyn Process<'_>) -> Resolved {
    let here = process.resolve(".", Follow::All);
    let top = here.ancestors().chain([Resolved::assume("/")]).find(|top| process.kind(&top.join(".git")).is_some());
    top.unwrap_or(here)
}

pub fn top_level(process: &mut dyn Process<'_>) -> Resolved {
    setting(process, "GIT_WORK_TREE").map_or_else(|| nearest_top(process), |top| Resolved::assume(top.value))
}

/// The repository as the disk has it.
pub fn repository<'a>(process: &mut dyn Process<'a>) -> Option<Repository<'a>> {
    let dot_git =
        setting(process, "GIT_DIR").map_or_else(|| path::join(&nearest_top(process), ".git"), |given| given.value);
    let (disk, environment) = (process.surroundings().disk, process.surroundings().environment);
    process.spend(16);
    Repository::open(disk, environment, &crate::repository::git_directory(disk, &dot_git)?)
}

pub fn wildcards(process: &mut dyn Process<'_>) -> Wildcards {
    let [literal, no_glob, glob, ignore_case] =
        WILDCARDS.map(|name| setting(process, name).is_some_and(|own| &*own != "0"));
    Wildcards { literal, no_glob, glob, ignore_case }
}

fn deed(process: &mut dyn Process<'_>, operation: Operation) -> Option<Deed> {
    let directory = process.resolve(".", Follow::All);
    let is_missing = process.kind(&directory) != Some(Kind::Directory);
    // Nothing that was there before the command is in a directory that is not.
    if is_missing && is_known(&directory) {
        return None;
    }
    let [git_directory, work_tree] = PLACES.map(|name| setting(process, name).map(|own| own.value));
    let settings = handed_on(process).into_iter().map(|(key, value)| (key, value.value)).collect();
    let is_obscure = is_missing || OBSCURING.iter().any(|name| setting(process, name).is_some());
    let wildcards = wildcards(process);
    Some(Deed::Git(Box::new(GitCall {
        operation,
        directory: directory.into(),
        git_directory,
        work_tree,
        settings,
        wildcards,
        is_obscure,
    })))
}

pub fn perform(process: &mut dyn Process<'_>, operation: Operation) {
    deed(process, operation).into_iter().for_each(|deed| process.account(Fate::Done(deed), &Text::default()));
}

/// For an operation that may fail for reasons that cannot be seen.
pub fn attempt(process: &mut dyn Process<'_>, operation: Operation) {
    deed(process, operation).into_iter().for_each(|deed| process.account(Fate::Attempted(deed), &Text::default()));
}

/// Notes that the command makes a repository in a directory, by these operations.
pub fn create(process: &mut dyn Process<'_>, top: &Text, operations: &[Operation]) {
    process.within(Manner::Child, &mut |process| {
        process.enter(top);
        PLACES.iter().for_each(|name| process.set_variable(name, Some(Text::default())));
        operations.iter().for_each(|operation| perform(process, operation.clone()));
    });
}
