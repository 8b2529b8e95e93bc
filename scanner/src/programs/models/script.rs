//! `script`: runs a shell, and keeps a log of it.

use crate::process::{Language, Process, StartedShell};
use crate::programs::common::shells::from_input;
use crate::programs::row::{row, wrapper};
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{ANY, Text};

const SCRIPT: Row = row("script", "")
    .options(&[("-B= -I= -O= -T= -t? --log-io= --log-in= --log-out= --log-timing= --timing?", Role::Log)])
    .flags(&[COMMAND])
    .also("-E= -m= -o= --echo= --logging-format= --output-limit=");

const COMMAND: Flag = Flag::new("-c= --command=");

const BSD: Row =
    wrapper("script", "").starts(StartedShell::Users).operands(&[Role::Log, Role::Command]).also("-t= -T=");

pub const ROWS: &[Row] = &[wrapper("script", "script -qc 'rm notes.txt' build/out")
    .starts(StartedShell::Users)
    .operands(&[Role::Command])
    .on_macos(&BSD)
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let own = Call::parse(&SCRIPT, call.arguments);
    let default = [Text::new("typescript")];
    own.with_role(Role::Log)
        .chain(own.operands.iter().chain(&default).take(1))
        .for_each(|log| process.write(log, &Text::new(ANY)));
    match (own.value(COMMAND), &call.operands[..]) {
        (Some(text), _) => process.run_in_shell(text),
        // BSD's takes the command after the file.
        (None, [_, command @ ..]) if !command.is_empty() => process.run(command),
        (None, _) => from_input(process, Language::Sh, &[]),
    }
}
