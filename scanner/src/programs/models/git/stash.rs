//! `git stash`.

use super::pathspecs::{PATHSPEC_FROM_FILE, pathspecs};
use super::place::perform;
use super::secrets::{self, Taking};
use crate::loss::{Ignored, Operation, Stashing};
use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Flow, Text, is_open};

const ALL: Flag = Flag::new("-a --all").role(Role::Negatable);
const INCLUDE_UNTRACKED: Flag = Flag::new("-u --include-untracked").role(Role::Negatable);
const PATCH: Flag = Flag::new("-p --patch").role(Role::Negatable);
const STAGED: Flag = Flag::new("-S --staged");
const KEEP_INDEX: Flag = Flag::new("-k --keep-index").role(Role::Negatable);

pub const ROWS: &[Row] = &[row("stash", "")
    .flags(&[PATHSPEC_FROM_FILE, ALL, INCLUDE_UNTRACKED, PATCH, STAGED, KEEP_INDEX])
    .also("-m= --message=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let (verb, rest) = match call.operands.split_first() {
        Some((verb, rest)) if call.separator != Some(0) => (&**verb, rest),
        _ => ("push", &call.operands[..]),
    };
    let entry = |at: usize| rest.get(at).map_or("0", |own| own).to_owned();
    let operation = match verb {
        "push" | "save" => return push(process, call, if verb == "push" { rest } else { &[] }),
        "apply" | "pop" => Operation::ApplyStash { stash: entry(0), drops: verb == "pop" },
        "branch" => Operation::ApplyStash { stash: entry(1), drops: true },
        "drop" => Operation::DropStash(Some(entry(0))),
        "clear" => Operation::DropStash(None),
        _ if is_open(verb) => Operation::DropStash(None),
        _ => return process.print(&Text::opaque(Flow::default())),
    };
    perform(process, operation);
}

fn push(process: &mut dyn Process<'_>, call: &Call<'_>, words: &[Text]) {
    let untracked =
        call.has(ALL).then_some(Ignored::Included).or(call.has(INCLUDE_UNTRACKED).then_some(Ignored::Spared));
    if let Some(untracked) = untracked
        && let Some(pathspecs) = pathspecs(process, call, words)
    {
        secrets::stage(
            process,
            &pathspecs,
            if untracked == Ignored::Included { Taking::All } else { Taking::NotIgnored },
        );
    }
    // Which changes a person picks cannot be told, and they are then in the stash.
    if !call.has(PATCH)
        && let Some(pathspecs) = pathspecs(process, call, words)
    {
        let operation = match call.has(STAGED) {
            true => Operation::StashStaged(pathspecs),
            false => Operation::Stash(Stashing { pathspecs, untracked, keeps_index: call.has(KEEP_INDEX) }),
        };
        perform(process, operation);
    }
}
