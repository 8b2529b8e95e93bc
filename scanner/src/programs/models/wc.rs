//! `wc`.

use crate::process::{Channel, Circumstance, Detail, Process, Stream};
use crate::programs::row::{Output, filter};
use crate::programs::{Call, Flag, Row, roles};
use crate::text::{NUMBER, Text};

const LINES: Flag = Flag::new("-l --lines");
const WORDS: Flag = Flag::new("-w --words");

pub const ROWS: &[Row] = &[filter("wc gwc", "wc -l notes.txt")
    .prints(Output::Line(NUMBER))
    .flags(&[LINES, WORDS])
    .also("-c --bytes")
    .model(run)];

/// Counts known input. What is on the disk is not read for this, since a count tells nothing of it.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let is_piped = matches!(process.channel(Stream::Input), Channel::Pipe { .. } | Channel::Text(_));
    let input = (is_piped
        && call.operands.is_empty()
        && call.arguments.len() == 2
        && process.holds(Circumstance::OutputMatters))
    .then(|| process.input(Detail::Exact))
    .filter(|input| {
        input.is_ascii() && !input.flow.partial && input.flow.file.is_none() && input.flow.exposes().is_none()
    });
    let count = input.and_then(|input| match call.options.first()? {
        given if given.is(LINES) => Some(input.matches('\n').count()),
        given if given.is(WORDS) => Some(input.split_ascii_whitespace().count()),
        _ => Some(input.len()),
    });
    match count {
        Some(count) => process.print(&Text::new(format!("{count}\n"))),
        None => roles::apply_operands(process, call),
    }
}
