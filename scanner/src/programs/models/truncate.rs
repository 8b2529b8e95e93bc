//! `truncate`.

use crate::process::{Fate, Follow, Process};
use crate::programs::common::files::edit;
use crate::programs::row::{Output, row};
use crate::programs::{Call, Flag, Role, Row};

const SIZE: Flag = Flag::new("-s= --size=");

pub const ROWS: &[Row] = &[row("truncate gtruncate", "truncate -s 0 notes.txt")
    .operands(&[Role::Edit])
    .prints(Output::Nothing)
    .flags(&[SIZE])
    .also("-r= --reference=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    // A size that can only grow cuts nothing off.
    let grows = call.value(SIZE).is_some_and(|size| size.starts_with(['+', '>', '%']));
    for file in &call.operands {
        let path = process.resolve(file, Follow::All);
        if !grows {
            process.account(Fate::Emptied(&path), file);
        }
        edit(process, file);
    }
}
