//! `git checkout`, of a branch or of files.

use super::pathspecs::PATHSPEC_FROM_FILE;
use super::restoring::{PATCH, chosen, restoring, with_revision};
use super::switching::{DETACH, FORCE, MERGE, NEW_BRANCH, ORPHAN, RECURSE_SUBMODULES, RESET_BRANCH, TRACK, switching};
use crate::loss::{Operation, Restoring};
use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::Text;

const NO_OVERLAY: Flag = Flag::new("--no-overlay").role(Role::Negatable);

pub const ROWS: &[Row] = &[row("checkout", "")
    .flags(&[
        PATHSPEC_FROM_FILE, PATCH, TRACK, NEW_BRANCH, RESET_BRANCH, ORPHAN, FORCE, MERGE, DETACH, RECURSE_SUBMODULES,
        NO_OVERLAY,
    ])
    .also("--ours --theirs --conflict=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    with_revision(process, call, |process, revision, paths| {
        if paths.is_empty() && !call.has([PATCH, PATHSPEC_FROM_FILE]) {
            // An orphan keeps the files here, and loses them in `git switch`.
            let start = Text::new("HEAD");
            return Some(Operation::Switch(switching(call, revision.or(call.has(ORPHAN).then_some(&start)))));
        }
        Some(Operation::Restore(Restoring {
            source: revision.map(|own| own.value.clone()),
            index: revision.is_some(),
            removes: call.has([NO_OVERLAY, PATCH]),
            recurses: call.has(RECURSE_SUBMODULES),
            ..restoring(chosen(process, call, paths).filter(|_| !call.has([NEW_BRANCH, RESET_BRANCH, ORPHAN]))?)
        }))
    });
}
