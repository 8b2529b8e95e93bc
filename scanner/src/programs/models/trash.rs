//! `trash`, `rimraf` and other programs that remove whole trees.

use crate::effect::Reach;
use crate::pattern;
use crate::process::{Manner, Process};
use crate::programs::row::{Output, row};
use crate::programs::{Call, Role, Row};
use crate::text::{is_among, is_known};

pub const ROWS: &[Row] = &[row("trash trash-put rimraf del-cli srm wipe", "trash build")
    .operands(&[Role::Delete])
    .prints(Output::Nothing)
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut trees = Vec::new();
    for operand in &call.operands {
        // These expand a quoted pattern themselves.
        match is_among(call.name(), "rimraf del-cli") && is_known(operand) && pattern::is_pattern(operand) {
            true => trees.extend(process.glob(operand)),
            false => trees.push(operand.clone()),
        }
    }
    let mut remove = |process: &mut dyn Process<'_>| trees.iter().for_each(|tree| process.delete(tree, Reach::Tree));
    // What is in the trash can be had back.
    if call.name().starts_with("trash") { process.within(Manner::Unrecorded, &mut remove) } else { remove(process) }
}
