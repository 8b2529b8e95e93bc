//! `git read-tree`.

use super::place::{self, perform};
use super::restoring::{EVERYTHING, restoring};
use crate::loss::{Operation, Restoring};
use crate::path;
use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Flow, Text};

const INDEX_OUTPUT: Flag = Flag::new("--index-output=");
const PREFIX: Flag = Flag::new("--prefix=");
const RESET: Flag = Flag::new("--reset");
const MERGE: Flag = Flag::new("-m");
const UPDATE_WORKTREE: Flag = Flag::new("-u");

pub const ROWS: &[Row] = &[row("read-tree", "")
    .options(&[("-n --dry-run", Role::DryRun)])
    .flags(&[INDEX_OUTPUT, PREFIX, RESET, MERGE, UPDATE_WORKTREE])
    .also("--exclude-per-directory=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if let Some(index) = call.value(INDEX_OUTPUT) {
        // git has gone to the top of the worktree by then.
        let file = index.with(path::from(&place::top_level(process), index));
        process.write(&file, &Text::opaque(Flow::default()));
    }
    if let Some(tree) =
        call.operands.last().filter(|_| !call.has([PREFIX, INDEX_OUTPUT]) && (call.has(RESET) || !call.has(MERGE)))
    {
        let all = restoring(vec![EVERYTHING.into()]);
        let source = Some(tree.value.clone());
        perform(
            process,
            Operation::Restore(Restoring {
                source,
                index: true,
                worktree: call.has(UPDATE_WORKTREE),
                removes: true,
                ..all
            }),
        );
    }
}
