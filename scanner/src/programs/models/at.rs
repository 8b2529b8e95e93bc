//! `at`: runs a script later.

use crate::process::{Language, Process, ShellCode};
use crate::programs::common::shells::from_input;
use crate::programs::row::wrapper;
use crate::programs::{Call, Flag, Row};

const SCRIPT_FILE: Flag = Flag::new("-f=");

pub const ROWS: &[Row] =
    &[wrapper("at batch", "echo 'rm notes.txt' | at now").flags(&[SCRIPT_FILE]).also("-q= -t=").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    match call.value(SCRIPT_FILE) {
        Some(file) => process.start_shell(Language::Sh, ShellCode::File(file), &[]),
        None => from_input(process, Language::Sh, &[]),
    }
}
