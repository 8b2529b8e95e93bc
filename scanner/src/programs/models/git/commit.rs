//! `git commit`.

use super::pathspecs::{PATHSPEC_FROM_FILE, pathspecs};
use super::place::{self, perform};
use super::secrets::{self, Taking};
use crate::effect::Hazard;
use crate::loss::{Committing, Operation};
use crate::process::{Detail, Process, Report};
use crate::programs::common::streams::read_all;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Flow, Text};

const ALL: Flag = Flag::new("-a --all").role(Role::Negatable);
const AMEND: Flag = Flag::new("--amend").role(Role::Negatable);
const ALLOW_EMPTY: Flag = Flag::new("--allow-empty");
const MESSAGE: Flag = Flag::new("-m= --message=");
const FILE: Flag = Flag::new("-F= --file=");
const REUSE_MESSAGE: Flag = Flag::new("-C= --no-edit --fixup=");
const NO_VERIFY: Flag = Flag::new("-n --no-verify").role(Role::Danger(Hazard::SkipHooks));

pub const ROWS: &[Row] = &[row("commit", "")
    .options(&[("--dry-run", Role::DryRun)])
    .flags(&[PATHSPEC_FROM_FILE, ALL, AMEND, ALLOW_EMPTY, MESSAGE, FILE, REUSE_MESSAGE, NO_VERIFY])
    .also(
        "-c= -t= -u? -S? --author= --date= --squash= --trailer= --cleanup= --template= --reuse-message= \
               --reedit-message=",
    )
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let Some(pathspecs) = pathspecs(process, call, &call.operands) else { return };
    describe(process, call);
    if !pathspecs.is_empty() || call.has(ALL) {
        secrets::stage(process, &pathspecs, Taking::Tracked);
    }
    let committing = Committing {
        pathspecs,
        takes_all: call.has(ALL),
        amends: call.has(AMEND),
        may_be_empty: call.has(ALLOW_EMPTY),
        has_message: call.values(MESSAGE).any(|text| !text.trim().is_empty()) || call.has([FILE, REUSE_MESSAGE]),
        runs_hooks: !call.has(NO_VERIFY),
        has_succeeded: false,
    };
    perform(process, Operation::Commit(committing.clone()));
    place::attempt(process, Operation::Commit(Committing { has_succeeded: true, ..committing }));
}

/// A message is stored too.
fn describe(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut flow = Flow::of(call.values(MESSAGE));
    let files: Vec<Text> = call.values(FILE).cloned().collect();
    if !files.is_empty() {
        flow.add(&read_all(process, &files, Detail::Flow).flow);
    }
    flow.exposes().into_iter().for_each(|secret| process.report(Report::Commit(secret.clone())));
}
