//! `apply_patch`: applies a patch in the format that coding agents write.

use crate::effect::{Change, Reach};
use crate::loss::{Choice, Deed, Existing, Transfer};
use crate::process::{Detail, Fate, Follow, Manner, Process};
use crate::programs::common::diffs::apply_diff;
use crate::programs::common::files::edit;
use crate::programs::row::row;
use crate::programs::{Call, Row, note_added_text};
use crate::text::{ANY, Text};

const AGENT_HEADERS: [(&str, Edit); 4] = [
    ("*** Add File:", Edit::Add),
    ("*** Update File:", Edit::Update),
    ("*** Delete File:", Edit::Delete),
    ("*** Move to:", Edit::MoveTo),
];

pub const ROWS: &[Row] =
    &[row("apply_patch applypatch", "apply_patch '*** Add File: build/a'").takes_secrets().model(run)];

#[derive(Clone, Copy)]
enum Edit {
    Add,
    Update,
    Delete,
    /// Of the file in the header before.
    MoveTo,
}

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let text = call.arguments.get(1).cloned().unwrap_or_else(|| process.input(Detail::Exact));
    apply_patch_text(process, &text);
}

/// Applies a patch in the format that coding agents write, or a git diff.
pub fn apply_patch_text(process: &mut dyn Process<'_>, patch: &Text) {
    let header = |line: &'_ str| {
        AGENT_HEADERS
            .iter()
            .find_map(|(start, edit)| Some((*edit, patch.with(line.trim_start().strip_prefix(start)?.trim()))))
    };
    let (mut headers, mut added) = (Vec::<(Edit, Text)>::new(), Vec::<String>::new());
    for line in patch.lines() {
        match (header(line), line.strip_prefix('+'), added.last_mut()) {
            (Some(header), ..) => {
                headers.push(header);
                added.push(String::new());
            }
            (None, Some(text), Some(all)) => all.extend([text, "\n"]),
            (None, ..) => {}
        }
    }
    for (at, (kind, file)) in headers.iter().enumerate() {
        note_added_text(process, file, &added[at]);
        // Agents resolve `..` in the text, before any link.
        if file.contains("../") {
            let tidied = crate::path::tidy(&crate::path::from(&process.resolve(".", Follow::All), file));
            process.change(Change::Write, &file.with(tidied), Follow::All, Reach::Entry);
        }
        let path = process.resolve(file, Follow::Parents);
        match (kind, at.checked_sub(1).map(|previous| &headers[previous].1)) {
            (Edit::Add, _) => process.write(file, &Text::new(ANY)),
            (Edit::Update, _) | (Edit::MoveTo, None) => edit(process, file),
            (Edit::Delete, _) => {
                process.within(Manner::Unrecorded, &mut |process| edit(process, file));
                process.account(Fate::Done(Deed::Remove(path.into(), Reach::Entry, Choice::Named)), file);
            }
            (Edit::MoveTo, Some(source)) => {
                let from = process.resolve(source, Follow::Parents);
                let (transfer, existing) = (Transfer::Move, Existing::Replaced);
                process.account(Fate::Copied { source, from: &from, to: &path, transfer, existing }, file);
                edit(process, file);
            }
        }
    }
    if headers.is_empty() {
        apply_diff(process, patch, Some(1));
    }
}
