//! The files that a subcommand is about.

use crate::process::Process;
use crate::programs::common::streams::listed_in;
use crate::programs::{Call, Flag};
use crate::text::{FRESH, Text, is_among};

pub const PATHSPEC_FROM_FILE: Flag = Flag::new("--pathspec-from-file=");

/// The pathspecs among `words` and in the file that the call names. There are none if all are names that no file has.
pub fn pathspecs(process: &mut dyn Process<'_>, call: &Call<'_>, words: &[Text]) -> Option<Vec<String>> {
    let mut words = words.to_vec();
    call.values(PATHSPEC_FROM_FILE).for_each(|list| words.extend(listed_in(process, list)));
    // Exclusions alone are taken from the whole worktree, but by these from the working directory.
    let excludes = |word: &Text| [":!", ":^", ":(exclude"].iter().any(|start| word.starts_with(start));
    if is_among(call.name(), "rm clean") && !words.is_empty() && words.iter().all(excludes) {
        words.push(Text::new("."));
    }
    // git refuses an empty pathspec.
    let pathspecs: Vec<String> =
        words.iter().flat_map(|word| process.spread(word)).filter(|own| !own.contains(FRESH)).collect();
    (pathspecs.is_empty() == words.is_empty() && !pathspecs.iter().any(String::is_empty)).then_some(pathspecs)
}
