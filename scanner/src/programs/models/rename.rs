//! `rename`, both Perl's and that of util-linux.

use crate::loss::Existing;
use crate::process::{Copying, Process};
use crate::programs::common::sed_script::substituted;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::regex::Flavour;
use crate::text::{FRESH, Text};

const FORCE: Flag = Flag::new("-f --force");
const NO_OVERWRITE: Flag = Flag::new("-o --no-overwrite");

pub const ROWS: &[Row] = &[row("rename prename file-rename rename.ul", "rename s/notes/old/ notes.txt")
    .takes_secrets()
    .options(&[("-n --no-act --nono", Role::DryRun)])
    .flags(&[FORCE, NO_OVERWRITE])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    // util-linux takes two strings before the files, and Perl's takes one expression.
    let is_expression = |first: &Text| first.starts_with(['s', 'y']) && first.matches('/').count() >= 3;
    let rule_length = if call.operands.first().is_some_and(is_expression) { 1 } else { 2 };
    let Some((rule, files)) = call.operands.split_at_checked(rule_length) else { return };
    // Perl's keeps a file that is in the way, and util-linux's replaces it.
    let keeps = (rule_length == 1 && !call.has(FORCE)) || call.has(NO_OVERWRITE);
    let existing = if keeps { Existing::Kept } else { Existing::Replaced };
    for file in files {
        let target = match rule {
            [from, to] if from.contains('/') || to.contains('/') => file.replacen(&**from, to, 1),
            [from, to] => {
                let (folder, name) = file.split_at(file.trim_end_matches('/').rfind('/').map_or(0, |at| at + 1));
                [folder, &name.replacen(&**from, to, 1)].concat()
            }
            _ => substituted(&rule[0], file, Flavour::Extended).unwrap_or_else(|| format!("{}{FRESH}", file.value)),
        };
        if target != file.value {
            process.copy(file, &file.with(target), Copying::Move, existing);
        }
    }
}
