//! Shells with a syntax of their own: `fish`, `csh` and `nu`.

use crate::effect::Cause;
use crate::process::{Detail, Manner, Process, Report, StartedShell};
use crate::programs::row::row;
use crate::programs::secrets::run_unknown;
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, Text};

const COMMAND: Flag = Flag::new("-c= --command=");

pub const ROWS: &[Row] = &[row("fish csh tcsh nu", "fish -c 'rm notes.txt'")
    .takes_secrets()
    .starts(StartedShell::Own)
    .options_first()
    .flags(&[COMMAND])
    .model(run)];

/// A shell with another syntax. Its simple commands read much like ours, so that reading is taken as a guess.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let code = call.value(COMMAND).cloned().unwrap_or_else(|| process.input(Detail::Exact));
    if code.starts_with(ANY) {
        process.report(Report::UnknownCode(&code, Cause::Code));
    }
    // By way of `sh`, because the text is surely a command, and what is uncertain in it then counts too.
    process.within(Manner::Guess, &mut |process| process.run(&[Text::new("sh"), Text::new("-c"), code.clone()]));
    run_unknown(process, call.arguments);
}
