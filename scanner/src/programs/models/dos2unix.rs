//! `dos2unix` and its kin.

use crate::process::{Detail, Process};
use crate::programs::row::{Output, row};
use crate::programs::{Call, Flag, Role, Row, roles};
use crate::text::ANY;

const NEWFILE: Flag = Flag::new("-n --newfile");

pub const ROWS: &[Row] = &[row("dos2unix unix2dos mac2unix", "dos2unix notes.txt")
    .operands(&[Role::Edit])
    .prints(Output::Nothing)
    .options(&[("-i? --info?", Role::DryRun)])
    .flags(&[NEWFILE])
    .also("-c=")
    .model(run)];

/// With `-n` the operands are pairs of a file and its converted copy.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if !call.has(NEWFILE) {
        return roles::apply_operands(process, call);
    }
    for pair in call.operands.chunks_exact(2) {
        let content = process.read(&pair[0], Detail::Flow);
        process.write(&pair[1], &content.with(ANY));
    }
}
