//! `shred`: overwrites each file.

use crate::process::Process;
use crate::programs::row::{Output, row};
use crate::programs::{Call, Role, Row};
use crate::text::{ANY, Text};

pub const ROWS: &[Row] = &[row("shred gshred", "shred -n 1 -u notes.txt")
    .operands(&[Role::Edit])
    .prints(Output::Nothing)
    .also("-n= -s= --iterations= --size= --random-source=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    call.operands.iter().for_each(|file| process.write(file, &Text::new(ANY)));
}
