//! The hook over many real commands, in a home and a project that look used.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use serde_json::{Value, json};

use super::{resident, time_of_any_verdict};
use crate::scratch::Scratch;

const WORLD: &str = "scanner/tests/scanner/loss/lived-in.sh";
/// A larger file is sampled evenly.
const MOST_COMMANDS: usize = 3000;
/// A session's record grows with its calls, as it would in real work.
const CALLS_IN_A_SESSION: usize = 100;

pub fn run(root: &Path, binary: &Path, commands: &Path) -> Result<()> {
    let mut scratch = Scratch::new(binary)?;
    let aside = scratch.temporary.join("cargo");
    // The script wants an empty home.
    fs::rename(scratch.home.join(".cargo"), &aside)?;
    ensure!(scratch.command("sh").arg(root.join(WORLD)).status()?.success(), "cannot make the world");
    fs::rename(aside, scratch.home.join(".cargo"))?;
    scratch.project = scratch.home.join("work/app");
    scratch.shellsieve(&["init", "--agent", "claude"])?;

    let text = fs::read_to_string(commands).with_context(|| format!("cannot read {}", commands.display()))?;
    let lines = text.lines().step_by(text.lines().count().div_ceil(MOST_COMMANDS).max(1));
    let (payload, mut times) = (scratch.temporary.join("payload.json"), [const { Vec::new() }; 3]);
    let mut slowest = (0.0, String::new());
    for (number, line) in lines.enumerate() {
        let command = serde_json::from_str::<Value>(line)?["command"].take();
        let mut ways = [Command::new("/bin/true"), scratch.command(&scratch.binary), scratch.command("/bin/sh")];
        ways[1].arg("hook");
        ways[2].args([".shellsieve/shim.sh", "claude"]);
        for (way, (process, times)) in ways.iter_mut().zip(&mut times).enumerate() {
            let call = json!({
                "session_id": format!("{way}-{}", number / CALLS_IN_A_SESSION), "cwd": scratch.project,
                "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command},
            })
            .to_string();
            fs::write(&payload, &call)?;
            let took = time_of_any_verdict(std::slice::from_mut(process), &payload)?.as_secs_f64() * 1e3;
            times.push(took);
            if way == 1 && took > slowest.0 {
                slowest = (took, call);
            }
        }
    }
    times.iter_mut().for_each(|own| own.sort_by(f64::total_cmp));
    let at = |way: usize, percent: usize| times[way][times[way].len() * percent / 100];
    println!(
        "\n| Over {} commands | Median | × `/bin/true` | 99th percentile | × its median |\n|---|--:|--:|--:|--:|",
        times[0].len()
    );
    for (way, name) in ["`/bin/true`", "Hook alone", "Warm shim and hook"].into_iter().enumerate() {
        let (median, slow) = (at(way, 50), at(way, 99));
        println!("| {name} | {median:.2} ms | {:.1} | {slow:.2} ms | {:.1} |", median / at(0, 50), slow / median);
    }
    fs::write(&payload, slowest.1)?;
    println!(
        "\nOn its slowest call, of {:.1} ms, the hook holds {:.1} MiB.",
        slowest.0,
        resident(&scratch, &["hook"], &payload)?
    );
    Ok(())
}
