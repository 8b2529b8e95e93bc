//! What the sandbox costs: to start in a large project, and for each file that a command makes.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::quartiles::Quartiles;
use super::time;
use crate::scratch::{Scratch, write};

const FILES: usize = 100_000;
const FILES_PER_DIRECTORY: usize = 10;
const NEW_FILES: usize = 5_000;
const TURNS: usize = 21;

pub fn run(binary: &Path) -> Result<()> {
    let scratch = Scratch::new(binary)?;
    let shell = |script: &str| {
        let mut shell = scratch.command("bash");
        shell.args(["-c", script]);
        shell
    };
    let sandboxed = |script: &str| {
        let mut run = scratch.command(&scratch.binary);
        run.args(["run", "--", script]);
        run
    };
    let commit = "git init -q && git add -A && git -c user.name=Bench -c user.email=bench@example.com -c gc.auto=0 \
                  commit -qm All";
    write(&scratch.project.join(".gitignore"), ".env\n")?;
    write(&scratch.project.join(".env"), "API_TOKEN=made-up\n")?;
    ensure!(shell(commit).status()?.success(), "git failed");

    println!("\n| `shellsieve run` | Median | Against | Ratio |\n|---|--:|---|--:|");
    compare("`true`, in a project of two files", sandboxed("true"), "`bash -c true`", shell("true"))?;
    let making = format!("mkdir new && for n in {{1..{NEW_FILES}}}; do : > new/$n; done && rm -r new");
    compare(&format!("Making and deleting {NEW_FILES} files"), sandboxed(&making), "the same outside", shell(&making))?;

    for number in 0..FILES {
        let directory = number / FILES_PER_DIRECTORY;
        write(&scratch.project.join(format!("src/p{}/d{directory}/f{number}.txt", directory / 100)), "text\n")?;
    }
    ensure!(shell(commit).status()?.success(), "git failed");
    let title = format!("`true`, with {FILES} files in {} directories", FILES / FILES_PER_DIRECTORY);
    compare(&title, sandboxed("true"), "`find`", shell("find . -name .env"))
}

fn compare(title: &str, mut own: Command, yardstick: &str, mut other: Command) -> Result<()> {
    let seconds =
        |command: &mut Command| anyhow::Ok(time(std::slice::from_mut(command), Path::new("/dev/null"))?.as_secs_f64());
    let turns = (0..TURNS).map(|_| Ok((seconds(&mut own)?, seconds(&mut other)?))).collect::<Result<Vec<_>>>()?;
    let median = Quartiles::of(turns.iter().map(|(own, _)| own * 1e3).collect()).median;
    let ratio = Quartiles::of(turns.iter().map(|(own, other)| own / other).collect());
    println!("| {title} | {median:.1} ms | {yardstick} | {ratio} |");
    Ok(())
}
