//! Sends calls through an installed hook as its agent would. They are judged, and never run.

use std::io::Write as _;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::{Result, ensure};

use super::registration::Scope;
use crate::agents::Agent;

/// `start` is where the agent is taken to be started.
pub fn check(agent: Agent, scope: Scope<'_>, start: &Path) -> Result<()> {
    let said = |output: &Output| String::from_utf8_lossy(&output.stderr).trim().to_owned();
    let harmless = send(agent, scope, start, ":")?;
    ensure!(harmless.status.success(), "a harmless command is stopped: {}", said(&harmless));
    let forbidden = send(agent, scope, start, ": > ~/.config/shellsieve/probe")?;
    let is_denied = forbidden.status.success() && String::from_utf8_lossy(&forbidden.stdout).contains(r#""deny""#);
    let is_blocked =
        is_denied || (forbidden.status.code() == Some(crate::BLOCKED.into()) && !said(&forbidden).is_empty());
    ensure!(is_blocked, "a write to a protected file is not blocked. Reinstall shellsieve");
    Ok(())
}

fn send(agent: Agent, scope: Scope<'_>, root: &Path, command: &str) -> Result<Output> {
    let mut hook = Command::new("/bin/sh");
    hook.args(["-c", &scope.command(agent)]).current_dir(root).env("SHELLSIEVE_SHIM_CACHE", "0");
    hook.envs(agent.places().project_variable.map(|name| (name, root)));
    let mut hook = hook.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let payload = agent.profile().probe(&root.to_string_lossy(), command).to_string();
    // A shim that blocks early does not read it.
    _ = hook.stdin.take().map(|mut input| input.write_all(payload.as_bytes()));
    Ok(hook.wait_with_output()?)
}
