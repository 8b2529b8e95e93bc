//! `unzip`.

use crate::loss::Existing;
use crate::path;
use crate::process::{Detail, Process};
use crate::programs::common::archives::{absolute, extract};
use crate::programs::common::files::exists;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};

const TO_STDOUT: Flag = Flag::new("-p -c");
const NEVER_OVERWRITE: Flag = Flag::new("-n");
const OVERWRITE: Flag = Flag::new("-o");
const DIRECTORY: Flag = Flag::new("-d=");
const JUNK_PATHS: Flag = Flag::new("-j");

pub const ROWS: &[Row] = &[row("unzip", "zip -q build/a.zip notes.txt; unzip -qo build/a.zip -d src")
    .takes_secrets()
    .options(&[("-l -t -v -Z", Role::DryRun)])
    .flags(&[TO_STDOUT, NEVER_OVERWRITE, OVERWRITE, DIRECTORY, JUNK_PATHS])
    .also("-P= -x=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let [archive, wanted @ ..] = &call.operands[..] else { return };
    let suffixed = archive.with(format!("{}.zip", archive.value));
    let archive = if exists(process, archive) || !exists(process, &suffixed) {
        absolute(process, archive)
    } else {
        absolute(process, &suffixed)
    };
    if call.has(TO_STDOUT) {
        let content = process.read(&archive, Detail::Flow);
        return process.print(&content);
    }
    // It asks before it replaces a file.
    let keeps = call.has(NEVER_OVERWRITE) || (!call.has(OVERWRITE) && process.input(Detail::Flow).is_empty());
    let existing = if keeps { Existing::Kept } else { Existing::Replaced };
    call.values(DIRECTORY).for_each(|directory| process.enter(directory));
    extract(process, Some(&archive), wanted, existing, |name| {
        Some(if call.has(JUNK_PATHS) { path::base_name(name) } else { name.trim_start_matches('/') }.into())
    });
}
