//! `make`.

use crate::process::Process;
use crate::programs::common::environment::print_environment;
use crate::programs::row::row;
use crate::programs::unknown::run_unread;
use crate::programs::{Call, Flag, Row};

const PRINT_DATA_BASE: Flag = Flag::new("-p --print-data-base");

pub const ROWS: &[Row] = &[row("make gmake", "make --version")
    .takes_secrets()
    .flags(&[PRINT_DATA_BASE])
    .also("-C= -f= -I= -o= -W= -E= -j? -l? -O?")
    .model(run)];

/// Its recipes are not read. Its database holds the whole environment.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    run_unread(process, call.arguments);
    if call.has(PRINT_DATA_BASE) {
        print_environment(process);
    }
}
