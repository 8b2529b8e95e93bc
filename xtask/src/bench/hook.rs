//! What the guard adds to each tool call: whole processes, as ratios to `/bin/true`.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use super::{resident, time};
use crate::scratch::Scratch;

const COMMAND: &str = "git status --short && grep -rn TODO src | head -20";
const WARM_UP_RUNS: u32 = 10;

pub fn run(root: &Path, scratch: &Scratch, runs: u32) -> Result<()> {
    scratch.shellsieve(&["init", "--agent", "claude"])?;
    // So that an edit to the shim can be timed without a new build.
    fs::copy(root.join("cli/src/install/shim.sh"), scratch.project.join(".shellsieve/shim.sh"))?;
    let payload = scratch.temporary.join("payload.json");
    let call = json!({
        "session_id": "bench", "cwd": scratch.project, "hook_event_name": "PreToolUse",
        "tool_name": "Bash", "tool_input": {"command": COMMAND},
    });
    fs::write(&payload, call.to_string())?;
    let mut subjects = subjects(scratch)?;
    let mut times = vec![Vec::new(); subjects.len()];
    // Taking turns spreads any other load on the machine evenly.
    for round in 0..WARM_UP_RUNS + runs {
        for ((name, command), times) in subjects.iter_mut().zip(&mut times) {
            if *name == COLD {
                command.env("SHELLSIEVE_SESSION_ID", round.to_string());
            }
            times.extend(Some(time(std::slice::from_mut(command), &payload)?).filter(|_| round >= WARM_UP_RUNS));
        }
    }
    times.iter_mut().for_each(|times| times.sort());
    let percentile = |times: &[Duration], which: usize| times[times.len() * which / 100].as_secs_f64() * 1e3;
    // Other load on the machine moves the 10th percentile least.
    println!("| Process | Median | × `/bin/true` | 10th percentile | × `/bin/true` |\n|---|--:|--:|--:|--:|");
    for ((name, _), own) in subjects.iter().zip(&times) {
        let [median, low] = [50, 10].map(|which| {
            let time = percentile(own, which);
            format!("{time:.2} ms | {:.1}", time / percentile(&times[0], which))
        });
        println!("| {name} | {median} | {low} |");
    }
    println!("\nThe hook holds {:.1} MiB.", resident(scratch, &["hook"], &payload)?);
    Ok(())
}

/// Each run of this one is the first of a new session.
const COLD: &str = "Cold shim and hook";

fn subjects(scratch: &Scratch) -> Result<Vec<(&'static str, Command)>> {
    let settings: Value = serde_json::from_slice(&fs::read(scratch.project.join(".claude/settings.json"))?)?;
    let registered = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().context("no hook")?;
    let command = |program: &Path, arguments: &[&str]| {
        let mut command = scratch.command(program);
        command.args(arguments);
        command
    };
    let shell = Path::new("/bin/sh");
    let shim = || command(shell, &[".shellsieve/shim.sh", "claude"]);
    let mut uncached = shim();
    uncached.env("SHELLSIEVE_SHIM_CACHE", "0");
    Ok(vec![
        ("`/bin/true`", command(Path::new("/bin/true"), &[])),
        ("Hook alone", command(&scratch.binary, &["hook"])),
        ("Warm shim and hook", shim()),
        ("The same, inside the agent's `sh -c`", command(shell, &["-c", registered])),
        (COLD, shim()),
        ("Shim and hook with the cache off", uncached),
    ])
}
