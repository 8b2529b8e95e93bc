//! `setarch`.

use crate::process::Process;
use crate::programs::row::wrapper;
use crate::programs::{Call, Role, Row};

pub const ROWS: &[Row] =
    &[wrapper("setarch", "setarch x86_64 -R rm notes.txt").operands(&[Role::Text, Role::Command]).model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    // The architecture is optional, and comes before any option.
    let names_architecture = call.arguments.get(1).is_some_and(|first| !first.starts_with('-'));
    let rest = &call.arguments[1 + usize::from(names_architecture)..];
    process.run(&rest[rest.iter().take_while(|word| word.starts_with('-')).count()..]);
}
