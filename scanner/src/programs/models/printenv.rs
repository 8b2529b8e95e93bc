//! `printenv`.

use crate::process::Process;
use crate::programs::common::environment::print_environment;
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Row};
use crate::text::Text;

pub const ROWS: &[Row] = &[row("printenv", "printenv HOME").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.operands.is_empty() {
        return print_environment(process);
    }
    let values: Vec<Text> = call.operands.iter().filter_map(|name| process.variable(name)).collect();
    print_lines(process, values, '\n');
}
