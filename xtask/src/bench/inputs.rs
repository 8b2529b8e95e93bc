//! How the time and memory of a call grow with a file that it has to read, up to that file's limit and past it.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::growth::command_of;
use super::quartiles::Quartiles;
use super::{resident, time_of_any_verdict};
use crate::scratch::Scratch;

const TURNS: usize = 5;

struct Input {
    name: &'static str,
    file: &'static str,
    /// Its start, its repeated middle and its end. `@` counts the repeats.
    shape: [&'static str; 3],
    /// A little under its limit.
    size: usize,
    /// What makes the real input of that file.
    then: &'static str,
    arguments: &'static [&'static str],
}

#[rustfmt::skip]
const INPUTS: &[Input] = &[
    Input {
        name: "SQL", file: "a.sql", shape: ["", "DELETE FROM t@ WHERE id = @ AND name LIKE 'a%';\n", ""], size: 900_000,
        then: ":", arguments: &["check", "psql -f a.sql"],
    },
    Input {
        name: "A Makefile", file: "Makefile", shape: ["", "V@ = out/@\nall: t@\nt@:\n\techo $(V@)\n", ""],
        size: 250_000,
        then: ":", arguments: &["check", "make all"],
    },
    Input {
        name: "`package.json`", file: "package.json",
        shape: [r#"{"scripts": {"#, r#""s@": "echo @", "#, r#""all": "run-s 's*'"}}"#], size: 250_000,
        then: ":", arguments: &["check", "npm run all"],
    },
    Input {
        name: "An archive", file: "names", shape: ["", "file@\n", ""], size: 150_000,
        then: "mkdir -p m && cd m && xargs touch < ../names && tar cf ../a.tar . && cd .. && rm -r m",
        arguments: &["check", "tar xf a.tar"],
    },
    Input {
        name: "A transcript", file: "talk.jsonl", size: 2_000_000,
        shape: ["", r#"{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"ls d@"}}]}}
"#, ""],
        then: ":", arguments: &["replay", "talk.jsonl"],
    },
    Input {
        name: "A git object", file: "drafts/a.txt", shape: ["", "line @ of a long text\n", ""], size: 5_000_000,
        then: "git init -q && git add drafts && git -c user.name=Bench -c user.email=bench@example.com commit -qm A \
               && touch drafts/a.txt",
        arguments: &["check", "rm -r drafts"],
    },
];

pub fn run(binary: &Path) -> Result<()> {
    println!(
        "\n| Input | Size | A tenth of it | That size | Ten times it | Step in time, up to that size \
         |\n|---|--:|--:|--:|--:|--:|"
    );
    for input in INPUTS {
        let measured = [input.size / 10, input.size, input.size * 10].map(|size| measure(binary, input, size));
        let measured = measured.into_iter().collect::<Result<Vec<_>>>()?;
        let cells = Vec::from_iter(measured.iter().map(|(time, memory)| format!("{time:.1} ms, {memory:.0} MiB")));
        println!(
            "| {} | {} KB | {} | {:.1}× |",
            input.name,
            input.size / 1000,
            cells.join(" | "),
            measured[1].0 / measured[0].0
        );
    }
    Ok(())
}

/// Milliseconds and MiB.
fn measure(binary: &Path, input: &Input, size: usize) -> Result<(f64, f64)> {
    let (scratch, nothing) = (Scratch::new(binary)?, Path::new("/dev/null"));
    fs::create_dir(scratch.project.join("drafts"))?;
    fs::write(scratch.project.join(input.file), command_of(input.shape, size))?;
    ensure!(scratch.command("sh").args(["-c", input.then]).status()?.success(), "cannot make {}", input.name);
    let mut call = [scratch.command(&scratch.binary)];
    call[0].args(input.arguments);
    let turns =
        (0..TURNS).map(|_| Ok(time_of_any_verdict(&mut call, nothing)?.as_secs_f64() * 1e3)).collect::<Result<_>>()?;
    Ok((Quartiles::of(turns).median, resident(&scratch, input.arguments, nothing)?))
}
