//! Filters whose output is worked out when their input is known, so that a name or a script that passes
//! through them is still followed.

use super::streams::{print_or_write, read_all, read_for_filter};
use crate::process::{Circumstance, Detail, Process};
use crate::programs::{Call, Role};
use crate::secret::setting_names;
use crate::text::{ANY, Flow, Text, is_known, is_open};

/// Prints what `compute` makes of the files, or unknown text that flows from them.
pub fn computed(
    process: &mut dyn Process<'_>,
    call: &Call<'_>,
    files: &[Text],
    compute: impl FnOnce(&Text) -> Option<String>,
) {
    let exact = process.holds(Circumstance::OutputMatters) || call.has_role(Role::Write);
    let mut input = read_for_filter(process, files, Detail::exact_if(exact));
    let exact = exact || input.flow.listing || input.flow.secret.is_some();
    input.flow.add(&Flow::of(call.arguments));
    let output = (exact && !is_open(&input) && call.arguments.iter().all(|argument| is_known(argument)))
        .then(|| compute(&input));
    print_or_write(process, call.with_role(Role::Write), &input.with(output.flatten().unwrap_or_else(|| ANY.into())));
}

pub fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

/// For a filter that drops all from the first `=` of each line: the names of settings are not their values.
/// Prints them and returns true, unless the input is no secret, or has a line that is no setting.
pub fn prints_only_names(process: &mut dyn Process<'_>, files: &[Text]) -> bool {
    let input = read_all(process, files, Detail::Exact);
    let Some(secret) = input.flow.exposes() else { return false };
    if input.flow.listing && is_known(&input) {
        process.print(&input.with(each_line(&input, |line| line.split('=').next().unwrap_or_default().into())));
        return true;
    }
    let holds_settings = match is_known(&input) {
        true => setting_names(&input).is_some(),
        false => secret.contains("/.env") || secret.contains("/.dev.vars"),
    };
    if holds_settings {
        process.print(&Text::unknown(input.flow.without_secrets()));
    }
    holds_settings
}
