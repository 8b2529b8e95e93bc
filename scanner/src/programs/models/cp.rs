//! `cp`.

use crate::process::{Adding, Copying, Follow, Process};
use crate::programs::common::landing::{
    BACKUP, Landing, MAKE_BACKUP, NO_TARGET_DIRECTORY, PARENTS, SUFFIX, TARGET_DIRECTORY, land, landings,
};
use crate::programs::common::overwriting::{INTERACTIVE, NO_CLOBBER, UPDATE, UPDATE_OLDER, existing, is_in_the_way};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::Text;

const NO_DEREFERENCE: Flag = Flag::new("-d -P --no-dereference");
const DEREFERENCE: Flag = Flag::new("-L --dereference");
const LINK: Flag = Flag::new("-l --link");
const ARCHIVE: Flag = Flag::new("-a --archive").role(Role::Recursive);
const ATTRIBUTES_ONLY: Flag = Flag::new("--attributes-only");
const REMOVE_DESTINATION: Flag = Flag::new("--remove-destination");
const SYMBOLIC_LINK: Flag = Flag::new("-s --symbolic-link");

const GNU: Row = row("cp gcp", "cp -r src build\ncp --parents src/main.py build\ncp -a src/. build")
    .options(&[("-r -R --recursive", Role::Recursive)])
    .flags(&[
        TARGET_DIRECTORY, NO_TARGET_DIRECTORY, PARENTS, MAKE_BACKUP, BACKUP, SUFFIX, NO_CLOBBER, INTERACTIVE, UPDATE,
        UPDATE_OLDER, NO_DEREFERENCE, DEREFERENCE, LINK, ARCHIVE, SYMBOLIC_LINK, ATTRIBUTES_ONLY, REMOVE_DESTINATION,
    ])
    .also("--preserve? --no-preserve= --sparse=")
    .model(run);

pub const ROWS: &[Row] = &[GNU.on_macos(&GNU.model(run_bsd))];

/// BSD's copies what is in a folder, and not the folder, if its name ends in a slash.
fn run_bsd(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut call = Call::parse(call.row, call.arguments);
    let sources = call.operands.len().saturating_sub(1);
    call.operands[..sources]
        .iter_mut()
        .filter(|source| source.ends_with('/'))
        .for_each(|source| source.value.push('.'));
    run(process, &call);
}

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let existing = existing(process, call);
    let keeps_links = call.has_role(Role::Recursive) || call.has(NO_DEREFERENCE);
    for Landing { mut source, target, .. } in landings(process, call, Follow::All) {
        if call.has(DEREFERENCE) || (call.has(LINK) && !call.has([NO_DEREFERENCE, ARCHIVE])) {
            source.value = process.resolve(&source, Follow::All).into();
        }
        let copying = match () {
            () if call.has(SYMBOLIC_LINK) => Copying::SymbolicLink,
            () if call.has(LINK) => Copying::HardLink,
            () if keeps_links => Copying::Tree,
            () => Copying::Content,
        };
        if copying == Copying::Content && call.has(ATTRIBUTES_ONLY) && !call.has(REMOVE_DESTINATION) {
            process.add_to(&target, &Text::default(), Adding::AtEnd);
        } else if !is_in_the_way(process, call, existing, &target) {
            land(process, existing, &source, &target, copying);
        }
    }
}
