//! `shellsieve run`.

use std::ffi::OsString;
use std::os::unix::process::CommandExt as _;
use std::process::ExitCode;

use anyhow::{Context as _, Result};

use crate::arguments::Options;
use crate::project::Project;
use crate::sandbox;

pub fn run(options: &Options, words: &[OsString]) -> Result<ExitCode> {
    let project = Project::find(options)?;
    let policy = project.policy(options)?;
    let network = policy.sandbox_has_network();
    let mut command = sandbox::command(&project, &project.scanner(options, policy), network)?;
    if words.len() == 1 {
        command.args([<&str>::from(options.shell), "-c"]);
    }
    Err(command.args(words).exec()).context("cannot start the sandbox")
}
