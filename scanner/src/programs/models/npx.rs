//! `npx` and `uvx`.

use crate::process::{Process, StartedShell};
use crate::programs::row::wrapper;
use crate::programs::{Call, Role, Row};

pub const ROWS: &[Row] = &[
    wrapper("npx bunx pnpx", "npx --no-install -c 'rm notes.txt'")
        .starts(StartedShell::Own)
        .options(&[("-c= --call=", Role::Script)])
        .also("-p= -w= --package= --workspace=")
        .model(run),
    wrapper("uvx", "uvx --from x rm notes.txt")
        .starts(StartedShell::Own)
        .also("-p= -w= --from= --with= --python=")
        .model(run),
];

/// npx and its kin: the first operand is a package, which may be a program that the table knows.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut command = call.operands.clone();
    if let Some(package) = command.first_mut() {
        let version = package.rfind('@').filter(|at| *at > 0).unwrap_or(package.len());
        package.value.truncate(version);
    }
    process.run(&command);
}
