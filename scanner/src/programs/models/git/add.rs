//! `git add`.

use super::pathspecs::{PATHSPEC_FROM_FILE, pathspecs};
use super::place::perform;
use super::secrets::{self, Taking};
use crate::loss::{Ignored, Operation};
use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};

const REFRESH: Flag = Flag::new("--refresh");
const ALL: Flag = Flag::new("-A --all").role(Role::Negatable);
const UPDATE: Flag = Flag::new("-u --update");
const PATCH: Flag = Flag::new("-p --patch").role(Role::Negatable);
const FORCE: Flag = Flag::new("-f --force").role(Role::Negatable);
const NOT_WHOLE: Flag = Flag::new("-i --interactive -e --edit -N --intent-to-add");

pub const ROWS: &[Row] = &[row("add stage", "")
    .options(&[("-n --dry-run", Role::DryRun)])
    .flags(&[PATHSPEC_FROM_FILE, REFRESH, ALL, UPDATE, PATCH, FORCE, NOT_WHOLE])
    .also("--chmod=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let Some(pathspecs) = pathspecs(process, call, &call.operands) else { return };
    if !call.has(REFRESH) && (!pathspecs.is_empty() || call.has([ALL, UPDATE])) {
        let taking = call.has([UPDATE, PATCH]).then_some(Taking::Tracked).or(call.has(FORCE).then_some(Taking::All));
        secrets::stage(process, &pathspecs, taking.unwrap_or(Taking::NotIgnored));
    }
    if !call.has([PATCH, NOT_WHOLE, REFRESH]) && (!pathspecs.is_empty() || call.has([ALL, UPDATE])) {
        let untracked = if call.has(FORCE) { Ignored::Included } else { Ignored::Spared };
        perform(process, Operation::Add { pathspecs, untracked: (!call.has(UPDATE)).then_some(untracked) });
    }
}
