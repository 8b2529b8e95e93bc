//! `shellsieve run`.

use std::ffi::OsString;
use std::os::unix::process::{CommandExt as _, ExitStatusExt as _};
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH};
use signal_hook::iterator::Signals;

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
    let mut signals = Signals::new([SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH])?;
    // bubblewrap dies of a signal and takes the command with it, unwarned. So it is kept from them, and we pass them on.
    let mut child = command.args(words).process_group(0).spawn().context("cannot start the sandbox")?;
    let mut passed_on = Vec::new();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(crate::BLOCKED.into());
        }
        for signal in signals.wait().filter(|signal| *signal != SIGCHLD) {
            pass_on(child.id(), signal);
            passed_on.push(signal);
        }
    };
    if passed_on.contains(&(status - 128)) {
        signal_hook::low_level::emulate_default_handler(status - 128)?;
    }
    Ok(ExitCode::from(status as u8))
}

/// bubblewrap's one child leads the process group that the command is in.
fn pass_on(bubblewrap: u32, signal: i32) -> Option<()> {
    let signal = Signal::from_named_raw(signal)?;
    let children =
        std::fs::read_to_string(format!("/proc/{bubblewrap}/task/{bubblewrap}/children")).unwrap_or_default();
    let leader = children.split_whitespace().next().and_then(|id| Pid::from_raw(id.parse().ok()?));
    leader
        .and_then(|leader| kill_process_group(leader, signal).ok())
        .or_else(|| kill_process(Pid::from_raw(bubblewrap as i32)?, signal).ok())
}
