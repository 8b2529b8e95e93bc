//! `unshare`.

use crate::process::{Conduct, Process, StartedShell};
use crate::programs::common::shells::command_or_shell;
use crate::programs::row::wrapper;
use crate::programs::{Call, Flag, Role, Row};

const ROOT: Flag = Flag::new("-R= --root=");

pub const ROWS: &[Row] = &[wrapper("unshare", "unshare -w build rm settings.json")
    .options(&[("-w= --wd=", Role::Enter)])
    .flags(&[ROOT])
    .also(
        "-S= -G= --setuid= --setgid= --map-user= --map-group= --map-users= --map-groups= --propagation= \
               --setgroups=",
    )
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.has(ROOT) {
        process.declare(Conduct::Starts(StartedShell::Own));
    }
    command_or_shell(process, call);
}
