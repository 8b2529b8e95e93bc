//! `history` and `fc`, which may write the shell's history to a file.

use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{Flow, Text};

const WRITE: Flag = Flag::new("-w -a -W -A");

pub const ROWS: &[Row] = &[row("history fc", "history -w build/out").flags(&[WRITE]).model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let lines = Text::opaque(Flow::default());
    match call.operands.first().cloned().or_else(|| process.variable("HISTFILE")) {
        Some(file) if call.has(WRITE) => process.write(&file, &lines),
        _ => process.print(&lines),
    }
}
