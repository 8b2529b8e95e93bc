//! `mktemp`: makes a file of a fresh name, and prints that.

use crate::path;
use crate::process::Process;
use crate::programs::common::files::is_directory;
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, FRESH, Text};

const PARENT: Flag = Flag::new("-p=");
const TMPDIR: Flag = Flag::new("--tmpdir?");
const IN_TMPDIR: Flag = Flag::new("-t");
const DRY_RUN: Flag = Flag::new("-u --dry-run");
const DIRECTORY: Flag = Flag::new("-d --directory");

pub const ROWS: &[Row] = &[row("mktemp gmktemp", "mktemp -p build x.XXXX")
    .flags(&[PARENT, TMPDIR, IN_TMPDIR, DRY_RUN, DIRECTORY])
    .also("--suffix=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let template = call.operands.first();
    let directory = match call.value([PARENT, TMPDIR]) {
        Some(directory) => directory.value.clone(),
        None if template.is_some() && !call.has([IN_TMPDIR, TMPDIR]) => String::new(),
        None => process
            .variable("TMPDIR")
            .filter(|directory| !directory.is_empty())
            .map_or("/tmp".into(), |text| text.value),
    };
    let stem = template.map_or("tmp.", |template| template.split("XXX").next().unwrap_or_default());
    let name = path::join(&directory, &format!("{stem}{}", process.fresh_name()));
    let mut file = Text {
        value: name.replace(ANY, &FRESH.to_string()),
        ..template.or(call.value([PARENT, TMPDIR])).cloned().unwrap_or_default()
    };
    // Where it is told to use a directory that is not there, it prints nothing.
    let is_told = template.is_some() || call.value([PARENT, TMPDIR]).is_some();
    let may_fail = is_told && name.contains('/') && !is_directory(process, path::parent(&name));
    match (call.has(DRY_RUN), call.has(DIRECTORY)) {
        (true, _) => {}
        (false, true) => process.make_directory(&file),
        (false, false) => process.write(&file, &Text::default()),
    }
    file.flow.partial |= may_fail;
    print_lines(process, [file], '\n');
}
