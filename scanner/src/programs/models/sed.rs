//! `sed`: `-i`, and the commands that write (`w`), read (`r`) and execute (`e`).

use crate::effect::Cause;
use crate::loss::Existing;
use crate::process::{Circumstance, Copying, Detail, Process, Report, StartedShell};
use crate::programs::common::files::{edit_in_place, replace_links};
use crate::programs::common::filters::prints_only_names;
use crate::programs::common::sed_script::{Lines, Step, picked, steps, substituted};
use crate::programs::common::streams::read_for_filter;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::regex::Flavour;
use crate::text::{ANY, Text, is_known};

const EXPRESSION: Flag = Flag::new("-e= --expression=");
const FILE: Flag = Flag::new("-f= --file=");
const EXTENDED: Flag = Flag::new("-E -r --regexp-extended");
const QUIET: Flag = Flag::new("-n --quiet");
const FOLLOW_SYMLINKS: Flag = Flag::new("--follow-symlinks");

const EXAMPLES: &str =
    "sed -i.bak -e s/a/b/ notes.txt\nsed -n 'w build/out' notes.txt\nsed '1e touch build/out' notes.txt";

/// Its `-i` always takes a suffix, and its `-l` takes nothing.
const BSD: Row = row("sed", "")
    .takes_secrets()
    .options(&[("-i= -I=", Role::InPlace)])
    .flags(&[EXPRESSION, FILE, EXTENDED, QUIET])
    .model(run);

pub const ROWS: &[Row] = &[row("sed gsed", EXAMPLES)
    .takes_secrets()
    .starts(StartedShell::System)
    .options(&[("-i? -I? --in-place?", Role::InPlace)])
    .flags(&[EXPRESSION, FILE, EXTENDED, QUIET, FOLLOW_SYMLINKS])
    .also("-l= --line-length=")
    .on_macos(&BSD)
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut scripts: Vec<Text> = call.values(EXPRESSION).cloned().collect();
    scripts.extend(call.values(FILE).map(|file| process.read(file, Detail::Exact)));
    let in_place = call.has_role(Role::InPlace);
    let mut suffix = call.with_role(Role::InPlace).last();
    let mut files = &call.operands[..];
    // BSD's takes the backup suffix as the next word, and may be the one that is installed.
    if let [first, _, ..] = files
        && in_place
        && suffix.is_none()
        && (first.is_empty() || (first.starts_with('.') && scripts.is_empty()))
    {
        suffix = files.split_off_first();
    }
    if scripts.is_empty() {
        scripts.extend(files.split_off_first().cloned());
    }
    let script = Text::join(&scripts, "\n");
    if !in_place && drops_values(&script) && prints_only_names(process, files) {
        return;
    }
    let steps = steps(&script);
    let runs_lines = steps.iter().any(|step| matches!(step, Step::ExecuteLine));
    let is_needed = runs_lines || (process.holds(Circumstance::OutputMatters) && !in_place);
    let input = read_for_filter(process, files, Detail::exact_if(is_needed));
    let flavour = if call.has(EXTENDED) { Flavour::Extended } else { Flavour::Basic };
    let edited = is_known(&input).then(|| match call.has(QUIET) {
        true => picked(script.strip_suffix('p')?, &input, flavour, Lines::Matching),
        false if let Some(address) = script.strip_suffix('d').filter(|own| own.starts_with('/')) => {
            picked(address, &input, flavour, Lines::Others)
        }
        false => substituted(script.trim_end_matches('e'), &input, flavour),
    });
    let mut output = input.with(edited.flatten().unwrap_or_else(|| ANY.into()));
    for step in steps {
        match step {
            Step::Write(file) => process.write(&script.with(file), &output.with(ANY)),
            Step::Read(file) => output.flow.add(&process.read(&script.with(file), Detail::Flow).flow),
            Step::Execute(command) => process.run_in_shell(&script.with(command)),
            Step::ExecuteLine if script.trim() == "e" => process.run_in_shell(&input),
            Step::ExecuteLine if is_known(&output) => process.run_in_shell(&output),
            Step::ExecuteLine => process.report(Report::UnknownCode(&script, Cause::Code)),
        }
    }
    if !in_place {
        output.flow.add(&script.flow);
        return process.print(&output);
    }
    edit_in_place(process, "sed", files);
    for (file, suffix) in files.iter().zip(suffix.into_iter().filter(|suffix| !suffix.is_empty()).cycle()) {
        let backup = if suffix.contains('*') { suffix.replace('*', file) } else { [&**file, suffix].concat() };
        process.copy(file, &file.with(backup), Copying::Entry, Existing::Replaced);
    }
    if !call.has(FOLLOW_SYMLINKS) {
        replace_links(process, files);
    }
}

/// Whether the script is `s/=.*/text/`, with nothing of the match in its text.
fn drops_values(script: &str) -> bool {
    let replacement = script
        .strip_prefix("s/=.*/")
        .or(script.strip_prefix("s/=.*$/"))
        .and_then(|rest| rest.trim_end_matches('g').strip_suffix('/'));
    replacement.is_some_and(|text| is_known(text) && !text.contains(['&', '\\', '/']))
}
