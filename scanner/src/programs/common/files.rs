//! What programs ask about files and do to them, in terms of [`Process`].

use crate::effect::{Form, Hazard, TOO_LARGE};
use crate::loss::Existing;
use crate::path::Resolved;
use crate::process::{
    Adding, Conduct, Copying, Detail, Fate, Follow, Kind, Manner, Process, Property, Report, SecretFiles, Skipping,
};
use crate::text::{Flow, Text};

pub fn edit_in_place(process: &mut dyn Process<'_>, program: &'static str, files: &[Text]) {
    process.declare(Conduct::Form(Form::InPlace(program)));
    files.iter().for_each(|file| edit(process, file));
}

/// Whether the owner may lose the right to write a file, or to enter a directory.
pub fn lowers_rights(mode: &str, kind: Kind) -> bool {
    let (bits, letters): (u32, &[char]) = if kind == Kind::Directory { (0o300, &['w', 'x']) } else { (0o200, &['w']) };
    if let Ok(mode) = u32::from_str_radix(mode, 8) {
        return mode & bits != bits;
    }
    mode.split(',').any(|clause| {
        let (who, actions) = clause.split_at(clause.find(['+', '-', '=']).unwrap_or(0));
        let lowers = match actions.split_at_checked(1) {
            Some(("+", added)) => added.contains(['-', '=']),
            Some(("-", removed)) => removed.contains(letters) || !removed.chars().all(|c| "rwxXst".contains(c)),
            Some(("=", kept)) => kept.contains('-') || !letters.iter().all(|letter| kept.contains(*letter)),
            _ => true,
        };
        lowers && (who.is_empty() || who.contains(['u', 'a']))
    })
}

pub fn kind_of(process: &mut dyn Process<'_>, path: &str, follow: Follow) -> Option<Kind> {
    let resolved = process.resolve(path, follow);
    process.kind(&resolved).filter(|_| !path.is_empty())
}

/// A link exists whether or not it leads anywhere.
pub fn exists(process: &mut dyn Process<'_>, path: &str) -> bool {
    kind_of(process, path, Follow::Parents).is_some()
}

pub fn is_directory(process: &mut dyn Process<'_>, path: &str) -> bool {
    kind_of(process, path, Follow::All) == Some(Kind::Directory)
}

/// Whether a path may be an empty directory, or nothing.
pub fn is_vacant(process: &mut dyn Process<'_>, path: &Resolved) -> bool {
    !process.is(path, Property::Sure) || process.list(path, 1).is_empty()
}

/// Whether the program is only supposed to be where it is, as [`Property::MayBeSupposed`] tells.
pub fn is_in_missing_directory(process: &mut dyn Process<'_>) -> bool {
    let here = process.resolve(".", Follow::All);
    process.kind(&here).is_none() && process.is(&here, Property::MayBeSupposed)
}

/// The bytes of a file that the command has not touched, unless there are more than `limit`.
pub fn bytes_on_disk(process: &mut dyn Process<'_>, path: &Resolved, limit: usize) -> Option<Vec<u8>> {
    if is_untouched_file(process, path) { process.surroundings().disk.read(path, limit) } else { None }
}

/// Whether a file that the command has not touched is no text.
pub fn is_binary(process: &mut dyn Process<'_>, path: &Resolved) -> bool {
    is_untouched_file(process, path)
        && process.surroundings().disk.start(path, 1024).is_some_and(|start| start.contains(&0))
}

/// Whether a file that the command has not touched is empty, where the disk tells.
pub fn is_empty_file(process: &mut dyn Process<'_>, path: &Resolved) -> Option<bool> {
    size_on_disk(process, path).map(|size| size == 0)
}

/// The size of a file that the command has not touched.
pub fn size_on_disk(process: &mut dyn Process<'_>, path: &Resolved) -> Option<u64> {
    if !process.is(path, Property::Untouched) || !process.spend(1) {
        return None;
    }
    Some(process.surroundings().disk.metadata(path)?.size)
}

fn is_untouched_file(process: &mut dyn Process<'_>, path: &Resolved) -> bool {
    process.is(path, Property::Untouched) && process.kind(path) == Some(Kind::File)
}

/// Edits a file in a way that is not followed.
pub fn edit(process: &mut dyn Process<'_>, file: &Text) {
    edit_adding(process, file, &Flow::default());
}

/// Tells that none of a file's content may be left by the edit that follows.
pub fn note_emptied(process: &mut dyn Process<'_>, file: &Text) {
    let path = process.resolve(file, Follow::All);
    process.account(Fate::Emptied(&path), file);
}

/// An editor that writes a new file in place of a link leaves a copy there of what the link led to.
pub fn replace_links(process: &mut dyn Process<'_>, files: &[Text]) {
    for link in files {
        if kind_of(process, link, Follow::Parents) == Some(Kind::Link) {
            let target = link.with(process.resolve(link, Follow::All));
            process.within(Manner::Unrecorded, &mut |process| {
                process.copy(&target, link, Copying::Entry, Existing::Replaced)
            });
        }
    }
}

/// As [`edit`], where something flows into the file.
pub fn edit_adding(process: &mut dyn Process<'_>, file: &Text, added: &Flow) {
    let flow = process.read(file, Detail::Flow).flow.with(added);
    process.add_to(file, &Text::unknown(flow), Adding::InPlace);
}

/// Where the content of a file, or of all files in a tree, flows from.
pub fn read_tree(process: &mut dyn Process<'_>, top: &Text) -> Flow {
    read_tree_except(process, top, |_| false)
}

/// As [`read_tree`], leaving out the relative paths that `skips` picks.
pub fn read_tree_except(process: &mut dyn Process<'_>, top: &Text, skips: impl Fn(&str) -> bool) -> Flow {
    let mut flow = process.read(top, Detail::Flow).flow;
    let Some(SecretFiles { inside, linked }) = process.secrets_under(top, Skipping::Nothing) else {
        return Flow { secret: flow.secret.or(Some(TOO_LARGE.into())), ..flow };
    };
    if flow.secret.is_some() {
        return flow;
    }
    if let Some((_, file)) = inside.iter().find(|(relative, _)| !skips(relative)) {
        flow.secret = process.peek(file, Detail::Flow).flow.exposes().cloned();
    } else if inside.is_empty() {
        // Some programs follow links, as zip does.
        flow.secret = linked.last().map(|file| (**file).into());
    }
    flow
}

/// For a change whose text is not followed, of which this part is known.
pub fn note_added_text(process: &mut dyn Process<'_>, file: &Text, text: &str) {
    let path = process.resolve(file, Follow::All);
    if let Some(name) = crate::prompt_files::name_of(&path).filter(|_| crate::prompt_files::runs_code(&path, text)) {
        process.report(Report::Hazard(Hazard::AgentCode, name));
    }
}
