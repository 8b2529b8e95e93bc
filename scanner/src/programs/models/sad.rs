//! `sad`.

use crate::process::{Detail, Process};
use crate::programs::common::files::edit;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};

const COMMIT: Flag = Flag::new("-k --commit");

pub const ROWS: &[Row] =
    &[row("sad", "echo notes.txt | sad -k a b").takes_secrets().flags(&[COMMIT]).also("-f= -p=").model(run)];

/// sad edits the files that are named on its input.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let names = process.input(Detail::Exact);
    for name in names.lines().filter(|_| call.has(COMMIT)) {
        edit(process, &names.with(name));
    }
}
