//! Subcommands that overwrite or remove files of the working tree.

use super::index::{self, Tracked};
use crate::effect::{Change, Hazard, Reach};
use crate::evaluate::{Copying, Follow, Kind, Shell, deep_shape_of};
use crate::programs::models::paths::print_lines;
use crate::programs::{Call, roles};
use crate::text::{ANY, Flow, Text, is_known};
use crate::{path, pattern};

pub fn checkout(shell: &mut Shell<'_>, call: &Call<'_>) {
    let names_files =
        |shell: &mut Shell<'_>, word: &Text| shell.exists(word) || word.contains('*') || word.starts_with(':');
    let revisions = match (call.separator, call.operands.first()) {
        (Some(before), _) => before,
        (None, Some(first)) => usize::from(call.has("-b -B --orphan") || !names_files(shell, first)),
        (None, None) => 0,
    };
    overwrite(shell, call, &call.operands[revisions..], revisions > 0);
}

pub fn restore(shell: &mut Shell<'_>, call: &Call<'_>) {
    if call.has("-W --worktree") || !call.has("-S --staged") {
        overwrite(shell, call, &call.operands, call.has("-s --source -S --staged"));
    }
}

/// `from_commit` means that the index is overwritten too.
fn overwrite(shell: &mut Shell<'_>, call: &Call<'_>, pathspecs: &[Text], from_commit: bool) {
    // git refuses an empty pathspec.
    let mut pathspecs: Vec<Text> = pathspecs.iter().filter(|pathspec| !pathspec.is_empty()).cloned().collect();
    call.values("--pathspec-from-file").for_each(|list| pathspecs.extend(roles::listed_in(shell, list)));
    // Answers that are piped in pick among all files.
    if pathspecs.is_empty() && call.has("-p --patch") && !shell.input(false).is_empty() {
        pathspecs.push(Text::new(":/"));
    }
    if pathspecs.is_empty() {
        return;
    }
    let discards = !unchanged(shell, &pathspecs, from_commit);
    if discards {
        shell.hazard(Hazard::DiscardWork, format!("git {}", call.name()));
    }
    for file in pathspecs.iter().filter(|_| discards || from_commit) {
        if is_known(file) && !shell.is_directory(file) {
            shell.change(Change::Write, file, Follow::Parents, Reach::Entry);
        }
    }
}

/// Whether the files are as the index has them, and with `staged`, whether the index is as a commit has it.
fn unchanged(shell: &mut Shell<'_>, pathspecs: &[Text], staged: bool) -> bool {
    let Some(index) = index::read(shell) else { return shell.is_in_missing_directory() };
    (index.is_committed || !staged)
        && selected(shell, &index.files, pathspecs).is_some_and(|files| index::all_unchanged(shell, &files))
}

/// The tracked files that the pathspecs name, unless one is unknown or has magic other than `:/` and `:!`.
fn selected<'t>(shell: &mut Shell<'_>, tracked: &'t [Tracked], pathspecs: &[Text]) -> Option<Vec<&'t Tracked>> {
    let (mut wanted, mut excluded) = (Vec::new(), Vec::new());
    for pathspec in pathspecs {
        let negated = pathspec.strip_prefix(":!").or(pathspec.strip_prefix(":^"));
        let path = match negated.unwrap_or(pathspec) {
            path if let Some(rest) = path.strip_prefix(":/") => path::join(&index::top_level(shell), rest),
            path if path.starts_with(':') || !is_known(path) => return None,
            path => shell.resolve(path, Follow::Parents),
        };
        if negated.is_some() { excluded.push(path) } else { wanted.push(path) }
    }
    shell.spend(tracked.len() * pathspecs.len() / 64);
    let names = |own: &String, file: &Tracked| {
        path::below(&file.path, own).is_some() || (pattern::is_pattern(own) && pattern::matches(own, &file.path))
    };
    let is_wanted = |file: &&Tracked| wanted.is_empty() || wanted.iter().any(|own| names(own, file));
    Some(tracked.iter().filter(is_wanted).filter(|file| !excluded.iter().any(|own| names(own, file))).collect())
}

pub fn mv(shell: &mut Shell<'_>, call: &Call<'_>) {
    if let [_, target] = &call.operands[..]
        && call.has("-f --force")
        && shell.kind_of(target, Follow::Parents) == Some(Kind::File)
        && !unchanged(shell, std::slice::from_ref(target), true)
    {
        shell.hazard(Hazard::DiscardWork, "git mv --force");
    }
    crate::programs::models::copy::mv(shell, call);
}

pub fn checkout_index(shell: &mut Shell<'_>, call: &Call<'_>) {
    let Some(prefix) = call.value("--prefix") else {
        let all = [Text::new(".")];
        return overwrite(
            shell,
            call,
            if !call.has("-f --force") {
                &[]
            } else if call.operands.is_empty() {
                &all
            } else {
                &call.operands
            },
            false,
        );
    };
    shell.change(Change::Write, prefix, Follow::All, Reach::Inside);
    call.operands.iter().for_each(|file| shell.rewrite(&prefix.with([&**prefix, file].concat()), &Flow::default()));
}

pub fn rm(shell: &mut Shell<'_>, call: &Call<'_>) {
    if call.has("-f --force") && !unchanged(shell, &call.operands, false) {
        shell.hazard(Hazard::DiscardWork, "git rm --force");
    }
    for pathspec in &call.operands {
        let shape = deep_shape_of(pathspec);
        shell.delete(&pathspec.with(shape), Reach::Tree);
    }
}

pub fn ls_files(shell: &mut Shell<'_>, call: &Call<'_>) {
    if !shell.output_matters() {
        return shell.print(&Text::new(ANY));
    }
    if shell.is_in_missing_directory() {
        return print_lines(shell, call.operands.iter().cloned(), '\n');
    }
    let here = [Text::new(".")];
    let pathspecs = if call.operands.is_empty() { &here } else { &call.operands[..] };
    let only_names =
        call.arguments[1..].iter().all(|word| !word.starts_with('-') || matches!(&**word, "-z" | "--" | "-m" | "-c"));
    let (tracked, directory) =
        (index::read(shell).map(|index| index.files).filter(|_| only_names), shell.resolve(".", Follow::All));
    let names: Vec<String> = match tracked.as_ref().and_then(|tracked| selected(shell, tracked, pathspecs)) {
        Some(files) => {
            files.iter().map(|file| path::below(&file.path, &directory).unwrap_or(&file.path).into()).collect()
        }
        None => pathspecs
            .iter()
            .map(|own| match pattern::is_pattern(own) {
                true => deep_shape_of(own),
                false => path::join(own, &ANY.to_string()),
            })
            .collect(),
    };
    let some = |name| Text::flowing(name, Flow { partial: true, ..Flow::default() });
    print_lines(shell, names.into_iter().map(some), if call.has("-z") { '\0' } else { '\n' });
}

pub fn worktree(shell: &mut Shell<'_>, call: &Call<'_>) {
    match &call.operands[..] {
        [verb, directory, ..] if &**verb == "add" => shell.make_directory(directory),
        [verb, from, to] if &**verb == "move" => shell.copy(from, to, Copying::Move),
        [verb, ..] if &**verb == "remove" && call.has("-f --force") => {
            shell.hazard(Hazard::DiscardWork, "git worktree remove --force")
        }
        _ => shell.print(&Text::new(ANY)),
    }
}
