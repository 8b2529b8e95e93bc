//! `shellsieve run`.

use std::ffi::OsString;
use std::os::unix::process::{CommandExt as _, ExitStatusExt as _};
use std::process::{Command, ExitCode};

use anyhow::{Context as _, Result};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH};
use signal_hook::iterator::Signals;

use crate::arguments::Options;
use crate::project::Project;
use crate::sandbox;

/// The signals that the command gets in our place.
pub const PASSED_ON: [i32; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH];

pub fn run(options: &Options, words: &[OsString]) -> Result<ExitCode> {
    let project = Project::find(options)?;
    let shell = [<&str>::from(options.shell), "-c"].map(OsString::from).into_iter().filter(|_| words.len() == 1);
    let words: Vec<OsString> = shell.chain(words.iter().cloned()).collect();
    if options.policy.is_none() && sandbox::is_around(&project) {
        let error = Command::new(&words[0]).args(&words[1..]).current_dir(&project.cwd).exec();
        return Err(error).context("cannot start the command");
    }
    let mut launch = sandbox::prepare(&project, options, words)?;
    let mut signals = Signals::new(PASSED_ON.into_iter().chain([SIGCHLD]))?;
    // bubblewrap dies of a signal and takes the command with it, unwarned. So it is kept from them, and we pass them
    // on.
    let mut child = launch.command.process_group(0).spawn().context("cannot start the sandbox")?;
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
