//! Subcommands that overwrite or remove files of the working tree.

use super::index::{self, Tracked};
use crate::effect::{Hazard, Reach};
use crate::evaluate::{Copying, Follow, Shell, deep_shape_of};
use crate::programs::Call;
use crate::programs::models::paths::print_lines;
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

/// `from_commit` means that the index is overwritten too, and what is staged there cannot be told.
fn overwrite(shell: &mut Shell<'_>, call: &Call<'_>, pathspecs: &[Text], from_commit: bool) {
    if !call.has("--pathspec-from-file") && (pathspecs.is_empty() || (!from_commit && unchanged(shell, pathspecs))) {
        return;
    }
    shell.hazard(Hazard::DiscardWork, format!("git {}", call.name()));
    for file in pathspecs {
        if is_known(file) && !shell.is_directory(file) {
            shell.rewrite(file, &Flow::default());
        }
    }
}

fn unchanged(shell: &mut Shell<'_>, pathspecs: &[Text]) -> bool {
    index::tracked(shell).is_some_and(|tracked| {
        selected(shell, &tracked, pathspecs).is_some_and(|files| index::all_unchanged(shell, &files))
    })
}

/// The tracked files that the pathspecs name, unless one is unknown or has magic.
fn selected<'t>(shell: &mut Shell<'_>, tracked: &'t [Tracked], pathspecs: &[Text]) -> Option<Vec<&'t Tracked>> {
    let plain = |pathspec: &Text| {
        (is_known(pathspec) && !pathspec.starts_with(':')).then(|| shell.resolve(pathspec, Follow::Parents))
    };
    let pathspecs: Vec<String> = pathspecs.iter().map(plain).collect::<Option<_>>()?;
    shell.spend(tracked.len() * pathspecs.len() / 64);
    let names = |own: &String, file: &Tracked| {
        path::below(&file.path, own).is_some() || (pattern::is_pattern(own) && pattern::matches(own, &file.path))
    };
    Some(tracked.iter().filter(|file| pathspecs.iter().any(|own| names(own, file))).collect())
}

pub fn rm(shell: &mut Shell<'_>, call: &Call<'_>) {
    if call.has("-f --force") && !unchanged(shell, &call.operands) {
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
    let here = [Text::new(".")];
    let pathspecs = if call.operands.is_empty() { &here } else { &call.operands[..] };
    let only_names =
        call.arguments[1..].iter().all(|word| !word.starts_with('-') || matches!(&**word, "-z" | "--" | "-m" | "-c"));
    let (tracked, directory) = (index::tracked(shell).filter(|_| only_names), shell.resolve(".", Follow::All));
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
