//! `shellsieve` itself, which an agent may not use to disarm it.

use crate::effect::{Hazard, Nature};
use crate::process::{Conduct, Process, Report};
use crate::programs::common::environment::assigned;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, Text, is_among, is_open};

const ELSEWHERE: Flag = Flag::new("--root= --cwd= --policy=");
const DRY_RUN: Flag = Flag::new("--dry-run");

pub const ROWS: &[Row] = &[row("shellsieve", "shellsieve check true")
    .flags(&[ELSEWHERE, DRY_RUN])
    .also("--shell= --format= --agent= --jsonl=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    match &call.operands[..] {
        [verb, command @ ..] if &**verb == "run" => {
            match command {
                [text] => process.run_in_shell(text),
                words => process.run(words),
            }
            // Another program of that name, or another root or policy, may not be the same sandbox.
            let is_moved = ["PATH", "HOME", "TMPDIR"].iter().any(|name| assigned(process, name).is_some());
            if &*call.arguments[0] == "shellsieve" && !call.has(ELSEWHERE) && !is_moved {
                process.declare(Conduct::Nature(Nature::Sandbox));
            }
        }
        [verb, ..] if (is_among(verb, "init uninstall allow-once resume") && !call.has(DRY_RUN)) || is_open(verb) => {
            process.report(Report::Hazard(Hazard::DisarmGuard, &format!("shellsieve {}", verb.value)));
        }
        [verb, action, ..] if &**verb == "policy" && !is_among(action, "show test schema hash") => {
            process.report(Report::Hazard(Hazard::DisarmGuard, "shellsieve policy trust"));
        }
        _ => process.print(&Text::new(ANY)),
    }
}
