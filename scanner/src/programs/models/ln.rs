//! `ln` and `link`.

use crate::loss::Existing;
use crate::process::{Copying, Follow, Process};
use crate::programs::common::landing::{
    BACKUP, Landing, MAKE_BACKUP, NO_TARGET_DIRECTORY, SUFFIX, TARGET_DIRECTORY, land, landings,
};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};

const NO_DEREFERENCE: Flag = Flag::new("-n -h --no-dereference");
const RELATIVE: Flag = Flag::new("-r --relative");
const SYMBOLIC: Flag = Flag::new("-s --symbolic");
const FORCE: Flag = Flag::new("-f --force");

pub const ROWS: &[Row] = &[
    row("ln gln zf_ln", "ln -sf ../notes.txt build\nln notes.txt build/hard")
        .flags(&[
            TARGET_DIRECTORY, NO_TARGET_DIRECTORY, MAKE_BACKUP, BACKUP, SUFFIX, NO_DEREFERENCE, RELATIVE, SYMBOLIC,
            FORCE,
        ])
        .model(run),
    row("link glink", "link notes.txt build/hard").model(run),
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let follow = if call.has(NO_DEREFERENCE) { Follow::Parents } else { Follow::All };
    for Landing { mut source, target, .. } in landings(process, call, follow) {
        if call.has(RELATIVE) {
            source.value = process.resolve(&source, Follow::All).into();
        }
        let copying = if call.has(SYMBOLIC) { Copying::SymbolicLink } else { Copying::HardLink };
        land(process, if call.has(FORCE) { Existing::Replaced } else { Existing::Kept }, &source, &target, copying);
    }
}
