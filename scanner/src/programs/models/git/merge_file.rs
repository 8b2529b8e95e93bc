//! `git merge-file`.

use crate::process::{Detail, Follow, Process};
use crate::programs::common::files::{edit_adding, note_emptied};
use crate::programs::common::streams::read_all;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, Flow, Text};

const STDOUT: Flag = Flag::new("-p --stdout");
const THEIRS: Flag = Flag::new("--theirs");

pub const ROWS: &[Row] = &[row("merge-file", "").flags(&[STDOUT, THEIRS]).also("-L= --marker-size=").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let [current, others @ ..] = &call.operands[..] else { return };
    if call.has(STDOUT) {
        let merged = read_all(process, &call.operands, Detail::Flow);
        return process.print(&merged.with(ANY));
    }
    let secret = others.iter().find_map(|file| {
        let real = process.resolve(file, Follow::All);
        process.peek(&real, Detail::Flow).flow.secret
    });
    // Wherever both sides have changed, the file's own lines are dropped.
    if call.has(THEIRS) {
        note_emptied(process, current);
    }
    edit_adding(process, current, &Flow { secret, ..Flow::default() });
    process.print(&Text::opaque(Flow::default()));
}
