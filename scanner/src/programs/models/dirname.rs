//! `dirname`.

use crate::path;
use crate::process::Process;
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Row};
use crate::text::{ANY, Text};

pub const ROWS: &[Row] = &[row("dirname gdirname", "dirname src/main.py").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let parent =
        |file: &Text| if path::base_name(file).contains(ANY) { file.with(ANY) } else { file.with(path::parent(file)) };
    print_lines(process, call.operands.iter().map(parent), '\n');
}
