//! The checks that CI runs.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use shellsieve_workbench::corpus::{self, Mode};

use crate::{manual, setup};

const LINTS: [&str; 4] = [
    "fmt --all --check",
    "fmt --manifest-path fuzz/Cargo.toml --check",
    "clippy --locked --workspace --all-targets -- -D warnings",
    "clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target --all-targets -- -D warnings",
];

pub fn all(root: &Path) -> Result<()> {
    std::thread::scope(|scope| {
        // Only the tests need the packages. A question is asked first, where the lints' output cannot bury it.
        let missing = setup::agreed_packages()?;
        let installing = scope.spawn(move || setup::install(&missing));
        check_listed_modules(root)?;
        LINTS.into_iter().try_for_each(|arguments| check(root, arguments))?;
        installing.join().expect("installing does not panic")
    })?;
    check(root, "test --locked --workspace")?;
    manual::check(root)?;
    corpus::run(root, Mode::Check)
}

/// `cargo fmt` does not find the modules that a macro declares.
fn check_listed_modules(root: &Path) -> Result<()> {
    for folder in ["cli/src/agents", "scanner/src/programs/models", "scanner/src/programs/models/git"] {
        let files = std::fs::read_dir(root.join(folder))?.flatten().map(|entry| entry.path());
        let files = files.filter(|file| file.extension().is_some_and(|end| end == "rs"));
        let status = Command::new("rustfmt").args(["--edition", "2024", "--check"]).args(files).status()?;
        ensure!(status.success(), "these are not formatted: run `rustfmt --edition 2024 {folder}/*.rs`");
    }
    Ok(())
}

fn check(root: &Path, arguments: &str) -> Result<()> {
    eprintln!("$ cargo {arguments}");
    // No fuzz target is linked here, so libFuzzer's C++ need not be built.
    let status = cargo(root, arguments).env("CUSTOM_LIBFUZZER_PATH", "unused/libfuzzer.a").status()?;
    ensure!(status.success(), "`cargo {arguments}` failed");
    Ok(())
}

/// What the gate has to say of the contract, the snapshots and the generated docs, in Markdown.
pub fn contract_and_snapshots(root: &Path) -> Vec<String> {
    let tests = [
        ("The exhaustiveness contract is broken", "test --workspace --lib contract"),
        ("A snapshot is stale", "test --workspace snapshot"),
    ];
    // The gate's own output is the Markdown, so that of the tests goes to standard error.
    let failed = tests.iter().filter(|(_, arguments)| {
        !cargo(root, arguments).stdout(std::io::stderr()).status().is_ok_and(|status| status.success())
    });
    failed
        .map(|(what, arguments)| format!("{what}: run `cargo {arguments}`"))
        .chain(manual::check(root).err().map(|error| error.to_string()))
        .collect()
}

pub fn cargo(root: &Path, arguments: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args(arguments.split(' ')).current_dir(root);
    // `cargo run` set these for xtask, and build scripts that watch them would be run again.
    for (name, _) in std::env::vars_os().filter(|(name, _)| {
        name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    }) {
        command.env_remove(name);
    }
    command
}
