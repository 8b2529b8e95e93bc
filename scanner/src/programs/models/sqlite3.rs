//! `sqlite3` and `duckdb`: the files and commands that their scripts name.

use crate::process::{Adding, Detail, Process, StartedShell};
use crate::programs::common::files::{edit, exists};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, Flow, Text, is_among, split_quoted};

const COMMAND: Flag = Flag::new("-cmd=");
const READ_ONLY: Flag = Flag::new("-readonly");

pub const ROWS: &[Row] = &[row("sqlite3 duckdb", "sqlite3 build/db 'create table t(a)' '.once build/out' 'select 1'")
    .takes_secrets()
    .starts(StartedShell::System)
    .flags(&[COMMAND, READ_ONLY])
    .also("-init= -separator= -newline= -nullvalue=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut script = if call.operands.len() > 1 && !call.operands.iter().any(|word| word.contains("/dev/stdin")) {
        Text::default()
    } else {
        process.input(Detail::Exact)
    };
    for statement in call.values(COMMAND).chain(call.operands.iter().skip(1)) {
        script.push(&statement.with(format!("\n{}", statement.value)));
    }
    // A secret is no SQL, and the error quotes it.
    if script.flow.secret.is_some() && script.flow.file == script.flow.secret {
        process.print_error(&script);
    }
    let mut output = Text::new(ANY);
    for line in script.lines().map(str::trim) {
        let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
        // Backslashes mean something only inside double quotes.
        let words = if rest.contains('"') {
            rest.into()
        } else {
            rest.replace('\\', if rest.contains('\'') { "\\" } else { r"\\" })
        };
        let words = split_quoted(&script.with(words), char::is_whitespace);
        let mut files = words.into_iter().filter(|word| !word.starts_with("--") && !is_among(word, "-e -x -w"));
        match verb {
            ".shell" | ".system" => process.run_in_shell(&script.with(rest)),
            ".output" | ".once" | ".out" if rest.trim_start_matches(['\'', '"']).starts_with('|') => {
                process.run_in_shell(&script.with(rest.trim_matches(['\'', '"', '|'])));
            }
            ".output" | ".out" | ".once" | ".backup" | ".save" | ".log" | ".trace" => {
                files.next_back().iter().for_each(|file| process.write(file, &Text::opaque(Flow::default())));
            }
            ".clone" | ".open" => files.next_back().iter().for_each(|file| edit(process, file)),
            ".import" | ".read" => {
                files.next().iter().for_each(|file| output.flow.add(&process.read(file, Detail::Flow).flow))
            }
            _ => {}
        }
    }
    // SQL names a file in the string straight after one of these.
    let pieces: Vec<&str> = script.split(['\'', '"']).collect();
    for pair in pieces.windows(2) {
        let before = pair[0].trim_end_matches(['(', ' ']).to_lowercase();
        if before.ends_with("writefile") {
            process.write(&script.with(pair[1]), &Text::opaque(Flow::default()));
        } else if ["vacuum into", "attach", "attach database", ") to"].iter().any(|word| before.ends_with(word)) {
            edit(process, &script.with(pair[1]));
        } else if ["readfile", "read_text", "read_csv"].iter().any(|word| before.ends_with(word)) {
            output.flow.add(&process.read(&script.with(pair[1]), Detail::Flow).flow);
        }
    }
    if let Some(database) = call.operands.first().filter(|name| &***name != ":memory:") {
        let lowered = script.to_lowercase();
        let changes = [
            "insert", "update", "delete", "create", "drop", "alter", "vacuum", "pragma", ".import", ".read", ".restore",
        ];
        if !call.has(READ_ONLY) && (script.contains(ANY) || changes.iter().any(|word| lowered.contains(word))) {
            edit(process, database);
        } else if !call.has(READ_ONLY) && !script.trim().is_empty() && !exists(process, database) {
            // Any statement makes the file.
            process.add_to(database, &Text::default(), Adding::AtEnd);
        }
        output.flow.add(&process.read(database, Detail::Flow).flow);
    }
    process.print(&output);
}
