//! `git tag`.

use super::references::{FORCE, LIST, MERGED, NO_MERGED, QUERY, SHOW_TAGS, create, delete};
use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{Flow, Text};

const DELETE: Flag = Flag::new("-d --delete");

pub const ROWS: &[Row] = &[row("tag", "")
    .flags(&[FORCE, LIST, QUERY, MERGED, NO_MERGED, SHOW_TAGS, DELETE])
    .also("-m= -F= --message= --file= --cleanup= --local-user= --sort= --format=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.has(DELETE) {
        delete(process, call, "refs/tags/", true)
    } else {
        create(process, call, "refs/tags/")
    }
    process.print(&Text::opaque(Flow::default()));
}
