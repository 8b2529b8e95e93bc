//! `install`.

use crate::effect::{Change, Reach};
use crate::path;
use crate::process::{Copying, Follow, Process};
use crate::programs::common::landing::{
    BACKUP, Landing, MAKE_BACKUP, NO_TARGET_DIRECTORY, SUFFIX, TARGET_DIRECTORY, landings,
};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};

const DIRECTORY: Flag = Flag::new("-d --directory");
const ATTRIBUTES: Flag = Flag::new("-m= --mode= -o= --owner= -g= --group=");
const MAKE_PARENTS: Flag = Flag::new("-D");

pub const ROWS: &[Row] = &[row("install ginstall", "install -D -m 644 notes.txt build/a/b\ninstall -d build/c")
    .options(&[("--strip-program=", Role::Script)])
    .flags(&[TARGET_DIRECTORY, NO_TARGET_DIRECTORY, MAKE_BACKUP, BACKUP, SUFFIX, DIRECTORY, ATTRIBUTES, MAKE_PARENTS])
    .also("--strip")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.has(DIRECTORY) {
        for directory in &call.operands {
            if call.has(ATTRIBUTES) {
                process.change(Change::Metadata, directory, Follow::All, Reach::Entry);
            }
            process.make_directory(directory);
        }
        return;
    }
    for Landing { source, target, existing } in landings(process, call, Follow::All) {
        if call.has(MAKE_PARENTS) {
            process.make_directory(&target.with(path::parent(&target)));
        }
        process.copy(&source, &target, Copying::Content, existing);
    }
}
