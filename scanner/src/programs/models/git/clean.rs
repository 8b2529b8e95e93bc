//! `git clean`.

use super::pathspecs::pathspecs;
use super::place::perform;
use crate::loss::{Cleaning, Ignored, Operation};
use crate::process::{Detail, Process};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};

const INTERACTIVE: Flag = Flag::new("-i --interactive").role(Role::Negatable);
const ONLY_IGNORED: Flag = Flag::new("-X");
const ALSO_IGNORED: Flag = Flag::new("-x");
const EXCLUDE: Flag = Flag::new("-e= --exclude=");
const DIRECTORIES: Flag = Flag::new("-d");
const FORCE: Flag = Flag::new("-f --force").role(Role::Negatable);

pub const ROWS: &[Row] = &[row("clean", "")
    .options(&[("-n --dry-run", Role::DryRun)])
    .flags(&[INTERACTIVE, ONLY_IGNORED, ALSO_IGNORED, EXCLUDE, DIRECTORIES, FORCE])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let is_answered = call.has(INTERACTIVE) && !process.input(Detail::Flow).is_empty();
    let Some(pathspecs) = pathspecs(process, call, &call.operands).filter(|_| is_answered || !call.has(INTERACTIVE))
    else {
        return;
    };
    let cleaning = Cleaning {
        pathspecs,
        ignored: call
            .has(ONLY_IGNORED)
            .then_some(Ignored::Only)
            .or(call.has(ALSO_IGNORED).then_some(Ignored::Included))
            .unwrap_or(Ignored::Spared),
        // A pattern that is not known may spare nothing.
        excluded: call.values(EXCLUDE).map(|own| own.value.clone()).collect(),
        takes_directories: call.has(DIRECTORIES),
        force: call.count(FORCE).max(usize::from(is_answered)),
    };
    perform(process, Operation::Clean(cleaning));
}
