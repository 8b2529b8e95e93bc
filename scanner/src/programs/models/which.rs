//! `which`, `type` and `whereis`.

use crate::process::Process;
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Row};
use crate::text::{Text, WORD, locations_of};

pub const ROWS: &[Row] = &[row("which type whereis", "which sh").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    match call.name() {
        "type" if call.arguments.iter().any(|word| word.starts_with('-') && word.contains('t')) => {
            print_lines(process, call.operands.iter().map(|_| Text::new(WORD)), '\n');
        }
        _ => process.print(&locations_of(&call.operands)),
    }
}
