//! `ar` and `jar`.

use crate::loss::Existing;
use crate::path;
use crate::process::{Detail, Process};
use crate::programs::common::archives::{Packing, extract};
use crate::programs::row::row;
use crate::programs::{Call, Row};
use crate::text::{ANY, Text};

pub const ROWS: &[Row] = &[row("ar jar", "ar rc build/a.a notes.txt").options_first().model(run)];

/// ar and jar both take a word of letters, then the archive.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let [_, letters, archive, members @ ..] = call.arguments else { return };
    if letters.contains('x') {
        let flattens = call.name() == "ar";
        extract(process, Some(archive), members, Existing::Replaced, |name| {
            Some(if flattens { path::base_name(name) } else { name }.into())
        });
    } else if letters.contains(['c', 'r', 'q', 'd', 'u', 'm', 's']) {
        Packing::of(process, members, &[]).write(process, Some(archive));
    } else {
        let content = if letters.contains('p') { process.read(archive, Detail::Flow) } else { Text::new(ANY) };
        process.print(&content);
    }
}
