//! `cargo xtask e2e`: real agents, a scripted model, and no network but loopback.

mod clients;
mod events;
mod model;
mod trial;

use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use clap::ValueEnum as _;
pub use clients::Client;

use crate::scratch;

const CLIENTS: &str = "target/e2e";

/// Installs the clients, then runs this task again in a sandbox whose only writable files are in a fresh `/run`.
pub fn run(root: &Path, chosen: &[Client]) -> Result<()> {
    // Asked first, since the build may replace this program's file.
    let task = std::env::current_exe()?;
    let binary = scratch::build(root, &["--workspace"])?;
    for client in or_all(chosen) {
        let mut npm = Command::new("npm");
        npm.args([
            "install",
            "--no-audit",
            "--no-fund",
            "--ignore-scripts",
            "--save-exact",
            client.package(),
            "--prefix",
        ]);
        let status = npm.arg(root.join(CLIENTS).join(client.name())).status();
        ensure!(status.context("cannot run npm: install Node.js 20 or later")?.success(), "`npm install` failed");
    }
    // Under root, bubblewrap's own /proc is partly covered, and `shellsieve run` could not mount another inside it.
    let mut sandbox = Command::new("unshare");
    // Claude Code does not bypass its prompts for root.
    sandbox.args(["--map-user=1000", "--map-group=1000", "--pid", "--fork", "--kill-child", "--mount-proc"]);
    sandbox.args(["bwrap", "--unshare-net", "--unshare-ipc", "--die-with-parent", "--new-session"]);
    sandbox.args(["--ro-bind", "/", "/", "--dev", "/dev", "--bind", "/proc", "/proc", "--tmpfs", "/run"]);
    sandbox.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    sandbox.args(["--setenv", "TMPDIR", "/run", "--"]).arg(task).args(["e2e", "--isolated"]).arg(binary);
    let status = sandbox.args(chosen.iter().map(|client| client.name())).status();
    ensure!(status.context("cannot run unshare, from util-linux")?.success(), "the end-to-end test failed");
    Ok(())
}

pub fn run_isolated(root: &Path, chosen: &[Client], binary: &Path) -> Result<()> {
    let mut failures = 0;
    for &client in or_all(chosen) {
        let program = root.join(CLIENTS).join(client.name()).join("node_modules").join(client.program());
        for (name, guard, start) in trial::TRIALS {
            let result = trial::run(client, &program, binary, guard, start);
            failures += usize::from(result.is_err());
            println!(
                "{}, {name}: {}",
                client.package(),
                result.map_or_else(|error| format!("FAILED: {error:#}"), |()| "ok".into())
            );
        }
    }
    ensure!(failures == 0, "{failures} trials failed");
    Ok(())
}

fn or_all(chosen: &[Client]) -> &[Client] {
    if chosen.is_empty() { Client::value_variants() } else { chosen }
}
