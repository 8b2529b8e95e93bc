//! `merge`, `pull`, `rebase`, `cherry-pick` and their kin.

use super::place::{attempt, perform};
use crate::effect::Hazard;
use crate::loss::Operation;
use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Flow, Text, is_open};

const ROOT: Flag = Flag::new("--root");
const ABORT: Flag = Flag::new("--abort");
const RESUME_OR_QUIT: Flag = Flag::new("--quit --continue --skip");
const SQUASH: Flag = Flag::new("--squash");
const NO_COMMIT: Flag = Flag::new("--no-commit");
const ONTO: Flag = Flag::new("--onto=");
const HOLD_COMMIT: Flag = Flag::new("-n");

pub const ROWS: &[Row] = &[
    row("merge pull", "")
        .options(&[("--no-verify", Role::Danger(Hazard::SkipHooks)), ("--upload-pack=", Role::Script)])
        .flags(&[ABORT, RESUME_OR_QUIT, SQUASH, NO_COMMIT, HOLD_COMMIT])
        .also("-m= -s= -X= -F= -S? --message= --strategy= --strategy-option= --file= --cleanup= --into-name=")
        .model(run),
    row("am cherry-pick revert", "")
        .options(&[("--no-verify", Role::Danger(Hazard::SkipHooks))])
        .flags(&[ABORT, RESUME_OR_QUIT, NO_COMMIT, HOLD_COMMIT])
        .also("-m= -X= -S? --mainline= --strategy= --strategy-option= --cleanup=")
        .model(run),
    row("rebase", "")
        .options(&[("--no-verify", Role::Danger(Hazard::SkipHooks)), ("-x= --exec=", Role::Script)])
        .flags(&[ROOT, ABORT, RESUME_OR_QUIT, ONTO])
        .also("-s= -X= -C= -S? --strategy= --strategy-option= --whitespace= --empty=")
        .model(run),
];

/// merge, and the subcommands that add to the current branch what exists elsewhere.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut operands = &call.operands[..];
    // A rebase first goes to the branch that is named after its upstream.
    if let Some((branch, upstream)) = operands.split_last()
        && call.name() == "rebase"
        && upstream.len() == usize::from(!call.has(ROOT))
    {
        process.run(&[
            call.arguments[0].with("git"),
            call.arguments[0].with("checkout"),
            branch.clone(),
            Text::new("--"),
        ]);
        operands = upstream;
    }
    match (call.name(), operands) {
        ("merge" | "cherry-pick" | "revert", _) if call.has(ABORT) => perform(process, Operation::Abort),
        _ if call.has([ABORT, RESUME_OR_QUIT]) => {}
        ("merge", [revision]) if call.has([SQUASH, NO_COMMIT]) => {
            perform(
                process,
                Operation::Pick { revisions: vec![format!("...{}", revision.value)], reverses: false, commits: false },
            );
        }
        ("merge" | "rebase", [revision]) if !is_open(revision) && !call.has(ONTO) => {
            perform(process, Operation::Merge { revision: revision.value.clone() });
        }
        ("merge", revisions @ [_, _, ..]) if !revisions.iter().any(|own| is_open(own)) => {
            revisions.iter().for_each(|own| perform(process, Operation::Merge { revision: own.value.clone() }));
        }
        (verb @ ("cherry-pick" | "revert"), revisions) if !revisions.iter().any(|own| is_open(own)) => {
            let revisions = revisions.iter().map(|own| own.value.clone()).collect();
            perform(
                process,
                Operation::Pick { revisions, reverses: verb == "revert", commits: !call.has([HOLD_COMMIT, NO_COMMIT]) },
            );
        }
        ("pull", _) => {
            perform(process, Operation::Fetch);
            attempt(process, Operation::Advance);
        }
        _ => attempt(process, Operation::Advance),
    }
    process.print(&Text::opaque(Flow::default()));
}
