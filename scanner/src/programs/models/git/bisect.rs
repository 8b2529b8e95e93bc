//! `git bisect run`.

use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Row};

pub const ROWS: &[Row] = &[row("bisect", "").options_first().model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if let Some((_, command)) = call.operands.split_first().filter(|(verb, _)| &***verb == "run") {
        process.run(command);
    }
}
