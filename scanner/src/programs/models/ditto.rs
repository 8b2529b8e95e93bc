//! `ditto`, the copier of macOS.

use crate::loss::Existing;
use crate::process::{Copying, Process};
use crate::programs::row::row;
use crate::programs::{Call, Row};

pub const ROWS: &[Row] = &[row("ditto", "ditto src build").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if let [sources @ .., target] = &call.operands[..] {
        sources.iter().for_each(|source| process.copy(source, target, Copying::Tree, Existing::Replaced));
    }
}
