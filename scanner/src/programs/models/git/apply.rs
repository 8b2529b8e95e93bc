//! `git apply`.

use super::restoring::restore_all;
use crate::effect::REPOSITORY;
use crate::process::{Detail, Process};
use crate::programs::common::diffs::apply_diff;
use crate::programs::common::streams::read_all;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{ANY, Text};

const APPLY: Flag = Flag::new("--apply").role(Role::Negatable);
const REVERSE: Flag = Flag::new("-R --reverse").role(Role::Negatable);
const DIRECTORY: Flag = Flag::new("--directory=");
const STRIP: Flag = Flag::new("-p=");

pub const ROWS: &[Row] = &[row("apply", "")
    .options(&[
        ("--cached", Role::DryRun),
        ("--check", Role::Summarise),
        ("--stat", Role::Summarise),
        ("--numstat", Role::Summarise),
        ("--summary", Role::Summarise),
        ("--build-fake-ancestor=", Role::Log),
    ])
    .flags(&[APPLY, REVERSE, DIRECTORY, STRIP])
    .also("-C= --whitespace= --exclude= --include=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.has_role(Role::Summarise) && !call.has(APPLY) {
        return process.print(&Text::new(ANY));
    }
    let diff = read_all(process, &call.operands, Detail::Exact);
    if call.has(REVERSE) && diff.flow.file.as_deref() == Some(REPOSITORY) {
        restore_all(process);
    }
    call.values(DIRECTORY).for_each(|directory| process.enter(directory));
    apply_diff(process, &diff, call.value(STRIP).map_or(Some(1), |count| count.parse().ok()));
}
