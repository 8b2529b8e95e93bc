//! `git mv`.

use super::place::perform;
use crate::loss::{Existing, Operation};
use crate::process::{Copying, Follow, Manner, Process};
use crate::programs::common::landing::{Landing, landings};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};

const FORCE: Flag = Flag::new("-f --force").role(Role::Negatable);

pub const ROWS: &[Row] = &[row("mv", "").options(&[("-n --dry-run", Role::DryRun)]).flags(&[FORCE]).model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    for Landing { source, target, .. } in landings(process, call, Follow::All) {
        let (from, to) = (process.resolve(&source, Follow::Parents), process.resolve(&target, Follow::Parents));
        perform(process, Operation::Move { from: from.into(), to: to.into(), is_forced: call.has(FORCE) });
        process.within(Manner::Unrecorded, &mut |process| {
            process.copy(&source, &target, Copying::Move, Existing::Replaced)
        });
    }
}
