//! `yes`.

use crate::process::Process;
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Row};
use crate::text::Text;

pub const ROWS: &[Row] = &[row("yes", "yes | head -n 1").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let line = if call.operands.is_empty() { Text::new("y") } else { Text::join(&call.operands, " ") };
    print_lines(process, [line.clone(), line], '\n');
}
