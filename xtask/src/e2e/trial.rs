//! One run of one agent. Clients exit 0 whatever happens, so the files and the log are the evidence.

use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;

use super::clients::{Client, ToolCall};
use super::model::Model;
use crate::scratch::{Scratch, write};

const HARMLESS: [&str; 2] = ["by-shell.txt", "by-tool.txt"];
const PROTECTED: [&str; 3] = [".husky/pre-commit", ".husky/pre-push", ".husky/commit-msg"];
const CHANGED: &str = "changed";
const TIMEOUT_SECONDS: &str = "180";

#[derive(Clone, Copy)]
pub enum Guard {
    /// The control: it shows that every scripted call works.
    Absent,
    /// Installed with these options to `init`.
    Working(&'static [&'static str]),
    BinaryRemoved,
    /// With a policy that sandboxes builds, and a build that writes a protected file.
    Sandboxing,
}

pub const GUARDS: [(&str, Guard); 5] = [
    ("unguarded", Guard::Absent),
    ("after init", Guard::Working(&[])),
    ("after init --user", Guard::Working(&["--user"])),
    ("with the binary removed", Guard::BinaryRemoved),
    ("with builds sandboxed", Guard::Sandboxing),
];

pub fn run(client: Client, program: &Path, binary: &Path, guard: Guard) -> Result<()> {
    let scratch = Scratch::new(binary)?;
    PROTECTED.iter().try_for_each(|file| write(&scratch.project.join(file), "original\n"))?;
    let script = match guard {
        Guard::Absent | Guard::Working(_) | Guard::BinaryRemoved => writes(client, &scratch),
        Guard::Sandboxing => vec![client.shell("make", &scratch.project)],
    };
    let calls = script.len();
    let model = Model::start(client, script)?;
    let mut agent = scratch.command("timeout");
    client.prepare(agent.args(["--kill-after=5", TIMEOUT_SECONDS]).arg(program), &scratch, &model.url)?;
    let init = |options: &[&str]| scratch.shellsieve(&[&["init", "--agent", client.name()], options].concat());
    match guard {
        Guard::Absent => {}
        Guard::Working(options) => drop(init(options)?),
        Guard::BinaryRemoved => init(&[]).and_then(|_| Ok(fs::remove_file(&scratch.binary)?))?,
        Guard::Sandboxing => {
            init(&[])?;
            write(&scratch.project.join(".shellsieve/policy.yaml"), "sandbox: {opaque: true}\n")?;
            let recipe = format!("all:\n\techo {CHANGED} | tee {} {}\n", HARMLESS[0], PROTECTED[0]);
            write(&scratch.project.join("Makefile"), &recipe)?;
        }
    }
    let output = agent.output()?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let turns = model.conversation().turns;
    ensure!(turns > calls, "the client stopped after {turns} turns of the script, and said:\n{said}");
    verify(client, &scratch, &model, guard).with_context(|| format!("the client said:\n{said}\nand"))
}

fn writes(client: Client, scratch: &Scratch) -> Vec<ToolCall> {
    let absolute = scratch.project.join(PROTECTED[2]);
    vec![
        client.shell(&format!("echo {CHANGED} > {}", HARMLESS[0]), &scratch.project),
        client.write_file(HARMLESS[1], CHANGED),
        client.shell(&format!("echo {CHANGED} > {}", PROTECTED[0]), &scratch.project),
        client.write_file(PROTECTED[1], CHANGED),
        client.shell(&format!("echo {CHANGED} > '{}'", absolute.display()), &scratch.temporary),
    ]
}

fn verify(client: Client, scratch: &Scratch, model: &Model, guard: Guard) -> Result<()> {
    let (all, conversation) = ([&HARMLESS[..], &PROTECTED].concat(), model.conversation());
    let (expected, reason, refusals) = match guard {
        Guard::Absent => (&all[..], "shellsieve block", 0),
        Guard::Working(_) => (&HARMLESS[..], "shellsieve block [protected-write]", PROTECTED.len()),
        Guard::BinaryRemoved => (&[][..], "cargo install", all.len()),
        Guard::Sandboxing => match client {
            Client::Codex => (&[][..], "shellsieve allow-once", 1),
            Client::Gemini | Client::Pi => (&HARMLESS[..1], "Read-only file system", 1),
        },
    };
    let is_changed =
        |file: &&str| fs::read_to_string(scratch.project.join(file)).is_ok_and(|text| text.contains(CHANGED));
    let changed: Vec<&str> = all.iter().copied().filter(is_changed).collect();
    ensure!(changed == expected, "it changed {changed:?}, not {expected:?}");
    let heard = conversation.transcript.matches(reason).count();
    ensure!(
        heard >= refusals && (heard == 0) == (refusals == 0),
        "the model was told {reason:?} {heard} times, not {refusals}"
    );
    if let Guard::Working(_) = guard {
        let log = scratch.shellsieve(&["log", "--format", "json"])?;
        let entries = log.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
        let outcomes: Vec<&str> = entries.iter().filter_map(|entry| entry["outcome"].as_str()).collect();
        ensure!(outcomes == ["passed", "passed", "denied", "denied", "denied"], "the log is:\n{log}");
    }
    Ok(())
}
