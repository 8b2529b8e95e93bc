//! `check --jsonl`: what a second core gains, and whether memory grows with the input.

use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result};

use super::cores::{GAIN_COLUMNS, Scaling};
use super::resident;
use crate::scratch::Scratch;

const ARGUMENTS: [&str; 3] = ["check", "--jsonl", "-"];
/// The commands are repeated up to this size, so that starting the process does not count.
const LEAST_BYTES: usize = 8 << 20;

pub fn run(scratch: &Scratch, commands: &Path) -> Result<()> {
    let text = fs::read_to_string(commands).with_context(|| format!("cannot read {}", commands.display()))?;
    let text = format!("{}\n", text.trim_end());
    let text = text.repeat(LEAST_BYTES.div_ceil(text.len()));
    let [input, longer] = ["batch", "longer"].map(|name| scratch.temporary.join(name));
    fs::write(&input, &text)?;
    fs::write(&longer, text.repeat(10))?;
    let command = || {
        let mut command = scratch.command(&scratch.binary);
        command.args(ARGUMENTS);
        command
    };
    let Scaling { one_thread, two_threads, gain, gain_of_processes } = Scaling::measure(command, &input)?;
    let lines = text.lines().count();
    println!("\n| `check --jsonl` | One thread | Two threads | {GAIN_COLUMNS} | Resident | With 10 times the lines |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    println!(
        "| {lines} lines | {:.0} a second | {:.0} a second | {gain} | {gain_of_processes} | {:.1} MiB | {:.1} MiB |",
        lines as f64 / one_thread,
        lines as f64 / two_threads,
        resident(scratch, &ARGUMENTS, &input)?,
        resident(scratch, &ARGUMENTS, &longer)?,
    );
    Ok(())
}
