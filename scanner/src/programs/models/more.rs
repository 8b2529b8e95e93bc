//! `more`.

use crate::process::{Channel, Detail, Process, Stream};
use crate::programs::row::{Output, filter};
use crate::programs::{Call, Row, roles};

pub const ROWS: &[Row] = &[filter("more", "more notes.txt").prints(Output::Verbatim).also("-n= --lines=").model(run)];

/// It shows what is piped to it before its files.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if !call.operands.is_empty() && process.channel(Stream::Input) != Channel::Terminal {
        let input = process.input(Detail::Exact);
        process.print(&input);
    }
    roles::apply_operands(process, call);
}
