//! `rev`, whose output is worked out for known input.

use crate::process::Process;
use crate::programs::common::filters::{computed, each_line};
use crate::programs::row::filter;
use crate::programs::{Call, Row};

pub const ROWS: &[Row] = &[filter("rev", "rev notes.txt").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    computed(process, call, &call.operands, |input| Some(each_line(input, |line| line.chars().rev().collect())));
}
