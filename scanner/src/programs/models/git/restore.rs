//! `git restore`.

use super::pathspecs::PATHSPEC_FROM_FILE;
use super::place::perform;
use super::restoring::{PATCH, chosen, restoring};
use crate::loss::{Operation, Restoring};
use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};

const STAGED: Flag = Flag::new("-S --staged").role(Role::Negatable);
const SOURCE: Flag = Flag::new("-s= --source=").role(Role::Negatable);
const WORKTREE: Flag = Flag::new("-W --worktree").role(Role::Negatable);
const OVERLAY: Flag = Flag::new("--overlay").role(Role::Negatable);
const RECURSE_SUBMODULES: Flag = Flag::new("--recurse-submodules?").role(Role::Negatable);

pub const ROWS: &[Row] = &[row("restore", "")
    .flags(&[PATHSPEC_FROM_FILE, PATCH, STAGED, SOURCE, WORKTREE, OVERLAY, RECURSE_SUBMODULES])
    .also("--conflict=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let Some(chosen) = chosen(process, call, &call.operands) else { return };
    let index = call.has(STAGED);
    let restoring = Restoring {
        source: call.value(SOURCE).map(|own| &**own).or(index.then_some("HEAD")).map(str::to_owned),
        index,
        worktree: !index || call.has(WORKTREE),
        removes: !call.has(OVERLAY),
        recurses: call.has(RECURSE_SUBMODULES),
        ..restoring(chosen)
    };
    perform(process, Operation::Restore(restoring));
}
