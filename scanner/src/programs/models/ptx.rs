//! `ptx`.

use crate::process::{Detail, Process};
use crate::programs::row::filter;
use crate::programs::{Call, Flag, Row, roles};
use crate::text::ANY;

const TRADITIONAL: Flag = Flag::new("-G --traditional");

pub const ROWS: &[Row] = &[filter("ptx", "ptx -w 40 notes.txt")
    .flags(&[TRADITIONAL])
    .also(
        "-w= -g= -b= -i= -o= -F= -M= -S= -W= --width= --gap-size= --break-file= --ignore-file= --only-file= \
               --flag-truncation= --macro-name= --sentence-regexp= --word-regexp=",
    )
    .model(run)];

/// In its traditional mode, the second operand of ptx is the output.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    match &call.operands[..] {
        [input, output, ..] if call.has(TRADITIONAL) => {
            let content = process.read(input, Detail::Flow);
            process.write(output, &content.with(ANY));
        }
        _ => roles::apply_operands(process, call),
    }
}
