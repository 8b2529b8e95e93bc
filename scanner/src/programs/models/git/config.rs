//! `git config`. Writing is fine, except for the keys that make git run a program.

use super::settings::runs_a_program;
use crate::effect::Hazard;
use crate::process::{Detail, Process, Report};
use crate::programs::common::files::edit;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, is_among};

const WHOLE_SECTION: Flag = Flag::new("--remove-section --rename-section");
const EDIT: Flag = Flag::new("-e --edit");
const GET: Flag = Flag::new("-l --list --get --get-all --get-regexp --get-urlmatch");
const FILE: Flag = Flag::new("-f= --file=");
const UNSET: Flag = Flag::new("--unset --unset-all");

pub const ROWS: &[Row] = &[row("config", "")
    .flags(&[WHOLE_SECTION, EDIT, GET, FILE, UNSET])
    .also("-t= --blob= --type= --default= --comment= --global")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let (verb, operands) = match &call.operands[..] {
        [verb, rest @ ..] if is_among(verb, "get list set unset edit rename-section remove-section") => (&**verb, rest),
        operands => ("", operands),
    };
    let sections = call.has(WHOLE_SECTION) || verb.ends_with("section");
    let edits = call.has(EDIT) || verb == "edit";
    let reads = call.has(GET) || is_among(verb, "get list");
    let file = call.value(FILE);
    if reads || (operands.len() < 2 && !sections && !edits && verb != "unset" && !call.has(UNSET)) {
        let content = file.map(|file| process.read(file, Detail::Flow)).unwrap_or_default();
        return process.print(&content.with(ANY));
    }
    match (file.filter(|file| !file.ends_with(".git/config") && !file.ends_with(".gitconfig")), operands.first()) {
        (Some(file), _) => edit(process, file),
        (None, Some(key)) if runs_a_program(key) => process.report(Report::Hazard(Hazard::GitRunsProgram, key)),
        (None, _) if edits => process.report(Report::Hazard(Hazard::GitRunsProgram, "any key")),
        (None, _) if sections && operands.iter().any(|name| is_among(name, "core alias") || runs_a_program(name)) => {
            process.report(Report::Hazard(Hazard::GitRunsProgram, "a whole section"));
        }
        (None, _) => {}
    }
}
