//! Patches name the files that they change.

use super::files::edit;
use crate::effect::{Change, Reach};
use crate::path;
use crate::process::{Follow, Process};
use crate::text::{ANY, Flow, Text};

const DIFF_HEADERS: [&str; 6] = ["--- ", "+++ ", "*** ", "Index: ", "rename to ", "rename from "];

/// Changes the files that a diff names. Without `strip`, only the last component of a name counts.
pub fn apply_diff(process: &mut dyn Process<'_>, diff: &Text, strip: Option<usize>) {
    if diff.contains(ANY) {
        process.change(Change::Write, &diff.with("."), Follow::All, Reach::Inside);
    }
    named_in(diff, strip).iter().for_each(|file| edit(process, file));
}

pub fn named_in(diff: &Text, strip: Option<usize>) -> Vec<Text> {
    let mut files = Vec::new();
    for line in diff.lines() {
        let header = DIFF_HEADERS.iter().find_map(|header| line.strip_prefix(header));
        let git_header = line.strip_prefix("diff --git ").and_then(|names| names.split(' ').next_back());
        let Some(name) = header.or(git_header).and_then(|rest| rest.split('\t').next()) else { continue };
        let name = name.trim().trim_matches('"');
        let name = match strip {
            _ if name == "/dev/null" => None,
            _ if line.starts_with("rename") => Some(name),
            Some(count) => name.splitn(count.saturating_add(1), '/').nth(count),
            None => Some(path::base_name(name)),
        };
        files.extend(name.map(|name| Text { flow: Flow::default(), ..diff.with(name) }));
    }
    files
}
