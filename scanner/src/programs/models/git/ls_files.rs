//! `git ls-files`, whose names are worked out from the index where something reads them.

use super::place;
use crate::process::{Circumstance, Follow, Kind, MOST_WORDS, Process};
use crate::programs::common::files::is_in_missing_directory;
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::repository::{Ignores, Pathspecs};
use crate::text::{ANY, Flow, Text, deep_shape_of, is_known};
use crate::{path, pattern};

const MOST_RULE_BYTES: usize = 16 << 20;

const NULL: Flag = Flag::new("-z");
const EXCLUDE_STANDARD: Flag = Flag::new("--exclude-standard");
const EXCLUDE: Flag = Flag::new("-x= --exclude=");
const IGNORED: Flag = Flag::new("-i --ignored");
const OTHERS: Flag = Flag::new("-o --others");
const TRACKED: Flag = Flag::new("-c --cached -m --modified -d --deleted");
const DIRECTORY: Flag = Flag::new("--directory");
const FULL_NAME: Flag = Flag::new("--full-name");

pub const ROWS: &[Row] = &[row("ls-files", "")
    .flags(&[NULL, EXCLUDE_STANDARD, EXCLUDE, IGNORED, OTHERS, TRACKED, DIRECTORY, FULL_NAME])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if !process.holds(Circumstance::OutputMatters) {
        return process.print(&Text::new(ANY));
    }
    if is_in_missing_directory(process) {
        return print_lines(process, call.operands.iter().cloned(), '\n');
    }
    let here = [Text::new(".")];
    let pathspecs = if call.operands.is_empty() { &here } else { &call.operands[..] };
    let shape =
        |own: &Text| if pattern::is_pattern(own) { deep_shape_of(own) } else { path::join(own, &ANY.to_string()) };
    let names = listed(process, call, pathspecs).unwrap_or_else(|| pathspecs.iter().map(shape).collect());
    let some = |name| Text::flowing(name, Flow { partial: true, picked: true, ..Flow::default() });
    let names = process.gather(names.into_iter().map(some).collect(), MOST_WORDS);
    print_lines(process, names, if call.has(NULL) { '\0' } else { '\n' });
}

/// What may be listed, from the working directory, where that can be told.
fn listed(process: &mut dyn Process<'_>, call: &Call<'_>, words: &[Text]) -> Option<Vec<String>> {
    let is_plain = call.unknown.is_empty() && words.iter().all(|word| is_known(word));
    let repository = place::repository(process).filter(|_| is_plain)?;
    let (index, top, here) = (repository.index().ok()?, place::top_level(process), process.resolve(".", Follow::All));
    let words: Vec<String> = words.iter().map(|word| word.value.clone()).collect();
    let mut pathspecs = Pathspecs::new(&words, place::wildcards(process), &top, path::within(&here, &top)?).ok()?;
    let disk = process.surroundings().disk;
    let read = |name: &str| disk.read(&path::join(&top, name), MOST_RULE_BYTES);
    let ignores = match call.has(EXCLUDE_STANDARD) {
        true => Ignores::standard(disk, repository.config(), Some(&repository)),
        false => Ignores::default(),
    };
    let mut ignores = ignores.with_patterns(&call.values(EXCLUDE).map(|own| own.value.clone()).collect::<Vec<_>>());
    let mut is_ignored = |path: &str, is_directory: bool| {
        path.match_indices('/').any(|(at, _)| ignores.name(&path[..at], true, &read))
            || ignores.name(path, is_directory, &read)
    };
    let (wants_ignored, mut names) = (call.has(IGNORED), Vec::new());
    if !call.has(OTHERS) || call.has(TRACKED) {
        names.extend(index.starting_with(&pathspecs.prefix).map(|(path, _)| path));
        names.retain(|path| !wants_ignored || is_ignored(path, false));
    }
    if call.has(OTHERS) {
        let is_complete = process.walk(&top, Follow::Parents, &mut |process, path, real, kind| {
            let is_directory = kind == Kind::Directory;
            if path.is_empty() || path::base_name(path) == ".git" || !pathspecs.may_select_in(path) {
                return path.is_empty();
            }
            let is_ignored = is_ignored(path, is_directory);
            let is_whole = is_directory
                && index.starting_with(&format!("{path}/")).next().is_none()
                && (process.kind(&real.join(".git")).is_some()
                    || (call.has(DIRECTORY) && pathspecs.cover(path) && is_ignored == wants_ignored));
            if (is_whole || !is_directory) && is_ignored == wants_ignored && index.get(path).is_none() {
                names.push(if is_whole { format!("{path}/") } else { path.into() });
            }
            !is_whole && (wants_ignored || !is_ignored)
        });
        is_complete.then_some(())?;
    }
    process.spend(names.len() * pathspecs.cost() / 64).then_some(())?;
    names.retain(|path| pathspecs.select(path, None, &read));
    let shown = |name: String| match path::within(&here, &top) {
        _ if call.has(FULL_NAME) => name,
        Some("") => name,
        _ => path::relative(&path::join(&top, &name), &here),
    };
    Some(names.into_iter().map(shown).collect())
}
