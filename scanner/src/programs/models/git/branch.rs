//! `git branch`.

use super::place::{self, perform};
use super::references::{BRANCH_QUERY, FORCE, LIST, MERGED, NO_MERGED, QUERY, REMOTES, SHOW_CURRENT, create, delete};
use crate::loss::Operation;
use crate::process::{Circumstance, Process};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::repository::Head;
use crate::text::{ANY, FRESH, Text};

const FORCE_DELETE: Flag = Flag::new("-D");
const FORCE_MOVE: Flag = Flag::new("-M");
const FORCE_COPY: Flag = Flag::new("-C");
const DELETE: Flag = Flag::new("-d --delete");
const MOVE: Flag = Flag::new("-m --move");
const COPY: Flag = Flag::new("-c --copy");

pub const ROWS: &[Row] = &[row("branch", "")
    .flags(&[
        FORCE, LIST, BRANCH_QUERY, REMOTES, QUERY, MERGED, NO_MERGED, SHOW_CURRENT, FORCE_DELETE, FORCE_MOVE,
        FORCE_COPY, DELETE, MOVE, COPY,
    ])
    .also("--sort= --format=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let is_forced = call.has([FORCE_DELETE, FORCE_MOVE, FORCE_COPY, FORCE]);
    match &call.operands[..] {
        _ if call.has([DELETE, FORCE_DELETE]) && call.has(REMOTES) => delete(process, call, "refs/remotes/", true),
        _ if call.has([DELETE, FORCE_DELETE]) => delete(process, call, "refs/heads/", is_forced),
        [from @ .., to] if call.has([MOVE, FORCE_MOVE, COPY, FORCE_COPY]) => {
            let (from, to) = (from.first().map(|own| own.value.clone()), to.value.clone());
            perform(process, Operation::RenameBranch { from, to, is_forced, keeps_old: call.has([COPY, FORCE_COPY]) });
        }
        _ => create(process, call, "refs/heads/"),
    }
    let listed = branches(process, call);
    process.print(&listed.unwrap_or_else(|| Text::new(if call.has(SHOW_CURRENT) { FRESH } else { ANY })));
}

/// What `git branch` prints, where it only lists and nothing before it has changed the branches.
fn branches(process: &mut dyn Process<'_>, call: &Call<'_>) -> Option<Text> {
    let is_filtered = call.has([MERGED, NO_MERGED]);
    let is_plain = call.unknown.is_empty() && call.options.iter().all(|given| given.is([MERGED, NO_MERGED, LIST]));
    if !is_plain
        || call.operands.len() > usize::from(is_filtered)
        || !process.holds(Circumstance::OutputMatters)
        || process.holds(Circumstance::UnseenFiles)
    {
        return None;
    }
    let repository = place::repository(process)?;
    let references = repository.references().ok()?;
    let Head::Branch(current) = &references.head else { return None };
    let named = |name: &Text| {
        ["refs/heads/", "refs/remotes/"].iter().find_map(|folder| references.direct.get(&[folder, &**name].concat()))
    };
    let base = *call.operands.first().map_or(references.direct.get(current), named)?;
    let mut lines = Text::default().picked();
    for (name, commit) in references.direct.iter().filter(|(name, _)| name.starts_with("refs/heads/")) {
        process.spend(16).then_some(())?;
        if !is_filtered || repository.only_from(&[*commit], &[base]).ok()?.is_empty() == call.has(MERGED) {
            lines.value += &format!("{} {}\n", if name == current { '*' } else { ' ' }, &name["refs/heads/".len()..]);
        }
    }
    Some(lines)
}
