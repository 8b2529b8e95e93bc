//! `tee` and `sponge`.

use crate::process::{Adding, Detail, Process};
use crate::programs::common::streams::pass_on;
use crate::programs::row::{Output, filter};
use crate::programs::{Call, Flag, Role, Row};

const ADD_TO_END: Flag = Flag::new("-a");
const APPEND: Flag = Flag::new("--append");

pub const ROWS: &[Row] = &[
    filter("tee gtee", "echo x | tee -a notes.txt build/out").flags(&[ADD_TO_END, APPEND]).model(run),
    filter("sponge", "sort notes.txt | sponge notes.txt")
        .operands(&[Role::Write])
        .prints(Output::Verbatim)
        .flags(&[ADD_TO_END])
        .model(run),
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let input = process.input(Detail::Exact);
    let files = &call.operands[..call.operands.len().min(if call.row.name() == "tee" { usize::MAX } else { 1 })];
    for file in files {
        if call.has([ADD_TO_END, APPEND]) {
            process.add_to(file, &input, Adding::AtEnd)
        } else {
            process.write(file, &input)
        }
    }
    files.iter().for_each(|file| pass_on(process, &[], Some(file)));
    if call.row.name() == "tee" || call.operands.is_empty() {
        process.print(&input);
    }
}
