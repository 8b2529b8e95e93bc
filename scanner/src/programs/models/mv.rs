//! `mv`.

use crate::process::{Copying, Follow, Process};
use crate::programs::common::landing::{
    BACKUP, Landing, MAKE_BACKUP, NO_TARGET_DIRECTORY, SUFFIX, TARGET_DIRECTORY, land, landings,
};
use crate::programs::common::overwriting::{
    FORCE, INTERACTIVE, NO_CLOBBER, UPDATE, UPDATE_OLDER, existing, is_in_the_way,
};
use crate::programs::row::row;
use crate::programs::{Call, Row};

pub const ROWS: &[Row] = &[row("mv gmv zf_mv", "mv notes.txt data.csv build\nmv -b -t build notes.txt")
    .flags(&[
        TARGET_DIRECTORY, NO_TARGET_DIRECTORY, MAKE_BACKUP, BACKUP, SUFFIX, NO_CLOBBER, INTERACTIVE, FORCE, UPDATE,
        UPDATE_OLDER,
    ])
    .also("--exchange")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let existing = existing(process, call);
    for Landing { source, target, .. } in landings(process, call, Follow::All) {
        if !is_in_the_way(process, call, existing, &target) {
            land(process, existing, &source, &target, Copying::Move);
        }
    }
}
