//! `fd`: which files it picks, and the command that it runs on them.

use crate::effect::Nature;
use crate::process::{Circumstance, Conduct, Follow, Kind, MOST_WORDS, Process};
use crate::programs::common::items::{Positions, filled, run_for, thinned};
use crate::programs::common::streams::print_lines;
use crate::programs::row::{row, wrapper};
use crate::programs::{Call, Flag, Row};
use crate::regex::{self, Flavour};
use crate::text::{ANY, FRESH, Text, is_among};
use crate::{path, pattern};

const FD: Row = row("fd", "")
    .flags(&[
        BASE_DIRECTORY, PRINT0, FIXED_STRINGS, SEARCH_PATH, MAX_DEPTH, HIDDEN, EXCLUDE, FULL_PATH, GLOB, EXTENSION,
        TYPE,
    ])
    .also(
        "-c= -j= -S= -o= -a --min-depth= --exact-depth= --color= --threads= --size= --owner= --changed-within= \
           --changed-before= --max-results= --absolute-path",
    );

const BASE_DIRECTORY: Flag = Flag::new("--base-directory=");
const PRINT0: Flag = Flag::new("-0 --print0");
const FIXED_STRINGS: Flag = Flag::new("-F --fixed-strings");
const SEARCH_PATH: Flag = Flag::new("--search-path=");
const MAX_DEPTH: Flag = Flag::new("-d= --max-depth=");
const HIDDEN: Flag = Flag::new("-H -u --hidden --unrestricted");
const EXCLUDE: Flag = Flag::new("-E= --exclude=");
const FULL_PATH: Flag = Flag::new("-p --full-path");
const GLOB: Flag = Flag::new("-g --glob");
const EXTENSION: Flag = Flag::new("-e= --extension=");
const TYPE: Flag = Flag::new("-t= --type=");

pub const ROWS: &[Row] = &[wrapper("fd fdfind", "fdfind -e json . build -x rm").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let is_exec = |word: &Text| {
        is_among(word, "--exec --exec-batch")
            || (word.ends_with(['x', 'X'])
                && word.strip_prefix('-').is_some_and(|flags| flags.chars().all(|c| "HIuaLpgFsixX".contains(c))))
    };
    let start = call.arguments.iter().position(is_exec).map_or(call.arguments.len(), |at| at + 1);
    let end =
        call.arguments.iter().skip(start).position(|word| &**word == ";").map_or(call.arguments.len(), |at| start + at);
    let own = [&call.arguments[..start], call.arguments.get(end + 1..).unwrap_or_default()].concat();
    let (command, call) = (&call.arguments[start..end], Call::parse(&FD, &own));
    if command.is_empty() {
        process.declare(Conduct::Nature(Nature::Understood));
        if !process.holds(Circumstance::OutputMatters) {
            return process.print(&Text::new(ANY));
        }
    }
    call.values(BASE_DIRECTORY).for_each(|directory| process.enter(directory));
    let mut files = fd_matches(process, &call);
    if command.is_empty() {
        return print_lines(process, files, if call.has(PRINT0) { '\0' } else { '\n' });
    }
    files.extend(files.is_empty().then(|| Text::new(FRESH)));
    for file in thinned(process, files) {
        let mut words: Vec<Text> = command
            .iter()
            .map(|word| word.with(filled(word, &[&file], Positions::Unnumbered, str::to_owned)))
            .collect();
        words.extend((words == command).then(|| file.clone()));
        words.iter_mut().zip(command).for_each(|(word, given)| word.flow.picked |= word.value != given.value);
        run_for(process, &file, &words);
    }
}

fn fd_matches(process: &mut dyn Process<'_>, call: &Call<'_>) -> Vec<Text> {
    let wanted = call.operands.first().map_or("", |pattern| pattern);
    let regex = regex::compile(wanted, if call.has(FIXED_STRINGS) { Flavour::Fixed } else { Flavour::Extended }, true);
    let mut starts: Vec<Text> = call.operands.iter().skip(1).chain(call.values(SEARCH_PATH)).cloned().collect();
    starts.extend(starts.is_empty().then(|| Text::new(".")));
    let deepest = call.value(MAX_DEPTH).and_then(|depth| depth.parse().ok()).unwrap_or(usize::MAX);
    let mut files = Vec::new();
    for start in &starts {
        let top = process.resolve(start, Follow::All);
        let complete = process.walk(&top, Follow::Parents, &mut |_, relative, real, kind| {
            let name = path::base_name(relative);
            let skipped = (name.starts_with('.') && !call.has(HIDDEN))
                || call.values(EXCLUDE).any(|glob| pattern::matches(glob, name));
            let subject = if call.has(FULL_PATH) { &**real } else { name };
            let matches = match call.has(GLOB) {
                true => wanted.contains('{') || pattern::matches(&wanted.to_lowercase(), &subject.to_lowercase()),
                false => regex.as_ref().is_none_or(|regex| regex.is_match(subject)),
            };
            let extension = !call.has(EXTENSION) || call.values(EXTENSION).any(|end| name.ends_with(&**end));
            let other_kind = if kind == Kind::Directory { 'f' } else { 'd' };
            let typed = !call.has(TYPE) || !call.values(TYPE).all(|letter| letter.starts_with(other_kind));
            if !relative.is_empty() && !skipped && matches && extension && typed {
                files.push(start.with(path::join(start, relative)).picked());
            }
            relative.is_empty() || (!skipped && relative.split('/').count() < deepest)
        });
        // Without hidden files, what was not seen cannot be one of the guarded ones at the top.
        let hole = if call.has(HIDDEN) { ANY } else { FRESH };
        let extension = call.value(EXTENSION).map_or("", |end| end);
        files.extend(
            (!complete || process.kind(&top).is_none())
                .then(|| start.with(path::join(start, &format!("{hole}{extension}"))).picked()),
        );
    }
    process.gather(files, MOST_WORDS)
}
