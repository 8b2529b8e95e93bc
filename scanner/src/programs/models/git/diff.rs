//! Subcommands that print from the repository: `diff`, `show`, `log`, `archive` and their kin.

use super::place::perform;
use crate::effect::REPOSITORY;
use crate::loss::Operation;
use crate::path;
use crate::process::{Detail, Follow, Process, Stream};
use crate::programs::common::files::{exists, is_directory};
use crate::programs::common::streams::{path_behind, print_or_write};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Flow, Text, is_among};

const PATCH: Flag = Flag::new("-p --patch");
const NO_INDEX: Flag = Flag::new("--no-index");
const OUTPUT: Flag = Flag::new("--output=").role(Role::Write);

pub const ROWS: &[Row] = &[
    row("diff show log blame annotate cat-file whatchanged diff-tree diff-files diff-index range-diff", "")
        .options(&[("--stat? --name-only --name-status --numstat --shortstat --quiet --oneline -s", Role::Summarise)])
        .flags(&[PATCH, NO_INDEX, OUTPUT])
        .also("-S= -G= -L= -n= --grep= --author= --format=")
        .model(run),
    row("archive", "")
        .options(&[("-o=", Role::Write), ("--exec=", Role::Script), ("--add-file=", Role::Read)])
        .flags(&[OUTPUT])
        .also("--format= --prefix= --remote= --add-virtual-file=")
        .model(run),
];

/// Prints from the repository. A secret shows only where it is named.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut output = Text::unknown(Flow::default());
    call.with_role(Role::Read).for_each(|file| output.flow.add(&process.read(file, Detail::Flow).flow));
    if !call.has_role(Role::Summarise) && (call.name() != "log" || call.has(PATCH)) {
        // Two paths outside the repository are compared as files.
        let are_files = call.has(NO_INDEX)
            || matches!(&call.operands[..], [a, b] if a.starts_with("/dev/") || b.starts_with("/dev/"));
        output.flow.file = (!are_files).then(|| REPOSITORY.into());
        for operand in call.operands.iter().filter(|operand| !operand.starts_with(':') || !operand.contains(['!', '(']))
        {
            let real = process.resolve(operand.rsplit(':').next().unwrap_or_default(), Follow::All);
            output.flow.add(&process.peek(&real, Detail::Flow).flow);
        }
    }
    print_or_write(process, call.with_role(Role::Write), &output);
    if call.name() == "diff" {
        save_patch(process, call);
    }
}

/// `git diff > file` keeps the changes, if no option leaves any out.
fn save_patch(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let is_whole = call.options.iter().all(|given| given.is([OUTPUT, PATCH]))
        && call.unknown.iter().all(|(_, word)| is_among(word, "--binary --no-color --no-ext-diff"));
    let Some(file) = call.value(OUTPUT).cloned().or_else(|| path_behind(process, Stream::Output)).filter(|_| is_whole)
    else {
        return;
    };
    let is_against_head = call.operands.first().is_some_and(|first| &**first == "HEAD");
    let (into, words) = (process.resolve(&file, Follow::All), &call.operands[usize::from(is_against_head)..]);
    if !into.starts_with("/dev/")
        && is_directory(process, path::parent(&into))
        && words.iter().all(|word| exists(process, word))
    {
        let pathspecs = words.iter().map(|word| word.value.clone()).collect();
        perform(process, Operation::SavePatch { into: into.into(), pathspecs, is_against_head });
    }
}
