//! `head` and `tail`, whose output is worked out for known input.

use crate::process::{Channel, Circumstance, Conduct, Detail, Process, Stream};
use crate::programs::common::filters::computed;
use crate::programs::common::streams::{read_all, some_lines};
use crate::programs::row::{Output, filter};
use crate::programs::{Call, Flag, Row};
use crate::text::is_known;

const BYTES: Flag = Flag::new("-c= --bytes=");
const LINES: Flag = Flag::new("-n= --lines=");

pub const ROWS: &[Row] = &[
    filter("head ghead", "head -n 1 notes.txt").prints(Output::Lines).flags(&[BYTES, LINES]).model(run),
    filter("tail gtail", "tail -n 1 notes.txt")
        .prints(Output::Lines)
        .flags(&[BYTES, LINES])
        .also("-s= --pid=")
        .model(run),
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.has(BYTES) {
        return computed(process, call, &call.operands, |_| None);
    }
    let legacy =
        call.arguments.get(1).and_then(|first| first.strip_prefix('-')).filter(|count| count.parse::<usize>().is_ok());
    let count = call.value(LINES).map(|count| &**count).or(legacy).unwrap_or("10");
    let exact = process.holds(Circumstance::OutputMatters);
    let input = read_all(process, &call.operands, Detail::exact_if(exact));
    // It seeks back to the end of its last line, which it cannot do in a pipe.
    if call.operands.is_empty() && !matches!(process.channel(Stream::Input), Channel::Pipe { .. }) {
        process.declare(Conduct::LeavesInput);
    }
    let lines: Vec<&str> = input.split_inclusive('\n').collect();
    let ordered = is_known(&input) && !input.flow.partial && call.operands.len() <= 1;
    let kept = match (count.parse::<usize>().ok().filter(|_| ordered), call.row.name(), count.starts_with('+')) {
        (Some(count), "head", _) => &lines[..count.min(lines.len())],
        (Some(first), _, true) => &lines[first.saturating_sub(1).min(lines.len())..],
        (Some(count), _, false) => &lines[lines.len().saturating_sub(count)..],
        (None, ..) => return process.print(&some_lines(input)),
    };
    process.print(&input.with(kept.concat()));
}
