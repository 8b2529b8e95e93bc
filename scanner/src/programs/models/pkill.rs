//! `pkill` and `killall`, where they would signal every process.

use crate::effect::Hazard;
use crate::process::{Process, Report};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::Text;

const REGEXP: Flag = Flag::new("-r");
const USER: Flag = Flag::new("-u= -U= --user= --euid= --uid=");
const NARROWER: Flag = Flag::new("-P= -g= -s= -t=");
const INVERT: Flag = Flag::new("-v");

pub const ROWS: &[Row] = &[row("pkill killall", "pkill -0 -x no-such-process")
    .takes_secrets()
    .flags(&[REGEXP, USER, NARROWER, INVERT])
    .also("-G= -f -x --signal=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let matches_all = |pattern: &Text| {
        (call.name() == "pkill" || call.has(REGEXP)) && matches!(&**pattern, "" | "." | ".*" | ".+" | "^" | "$")
    };
    let whole_user = call.operands.is_empty() && call.has(USER) && !call.has(NARROWER);
    if whole_user || call.operands.iter().any(matches_all) || call.has(INVERT) && call.name() == "pkill" {
        process.report(Report::Hazard(Hazard::KillEverything, call.name()));
    }
}
