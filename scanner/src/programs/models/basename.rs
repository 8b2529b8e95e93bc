//! `basename`.

use crate::path;
use crate::process::Process;
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, NAME, Text};

const SUFFIX: Flag = Flag::new("-s= --suffix=");

pub const ROWS: &[Row] =
    &[row("basename gbasename", "basename src/main.py .py").flags(&[SUFFIX]).also("-a --multiple").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let (files, suffix) = match &call.operands[..] {
        [_, suffix] if call.options.is_empty() => (&call.operands[..1], Some(suffix)),
        files => (files, call.value(SUFFIX)),
    };
    let name = |file: &Text| {
        let name = path::base_name(file);
        let name = name.rsplit_once(ANY).map_or(name.into(), |(_, known)| format!("{NAME}{known}"));
        file.with(
            suffix.and_then(|suffix| name.strip_suffix(&**suffix)).filter(|stem| !stem.is_empty()).unwrap_or(&name),
        )
    };
    print_lines(process, files.iter().map(name), '\n');
}
