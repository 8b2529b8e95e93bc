//! The secrets that a subcommand would take into the repository.

use super::place;
use crate::effect::TOO_LARGE;
use crate::path;
use crate::process::{Detail, Follow, InGit, Kind, Manner, Process, Report, Skipping};
use crate::repository::Pathspecs;
use crate::text::is_known;

/// Which files a subcommand takes, of those that it selects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Taking {
    Tracked,
    NotIgnored,
    All,
}

/// With no pathspec, the whole worktree is meant.
pub fn stage(process: &mut dyn Process<'_>, words: &[String], taking: Taking) {
    let (top, here) = (place::top_level(process), process.resolve(".", Follow::All));
    let selection =
        path::within(&here, &top).map(|inside| Pathspecs::new(words, place::wildcards(process), &top, inside));
    let Some(Ok(mut selection)) = selection else { return };
    let is_plain = |word: &String| is_known(word) && !word.starts_with(':') && !crate::pattern::is_pattern(word);
    let starts = if !words.is_empty() && words.iter().all(is_plain) { words } else { &[top.to_string()] };
    let skipping = if taking == Taking::All { Skipping::Nothing } else { Skipping::Ignored };
    let mut files = Vec::new();
    process.within(Manner::Entries(starts.len()), &mut |process| {
        for start in starts {
            let real = process.resolve(start, Follow::Parents);
            match process.kind(&real) {
                Some(Kind::File) if process.peek(&real, Detail::Flow).flow.exposes().is_some() => files.push(real),
                Some(Kind::Directory) => match process.secrets_under(&real, skipping) {
                    Some(found) => files.extend(found.inside.into_iter().map(|(_, file)| file)),
                    None => process.report(Report::Commit(TOO_LARGE.into())),
                },
                Some(Kind::File | Kind::Link | Kind::Special) | None => {}
            }
        }
    });
    for file in files {
        let is_selected = path::within(&file, &top).is_some_and(|own| selection.select(own, None, &|_| None));
        // Of a repository inside this one, only its commit is taken.
        let mut between = file.ancestors().skip(1).take_while(|own| own.len() > top.len());
        let is_taken = match process.in_git(&file) {
            Some(InGit::Tracked) => true,
            Some(InGit::Untracked) => taking != Taking::Tracked,
            Some(InGit::Ignored) => taking == Taking::All,
            None => false,
        };
        if is_selected && is_taken && !between.any(|own| process.kind(&own.join(".git")).is_some()) {
            process.report(Report::Stage(&file));
        }
    }
}
