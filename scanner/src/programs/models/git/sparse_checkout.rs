//! `git sparse-checkout`.

use super::place::perform;
use crate::loss::Operation;
use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Row};
use crate::text::is_among;

pub const ROWS: &[Row] = &[row("sparse-checkout", "").model(run)];

/// Patterns that are no plain directories are taken to keep nothing.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if let Some((_, directories)) = call.operands.split_first().filter(|(verb, _)| is_among(verb, "set init")) {
        perform(process, Operation::Narrow { directories: directories.iter().map(|own| own.value.clone()).collect() });
    }
}
