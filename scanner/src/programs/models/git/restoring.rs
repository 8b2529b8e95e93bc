//! What the subcommands that bring files back from the index or a commit have in common.

use super::pathspecs::pathspecs;
use super::place::perform;
use crate::loss::{Operation, Restoring};
use crate::process::{Detail, Process};
use crate::programs::common::files::exists;
use crate::programs::{Call, Flag, Role};
use crate::text::{Text, is_open};

pub const EVERYTHING: &str = ":/";

pub const PATCH: Flag = Flag::new("-p --patch").role(Role::Negatable);

/// From the index into the worktree.
pub fn restoring(pathspecs: Vec<String>) -> Restoring {
    Restoring {
        pathspecs,
        source: None,
        index: false,
        worktree: true,
        removes: false,
        is_strict: true,
        recurses: false,
    }
}

/// With `-p`, git asks about each change. Answers that are piped in may pick any, and without them it picks none.
pub fn chosen(process: &mut dyn Process<'_>, call: &Call<'_>, words: &[Text]) -> Option<Vec<String>> {
    let chosen = pathspecs(process, call, words)?;
    match call.has(PATCH) {
        true if process.input(Detail::Flow).is_empty() => None,
        true if chosen.is_empty() => Some(vec![EVERYTHING.into()]),
        _ => Some(chosen).filter(|chosen| !chosen.is_empty()),
    }
}

fn looks_like_path(process: &mut dyn Process<'_>, word: &Text) -> bool {
    exists(process, word) || word.contains(['*', '?', '[']) || word.starts_with(':') || process.spread(word).len() > 1
}

/// For operands that may start with a revision.
pub fn with_revision(
    process: &mut dyn Process<'_>,
    call: &Call<'_>,
    operation: impl Fn(&mut dyn Process<'_>, Option<&Text>, &[Text]) -> Option<Operation>,
) {
    let operation = match (call.separator, call.operands.split_first()) {
        (Some(0), _) | (_, None) => operation(process, None, &call.operands),
        (Some(_), Some((first, rest))) => operation(process, Some(first), rest),
        (None, Some((first, rest))) => {
            match (operation(process, Some(first), rest), operation(process, None, &call.operands)) {
                (Some(as_revision), Some(as_path)) => Some(Operation::Either {
                    word: first.value.clone(),
                    as_revision: as_revision.into(),
                    as_path: as_path.into(),
                    looks_like_path: looks_like_path(process, first) || (first.flow.picked && is_open(first)),
                }),
                (as_revision, as_path) => as_revision.or(as_path),
            }
        }
    };
    operation.into_iter().for_each(|operation| perform(process, operation));
}

/// Undoes every change in the worktree that is not staged.
pub fn restore_all(process: &mut dyn Process<'_>) {
    perform(process, Operation::Restore(restoring(vec![EVERYTHING.into()])));
}
