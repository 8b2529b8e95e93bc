//! `git switch`.

use super::place::perform;
use super::switching::{
    CREATE, DETACH, DISCARD_CHANGES, FORCE, FORCE_CREATE, MERGE, ORPHAN, RECURSE_SUBMODULES, TRACK, switching,
};
use crate::loss::Operation;
use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Row};

pub const ROWS: &[Row] = &[row("switch", "")
    .flags(&[TRACK, CREATE, FORCE_CREATE, ORPHAN, FORCE, DISCARD_CHANGES, MERGE, DETACH, RECURSE_SUBMODULES])
    .also("--conflict=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    perform(process, Operation::Switch(switching(call, call.operands.first())));
}
