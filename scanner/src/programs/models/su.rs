//! `su` and `runuser`.

use crate::process::{Process, StartedShell};
use crate::programs::row::wrapper;
use crate::programs::{Call, Flag, Row};
use crate::text::Text;

const USER: Flag = Flag::new("-u= --user=");
const COMMAND: Flag = Flag::new("-c= --command=");
const SESSION_COMMAND: Flag = Flag::new("--session-command=");
const SHELL: Flag = Flag::new("-s= --shell=");

pub const ROWS: &[Row] = &[
    wrapper("su", "su root -c 'rm notes.txt'")
        .takes_secrets()
        .starts(StartedShell::Own)
        .flags(&[COMMAND, SESSION_COMMAND, SHELL])
        .also("-g= -G= -w= --group= --supp-group=")
        .model(run),
    wrapper("runuser", "runuser -u root -- rm notes.txt")
        .takes_secrets()
        .starts(StartedShell::Own)
        .flags(&[USER, COMMAND, SHELL])
        .also("-g= -G= -w= --group=")
        .model(run),
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.has(USER) {
        return process.run(&call.operands);
    }
    let row = Row { options_first: false, ..*call.row };
    let call = Call::parse(&row, call.arguments);
    let after_user =
        &call.operands[call.operands.iter().position(|word| &**word != "-").map_or(call.operands.len(), |at| at + 1)..];
    let command = call.value([COMMAND, SESSION_COMMAND]).map(|text| vec![Text::new("-c"), text.clone()]);
    let program = call.value(SHELL).cloned().unwrap_or_else(|| Text::new("sh"));
    process.run(&[&[program], &command.unwrap_or_default()[..], after_user].concat());
}
