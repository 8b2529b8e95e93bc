//! `git reflog`.

use super::place::perform;
use crate::loss::Operation;
use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Flow, Text, is_among, is_open};

const ALL: Flag = Flag::new("--all");

pub const ROWS: &[Row] = &[row("reflog", "")
    .options(&[("-n --dry-run", Role::DryRun)])
    .flags(&[ALL])
    .also("--expire= --expire-unreachable=")
    .model(run)];

/// A log keeps no content by itself, but that of the stash is the list of its entries.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let Some((verb, logs)) = call.operands.split_first().filter(|(verb, _)| is_among(verb, "expire delete drop"))
    else {
        return process.print(&Text::opaque(Flow::default()));
    };
    let of_stash = || logs.iter().filter(|log| log.contains("stash") || is_open(log));
    match &**verb {
        "delete" => of_stash().for_each(|log| perform(process, Operation::DropStash(Some(log.value.clone())))),
        _ if call.has(ALL) || of_stash().next().is_some() => perform(process, Operation::ExpireStashes),
        _ => {}
    }
}
