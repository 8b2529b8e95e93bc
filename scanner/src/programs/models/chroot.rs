//! `chroot`.

use crate::process::{Language, Process, StartedShell};
use crate::programs::common::shells::from_input;
use crate::programs::row::wrapper;
use crate::programs::{Call, Flag, Role, Row, roles};

const SKIP_CHDIR: Flag = Flag::new("--skip-chdir");

pub const ROWS: &[Row] = &[wrapper("chroot", "chroot --skip-chdir / rm notes.txt")
    .starts(StartedShell::Own)
    .operands(&[Role::Text, Role::Command])
    .flags(&[SKIP_CHDIR])
    .also("--userspec= --groups=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if let Some(root) = call.operands.first().filter(|_| !call.has(SKIP_CHDIR)) {
        process.enter(root);
    }
    if call.operands.len() > 1 { roles::apply_operands(process, call) } else { from_input(process, Language::Sh, &[]) }
}
