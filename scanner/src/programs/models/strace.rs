//! `strace`, whose output may go to a command.

use crate::process::Process;
use crate::programs::row::wrapper;
use crate::programs::{Call, Flag, Role, Row, roles};
use crate::text::{ANY, Text};

const OUTPUT: Flag = Flag::new("-o= --output=");

pub const ROWS: &[Row] = &[wrapper("strace", "strace -e trace=none -o build/out rm notes.txt")
    .options(&[("-E= --env=", Role::Export)])
    .flags(&[OUTPUT])
    .also("-a= -b= -e= -I= -O= -p= -P= -s= -S= -u= -U= -X= --trace= --attach= --user= --string-limit=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    for output in call.values(OUTPUT) {
        match output.strip_prefix(['|', '!']) {
            Some(command) => process.run_in_shell(&output.with(command)),
            None => process.write(output, &Text::new(ANY)),
        }
    }
    roles::apply_operands(process, call);
}
