//! `git reset`.

use super::pathspecs::PATHSPEC_FROM_FILE;
use super::restoring::{PATCH, chosen, restoring, with_revision};
use crate::loss::{Operation, ResetMode, Restoring};
use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};

const SOFT: Flag = Flag::new("--soft");
const MIXED: Flag = Flag::new("--mixed");
const HARD: Flag = Flag::new("--hard");
const MERGE: Flag = Flag::new("--merge");
const KEEP: Flag = Flag::new("--keep");
const RECURSE_SUBMODULES: Flag = Flag::new("--recurse-submodules?").role(Role::Negatable);

pub const ROWS: &[Row] = &[row("reset", "")
    .flags(&[PATHSPEC_FROM_FILE, PATCH, SOFT, MIXED, HARD, MERGE, KEEP, RECURSE_SUBMODULES])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    use ResetMode::{Hard, Keep, Merge, Mixed, Soft};
    let mode = match call.last_of([SOFT, MIXED, HARD, MERGE, KEEP]) {
        Some(given) if given.is(SOFT) => Soft,
        Some(given) if given.is(HARD) => Hard,
        Some(given) if given.is(MERGE) => Merge,
        Some(given) if given.is(KEEP) => Keep,
        _ => Mixed,
    };
    with_revision(process, call, |process, revision, paths| {
        let revision = revision.map_or("HEAD", |own| own).to_owned();
        if paths.is_empty() && !call.has([PATCH, PATHSPEC_FROM_FILE]) {
            return Some(Operation::Reset { revision, mode, recurses: call.has(RECURSE_SUBMODULES) });
        }
        let restoring = restoring(chosen(process, call, paths).filter(|_| mode == Mixed)?);
        Some(Operation::Restore(Restoring {
            source: Some(revision),
            index: true,
            worktree: false,
            removes: true,
            is_strict: false,
            ..restoring
        }))
    });
}
