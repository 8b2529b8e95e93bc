//! `enc2xs`, which compiles Perl's encoding tables.

use crate::process::{Detail, Process};
use crate::programs::common::streams::read_all;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::ANY;

const OUTPUT: Flag = Flag::new("-o=");

pub const ROWS: &[Row] = &[row("enc2xs", "enc2xs build/out notes.txt").flags(&[OUTPUT]).also("-f= -n= -M=").model(run)];

/// Without `-o`, the first operand is the output.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut files = call.value(OUTPUT).into_iter().chain(&call.operands);
    let Some(output) = files.next() else { return };
    let tables = read_all(process, &files.cloned().collect::<Vec<_>>(), Detail::Flow);
    process.write(output, &tables.with(ANY));
}
