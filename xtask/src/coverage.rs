//! Which of the scanner's lines a round reaches. A build with coverage counters is asked every question again.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use llvm_profparser::{CoverageMapping, CoverageResult};
use shellsieve_generators::stable_hash;
use shellsieve_workbench::explore::Recorder;
use shellsieve_workbench::round::Lines;

use crate::{checks, scratch};

const WRAPPERS: &str = "target/rescan";
/// With xtask's features, the dependencies are those that `cargo xtask` has already built.
const BUILD: &str = "build --quiet --package shellsieve-rescan --package xtask --bin shellsieve-rescan --target-dir";

/// Builds the scanning program of `workspace`. Only the workspace's own crates get the flag, so all builds share the
/// rest.
pub fn build_rescan(root: &Path, workspace: &Path, flag: &str) -> Result<PathBuf> {
    let wrapper = root.join(WRAPPERS).join(format!("rustc-{:x}", stable_hash([flag])));
    if !wrapper.exists() {
        scratch::write(&wrapper, &format!("#!/bin/sh\nexec \"$@\" {flag}\n"))?;
        fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755))?;
    }
    let mut cargo = checks::cargo(workspace, BUILD);
    // A build script would have counters too.
    cargo.arg(root.join("target")).env("RUSTC_WORKSPACE_WRAPPER", wrapper).env("LLVM_PROFILE_FILE", "/dev/null");
    scratch::built(&mut cargo, "shellsieve-rescan")
}

/// Does the work, and tells which lines the questions that it recorded did not reach.
pub fn of<T>(root: &Path, work: impl FnOnce(&Recorder) -> Result<T>) -> Result<(T, Lines)> {
    eprintln!("Building the scanner with coverage counters");
    let (folder, built) = (tempfile::tempdir()?, build_rescan(root, root, "-Cinstrument-coverage")?);
    // The next build replaces the program, and the counters mean nothing without it.
    let [program, profile] = ["rescan", "rescan.profraw"].map(|name| folder.path().join(name));
    fs::copy(built, &program)?;
    let mut command = Command::new(&program);
    // In a group of its own it misses Ctrl-C, and ends with its input.
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut rescan = command.env("LLVM_PROFILE_FILE", &profile).stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
    let done = work(&Recorder::new(rescan.stdin.take().expect("it is piped")))?;
    ensure!(rescan.wait()?.success(), "the scanner with coverage counters failed");

    let (profile, programs) = (llvm_profparser::parse(&profile)?, [program]);
    let mut lines = Lines::default();
    for (path, regions) in CoverageMapping::new(&programs, &profile, false)?.generate_report()?.files {
        if let Some((_, file)) = path.to_string_lossy().split_once("scanner/src/") {
            let reached = by_line(&regions);
            lines.total += reached.len();
            lines.not_reached.insert(
                file.into(),
                reached.into_iter().filter(|(_, is_reached)| !is_reached).map(|(line, _)| line).collect(),
            );
        }
    }
    Ok((done, lines))
}

/// A line of code is one on which a region starts. It is reached if any of those is.
fn by_line(regions: &CoverageResult) -> BTreeMap<u32, bool> {
    let mut lines = BTreeMap::new();
    for (region, hits) in &regions.hits {
        *lines.entry(region.line_start as u32).or_default() |= *hits > 0;
    }
    lines
}
