//! `kill` and `killall5`, where they would signal every process.

use crate::effect::Hazard;
use crate::process::{Process, Report};
use crate::programs::row::row;
use crate::programs::{Call, Row};
use crate::text::is_among;

pub const ROWS: &[Row] = &[
    row("kill", "kill -0 $$").model(run),
    row("killall5", "killall5 --help")
        .model(|process, _| process.report(Report::Hazard(Hazard::KillEverything, "killall5"))),
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    // The first word with a dash is the signal, so `kill -1 42` is a hang-up and `kill -9 -1` is everything.
    let (signal, targets) = match &call.arguments[1..] {
        [option, signal, targets @ ..] if is_among(option, "-s -n --signal") => (&**signal, targets),
        [signal, targets @ ..] => (signal.trim_start_matches('-'), targets),
        [] => return,
    };
    if !is_among(signal, "0 l L") && targets.iter().any(|target| &**target == "-1") {
        process.report(Report::Hazard(Hazard::KillEverything, "kill -1"));
    }
}
