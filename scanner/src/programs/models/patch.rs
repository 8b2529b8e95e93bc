//! `patch`.

use crate::loss::Existing;
use crate::process::{Adding, Copying, Detail, Manner, Process};
use crate::programs::common::diffs::{apply_diff, named_in};
use crate::programs::common::files::edit;
use crate::programs::common::streams::{print_or_write, read_all};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{ANY, Text};

const INPUT: Flag = Flag::new("-i= --input=");
const STRIP: Flag = Flag::new("-p= --strip=");
const OUTPUT: Flag = Flag::new("-o= --output=");
const BACKUP: Flag = Flag::new("-b --backup");
const PREFIX: Flag = Flag::new("-B= --prefix=");
const SUFFIX: Flag = Flag::new("-z= --suffix=");

pub const ROWS: &[Row] = &[row("patch gpatch", "diff -u notes.txt data.csv | patch notes.txt")
    .options(&[("-d= --directory=", Role::Enter), ("--dry-run", Role::DryRun), ("-r= --reject-file=", Role::Log)])
    .flags(&[INPUT, STRIP, OUTPUT, BACKUP, PREFIX, SUFFIX])
    .also("-D= -F= -V= -Y= -g= --fuzz=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let files: Vec<Text> = call.values(INPUT).chain(call.operands.get(1)).cloned().collect();
    let diff = read_all(process, &files, Detail::Exact);
    let strip = call.value(STRIP).and_then(|count| count.parse().ok());
    match (call.value(OUTPUT), call.operands.first()) {
        (Some(output), original) if Some(output) != original => {
            return print_or_write(process, [output].into_iter(), &Text::new(ANY));
        }
        (_, Some(target)) => {
            edit(process, target);
            // What does not apply is put beside the file.
            process.within(Manner::MayFail, &mut |process| {
                process.add_to(&target.with(format!("{}.rej", target.value)), &Text::new(ANY), Adding::InPlace)
            });
        }
        (_, None) => apply_diff(process, &diff, strip),
    }
    if call.has([BACKUP, PREFIX, SUFFIX]) {
        let prefix = call.value(PREFIX).map_or("", |prefix| prefix);
        let suffix = call.value(SUFFIX).map_or(if prefix.is_empty() { ".orig" } else { "" }, |suffix| suffix);
        let patched = call.operands.first().map_or_else(|| named_in(&diff, strip), |file| vec![file.clone()]);
        for file in patched {
            process.copy(&file, &file.with([prefix, &file, suffix].concat()), Copying::Entry, Existing::Replaced);
        }
    }
}
