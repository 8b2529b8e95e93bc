//! `rmdir`.

use crate::effect::Reach;
use crate::path;
use crate::process::{Follow, Manner, Process};
use crate::programs::row::{Output, row};
use crate::programs::{Call, Flag, Role, Row, roles};

const PARENTS: Flag = Flag::new("-p --parents");

pub const ROWS: &[Row] = &[row("rmdir grmdir zf_rmdir", "mkdir build/a; rmdir build/a")
    .operands(&[Role::Delete])
    .prints(Output::Nothing)
    .flags(&[PARENTS])
    .model(run)];

/// It removes only what is empty.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    process.within(Manner::Unrecorded, &mut |process| {
        roles::apply_operands(process, call);
        for directory in call.operands.iter().filter(|_| call.has(PARENTS)) {
            for parent in path::ancestors(directory.trim_end_matches('/')).skip(1) {
                let real = process.resolve(parent, Follow::Parents);
                if process.list(&real, 2).len() > 1 {
                    break;
                }
                process.delete(&directory.with(parent), Reach::Entry);
            }
        }
    });
}
