//! `watch`: its operands are shell text, unless it is told to run them as they are.

use crate::process::{Process, StartedShell};
use crate::programs::row::wrapper;
use crate::programs::{Call, Flag, Role, Row, roles};

const EXEC: Flag = Flag::new("-x --exec");

pub const ROWS: &[Row] = &[wrapper("watch", "timeout 0.3 watch -n 1 rm notes.txt")
    .starts(StartedShell::System)
    .operands(&[Role::Words])
    .flags(&[EXEC])
    .also("-n= -q= -d? --interval= --equexit=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.has(EXEC) { process.run(&call.operands) } else { roles::apply_operands(process, call) }
}
