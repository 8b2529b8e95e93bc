//! `stat`, whose output has a known shape in a few formats.

use crate::process::Process;
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{NUMBER, Text};

const FORMAT: Flag = Flag::new("-c= --format=");

pub const ROWS: &[Row] = &[row("stat gstat", "stat -c %s notes.txt").flags(&[FORMAT]).also("-f= --printf=").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    match call.value(FORMAT).map(|format| &**format) {
        Some("%n") => print_lines(process, call.operands.iter().cloned(), '\n'),
        Some("%s" | "%Y" | "%a" | "%u" | "%g") => print_lines(process, [Text::new(NUMBER)], '\n'),
        _ => process.print(&Text::opaque(Default::default())),
    }
}
