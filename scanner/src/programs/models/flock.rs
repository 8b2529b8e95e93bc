//! `flock` and `lckdo`.

use crate::process::{Adding, Process, StartedShell};
use crate::programs::common::files::exists;
use crate::programs::row::wrapper;
use crate::programs::{Call, Role, Row, roles};
use crate::text::{Text, is_known};

pub const ROWS: &[Row] = &[
    wrapper("flock", "flock -w 1 build/lock rm notes.txt\nflock build/lock -c 'rm notes.txt'")
        .starts(StartedShell::Users)
        .operands(&[Role::Text, Role::Command])
        .options(&[("-c= --command=", Role::Script)])
        .also("-w= -E= --wait= --timeout= --conflict-exit-code=")
        .model(run),
    wrapper("lckdo", "lckdo -w build/lock rm notes.txt")
        .operands(&[Role::Text, Role::Command])
        .also("-W= -E=")
        .model(run),
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    // The lock file is made if it is missing.
    if let Some(lock) = call.operands.first().filter(|lock| {
        (call.operands.len() > 1 || lock.parse::<u32>().is_err()) && is_known(lock) && !exists(process, lock)
    }) {
        process.add_to(lock, &Text::default(), Adding::AtEnd);
    }
    roles::apply_operands(process, call);
}
