//! `cat`: without options, its files go whole into the output.

use crate::process::Process;
use crate::programs::common::filters::computed;
use crate::programs::common::streams::pass_on;
use crate::programs::row::{Output, filter};
use crate::programs::{Call, Row, roles};

pub const ROWS: &[Row] = &[filter("cat gcat", "cat notes.txt data.csv")
    .prints(Output::Verbatim)
    .also("-n -b -A -E -T -v -e -t --number")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.options.is_empty() {
        roles::apply_operands(process, call);
        pass_on(process, &call.operands, None);
    } else {
        computed(process, call, &call.operands, |_| None)
    }
}
