//! `git init`.

use super::place;
use crate::loss::{Existing, Operation};
use crate::path;
use crate::process::{Copying, Process};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::Text;

const INITIAL_BRANCH: Flag = Flag::new("-b= --initial-branch=");
const TEMPLATE: Flag = Flag::new("--template=");

pub const ROWS: &[Row] =
    &[row("init", "").options(&[("--separate-git-dir=", Role::Into)]).flags(&[INITIAL_BRANCH, TEMPLATE]).model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let top = call.operands.first().cloned().unwrap_or_else(|| Text::new("."));
    process.make_directory(&top.with(path::join(&top, ".git")));
    place::create(
        process,
        &top,
        &[Operation::Init { branch: call.value(INITIAL_BRANCH).map(|own| own.value.clone()) }],
    );
    // A template brings its own hooks.
    for template in call.values(TEMPLATE) {
        process.copy(template, &top.with(path::join(&top, ".git")), Copying::Tree, Existing::Replaced);
    }
}
