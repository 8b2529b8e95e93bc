//! Tests the tests: cargo-mutants on a seeded sample of the scanner's mutants.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use crate::checks::cargo;

const LEAST_CAUGHT_PERCENT: usize = 85;

pub fn run(root: &Path, seed: u64, count: usize, passed_on: &[String]) -> Result<()> {
    let listed = cargo(root, "mutants --package shellsieve-scanner --list --colors never").output()?;
    ensure!(listed.status.success(), "this needs `cargo install cargo-mutants cargo-nextest`");
    // Every nth mutant, from a start that the seed picks.
    let stride = (String::from_utf8(listed.stdout)?.lines().count() / count.max(1)).max(1);
    let shard = format!("--shard={}/{stride}", fastrand::Rng::with_seed(seed).usize(..stride));
    // It fails if any mutant survives, so its lists are read in place of its status.
    cargo(root, "mutants --package shellsieve-scanner --sharding round-robin").arg(shard).args(passed_on).status()?;
    let [caught, timed_out, missed] = ["caught", "timeout", "missed"].map(|outcome| {
        std::fs::read_to_string(root.join(format!("mutants.out/{outcome}.txt"))).map(|list| list.lines().count())
    });
    let (caught, missed) = (caught.context("cargo-mutants left no results")? + timed_out?, missed?);
    println!("The tests catch {caught} of {} viable mutants.", caught + missed);
    ensure!(
        caught > 0 && caught * 100 >= (caught + missed) * LEAST_CAUGHT_PERCENT,
        "that is under {LEAST_CAUGHT_PERCENT}%"
    );
    Ok(())
}
