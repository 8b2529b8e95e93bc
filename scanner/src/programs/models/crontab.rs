//! `crontab`.

use crate::effect::Hazard;
use crate::process::{Detail, Process};
use crate::programs::common::streams::read_all;
use crate::programs::row::row;
use crate::programs::verbs::report_call;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Flow, Text};

/// Where the jobs that are listed flow from.
const TABLE: &str = "the crontab";

const LIST: Flag = Flag::new("-l");
const REMOVE: Flag = Flag::new("-r");

pub const ROWS: &[Row] = &[row("crontab", "crontab -l")
    .options(&[("-e -T -n -V", Role::DryRun)])
    .flags(&[LIST, REMOVE])
    .also("-u=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.has(LIST) {
        return process.print(&Text::unknown(Flow { file: Some(TABLE.into()), ..Flow::default() }));
    }
    // A new table that is made from the old one is an edit.
    if call.has(REMOVE) || read_all(process, &call.operands, Detail::Exact).flow.file.as_deref() != Some(TABLE) {
        report_call(process, call, Hazard::ReplaceCrontab);
    }
}
