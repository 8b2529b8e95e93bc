//! `paste`, whose output is worked out where it joins known lines.

use crate::process::Process;
use crate::programs::common::filters::computed;
use crate::programs::row::filter;
use crate::programs::{Call, Flag, Row};

const DELIMITERS: Flag = Flag::new("-d= --delimiters=");
const SERIAL: Flag = Flag::new("-s --serial");

pub const ROWS: &[Row] = &[filter("paste", "paste -d , notes.txt data.csv").flags(&[DELIMITERS, SERIAL]).model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let delimiter = call.value(DELIMITERS).map_or("\t", |delimiter| delimiter);
    let joins = call.has(SERIAL) && delimiter.len() == 1 && call.operands.len() <= 1;
    computed(process, call, &call.operands, |input| {
        joins.then(|| input.lines().collect::<Vec<_>>().join(delimiter) + "\n")
    });
}
