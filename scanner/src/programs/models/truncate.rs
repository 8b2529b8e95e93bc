//! `truncate`.

use crate::process::{Follow, Process};
use crate::programs::common::files::{edit, note_emptied, size_on_disk};
use crate::programs::row::{Output, row};
use crate::programs::{Call, Flag, Role, Row};

const SIZE: Flag = Flag::new("-s= --size=");
const REFERENCE: Flag = Flag::new("-r= --reference=");

pub const ROWS: &[Row] = &[row("truncate gtruncate", "truncate -s 0 notes.txt")
    .operands(&[Role::Edit])
    .prints(Output::Nothing)
    .flags(&[SIZE, REFERENCE])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let size_of = |process: &mut dyn Process<'_>, file: &str| {
        let path = process.resolve(file, Follow::All);
        size_on_disk(process, &path)
    };
    // What is left of each file is at least this.
    let kept = match (call.value(SIZE), call.value(REFERENCE)) {
        (Some(size), None) if size.starts_with(['+', '>', '%']) => u64::MAX,
        (Some(size), None) => least_bytes(size.trim_start_matches('<')).unwrap_or(0),
        (None, Some(reference)) => size_of(process, reference).unwrap_or(0),
        (Some(_), Some(_)) | (None, None) => 0,
    };
    for file in &call.operands {
        if kept == 0 || kept < size_of(process, file).unwrap_or(u64::MAX) {
            note_emptied(process, file);
        }
        edit(process, file);
    }
}

/// A size such as `10M`. Each unit counts as a power of 1000, the smaller of its two meanings.
fn least_bytes(size: &str) -> Option<u64> {
    let (digits, unit) = size.split_at(size.find(|c: char| !c.is_ascii_digit()).unwrap_or(size.len()));
    let power = unit.chars().next().map_or(Some(0), |letter| Some("KMGT".find(letter.to_ascii_uppercase())? + 1))?;
    digits.parse::<u64>().ok()?.checked_mul(1000u64.pow(power as u32))
}
