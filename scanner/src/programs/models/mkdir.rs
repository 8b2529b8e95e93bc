//! `mkdir`, which fails without a parent or the right to write.

use crate::path;
use crate::process::{Conduct, Follow, Kind, Manner, Process, Property};
use crate::programs::common::files::{is_directory, lowers_rights};
use crate::programs::row::{Output, row};
use crate::programs::{Call, Flag, Role, Row};

const PARENTS: Flag = Flag::new("-p --parents");
const MODE: Flag = Flag::new("-m= --mode=");

pub const ROWS: &[Row] = &[row("mkdir gmkdir zf_mkdir", "mkdir -p -m 755 build/a/b")
    .operands(&[Role::MakeDirectory])
    .prints(Output::Nothing)
    .flags(&[PARENTS, MODE])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    for directory in &call.operands {
        let real = process.resolve(directory, Follow::All);
        let has_parent = call.has(PARENTS) || is_directory(process, path::parent(&real));
        match has_parent && process.is(&real, Property::Own) {
            true => process.make_directory(directory),
            false => process.within(Manner::MayFail, &mut |process| process.make_directory(directory)),
        }
        if call.value(MODE).is_some_and(|mode| lowers_rights(mode, Kind::Directory)) {
            process.declare(Conduct::Restricts(real));
        }
    }
}
