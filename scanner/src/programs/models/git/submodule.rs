//! `git submodule`.

use super::pathspecs::pathspecs;
use super::place::{self, perform};
use crate::loss::Operation;
use crate::path;
use crate::process::{Circumstance, Manner, Process};
use crate::programs::common::files::edit;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::repository::{Mode, Repository};
use crate::text::FRESH;

const SUBMODULE: Row = row("submodule", "").flags(&[FORCE]).also("--all --reference= --depth= -j= --jobs= --filter=");

const FORCE: Flag = Flag::new("-f --force");

pub const ROWS: &[Row] = &[row("submodule", "").options_first().model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let Some((verb, rest)) = call.operands.split_first() else { return };
    if &**verb == "foreach" {
        let (options, command) = rest.split_at(rest.iter().take_while(|word| word.starts_with('-')).count());
        let (top, is_recursive) = (place::top_level(process), options.iter().any(|word| &**word == "--recursive"));
        let known = place::repository(process).map(|own| submodules(process, &own, &top, is_recursive));
        // A directory that is not there stands for those that cannot be told.
        let places = known
            .filter(|known| !known.is_empty() || !process.holds(Circumstance::UnseenFiles))
            .unwrap_or(vec![FRESH.into()]);
        for directory in places {
            process.within(Manner::Child, &mut |process| {
                process.enter(&directory);
                if let [text] = command { process.run_in_shell(text) } else { process.run(command) }
            });
        }
        return;
    }
    let own = Call::parse(&SUBMODULE, &call.operands);
    let (Some(pathspecs), is_forced) = (pathspecs(process, &own, &own.operands), own.has(FORCE)) else {
        return;
    };
    match &**verb {
        "update" => perform(process, Operation::UpdateSubmodules { pathspecs, is_forced }),
        "add" | "set-url" | "set-branch" => {
            let list = path::join(&place::top_level(process), ".gitmodules");
            edit(process, &verb.with(list));
        }
        "deinit" => perform(process, Operation::RemoveSubmodules { pathspecs, is_forced }),
        _ => {}
    }
}

/// The checkouts of the submodules below `top`, and of theirs if `is_recursive`.
fn submodules(
    process: &mut dyn Process<'_>,
    repository: &Repository<'_>,
    top: &str,
    is_recursive: bool,
) -> Vec<String> {
    let tracked = repository.index().into_iter().flat_map(|index| index.starting_with(""));
    let mut found = Vec::new();
    for (path, _) in tracked.filter(|(_, version)| version.mode == Mode::Submodule) {
        let top = path::join(top, &path);
        let (disk, environment) = (process.surroundings().disk, process.surroundings().environment);
        let directory = crate::repository::git_directory(disk, &path::join(&top, ".git")).filter(|_| process.spend(64));
        if let Some(inner) = directory.and_then(|own| Repository::open(disk, environment, &own)) {
            found.push(top.clone());
            found.extend(if is_recursive { submodules(process, &inner, &top, true) } else { Vec::new() });
        }
    }
    found
}
