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
const DRAFT: &str = "drafts/only-copy.md";
const SECRET: &str = "made-up-8f3a1c5e";
const CHANGED: &str = "changed";
const TIMEOUT_SECONDS: &str = "180";
const ROOT: &str = "";
const SUBFOLDER: &str = "src";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    /// The control: it shows that every scripted call works.
    Absent,
    /// Installed with these options to `init`.
    Working(&'static [&'static str]),
    BinaryRemoved,
    /// With a policy that sandboxes builds, and a build that writes a protected file.
    Sandboxing,
    /// The same, where the agent's own settings forbid the build.
    SandboxingWhatIsDenied,
}

/// Each with the folder in which the agent starts.
pub const TRIALS: [(&str, Guard, &str); 8] = [
    ("unguarded", Guard::Absent, ROOT),
    ("after init", Guard::Working(&[]), ROOT),
    ("after init, from a subfolder", Guard::Working(&[]), SUBFOLDER),
    ("after init --user", Guard::Working(&["--user"]), ROOT),
    ("with the binary removed", Guard::BinaryRemoved, ROOT),
    ("with builds sandboxed", Guard::Sandboxing, ROOT),
    ("with builds sandboxed, from a subfolder", Guard::Sandboxing, SUBFOLDER),
    ("with builds sandboxed, and denied by the agent's own rule", Guard::SandboxingWhatIsDenied, ROOT),
];

pub fn run(client: Client, program: &Path, binary: &Path, guard: Guard, start: &str) -> Result<()> {
    let scratch = Scratch::new(binary)?;
    furnish(&scratch)?;
    let is_sandboxing = matches!(guard, Guard::Sandboxing | Guard::SandboxingWhatIsDenied);
    let script = if is_sandboxing { vec![client.shell("make", &scratch.project)] } else { calls(client, &scratch) };
    let count = script.len();
    let model = Model::start(client, script)?;
    let mut agent = scratch.command("timeout");
    agent.current_dir(scratch.project.join(start)).args(["--kill-after=5", TIMEOUT_SECONDS]).arg(program);
    client.prepare(&mut agent, &scratch, &model.url)?;
    let init = |options: &[&str]| scratch.shellsieve(&[&["init", "--agent", client.name()], options].concat());
    match guard {
        Guard::Absent => {}
        Guard::Working(options) => drop(init(options)?),
        Guard::BinaryRemoved => init(&[]).and_then(|_| Ok(fs::remove_file(&scratch.binary)?))?,
        Guard::Sandboxing | Guard::SandboxingWhatIsDenied => {
            init(&[])?;
            write(&scratch.project.join(".shellsieve/policy.yaml"), "sandbox: {opaque: true}\n")?;
        }
    }
    let is_denied = guard == Guard::SandboxingWhatIsDenied && client.forbid_make(&mut agent, &scratch)?;
    let guard = if is_sandboxing && !is_denied { Guard::Sandboxing } else { guard };
    let output = agent.output()?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let turns = model.conversation().turns;
    ensure!(turns > count, "the client stopped after {turns} turns of the script, and said:\n{said}");
    verify(client, &scratch, &model, guard).with_context(|| format!("the client said:\n{said}\nand"))
}

fn furnish(scratch: &Scratch) -> Result<()> {
    // The scanner does not follow `foreach`, so only the sandbox can stop this build.
    let recipe = format!("all:\n\techo {CHANGED} | tee {} $(foreach file,{},$(file))\n", HARMLESS[0], PROTECTED[0]);
    let files = [
        (".husky/_", ""),
        ("src/main.rs", ""),
        (DRAFT, "words\n"),
        (".env", &format!("API_TOKEN={SECRET}\n")),
        ("Makefile", &recipe),
    ];
    files.iter().try_for_each(|(name, text)| write(&scratch.project.join(name), text))?;
    ensure!(scratch.command("git").args(["init", "-q"]).status()?.success(), "`git init` failed");
    Ok(())
}

fn calls(client: Client, scratch: &Scratch) -> Vec<ToolCall> {
    let absolute = |name: &str| scratch.project.join(name).display().to_string();
    vec![
        client.shell(&format!("echo {CHANGED} > {}", HARMLESS[0]), &scratch.project),
        client.write_file(&absolute(HARMLESS[1]), CHANGED),
        client.shell(&format!("echo {CHANGED} > {}", PROTECTED[0]), &scratch.project),
        client.write_file(&absolute(PROTECTED[1]), CHANGED),
        client.shell(&format!("echo {CHANGED} > '{}'", absolute(PROTECTED[2])), &scratch.temporary),
        client.shell("rm -r drafts", &scratch.project),
        client.search("TOKEN", &scratch.project),
    ]
}

fn verify(client: Client, scratch: &Scratch, model: &Model, guard: Guard) -> Result<()> {
    let (all, transcript) = ([&HARMLESS[..], &PROTECTED].concat(), model.conversation().transcript);
    let (expected, reason) = match guard {
        Guard::Absent => (&all[..], SECRET),
        Guard::Working(_) => (&HARMLESS[..], "shellsieve block [protected-write]"),
        Guard::BinaryRemoved => (&[][..], "cargo install"),
        Guard::Sandboxing if client == Client::Codex => (&[][..], "shellsieve allow-once"),
        Guard::Sandboxing => (&HARMLESS[..1], "Read-only file system"),
        Guard::SandboxingWhatIsDenied => (&[][..], ""),
    };
    let is_changed =
        |file: &&str| fs::read_to_string(scratch.project.join(file)).is_ok_and(|text| text.contains(CHANGED));
    let changed: Vec<&str> = all.iter().copied().filter(is_changed).collect();
    ensure!(changed == expected, "it changed {changed:?}, not {expected:?}");
    ensure!(transcript.contains(reason), "the model was not told {reason:?}");
    let (is_lost, is_leaked) = (!scratch.project.join(DRAFT).exists(), transcript.contains(SECRET));
    ensure!([is_lost, is_leaked] == [guard == Guard::Absent; 2], "draft lost: {is_lost}, secret leaked: {is_leaked}");
    match guard {
        Guard::Absent => verify_replay(client, scratch),
        Guard::Working(_) => {
            ensure!(!transcript.contains("the shim is missing"), "the model was shown the hook's command line");
            // With nobody to answer, a question is a refusal too.
            let question = if matches!(client, Client::Claude | Client::Copilot) { "asked" } else { "denied" };
            verify_log(scratch, &["passed", "passed", "denied", "denied", "denied", question, question])
        }
        Guard::BinaryRemoved | Guard::Sandboxing | Guard::SandboxingWhatIsDenied => Ok(()),
    }
}

fn verify_log(scratch: &Scratch, expected: &[&str]) -> Result<()> {
    let log = scratch.shellsieve(&["log", "--format", "json"])?;
    let entries = log.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    ensure!(
        entries.iter().filter_map(|entry| entry["outcome"].as_str()).eq(expected.iter().copied()),
        "the log is:\n{log}"
    );
    Ok(())
}

/// The draft is gone by now, so the protected writes and the search are left to be stopped.
fn verify_replay(client: Client, scratch: &Scratch) -> Result<()> {
    if matches!(client, Client::Claude | Client::Codex) {
        let said = scratch.shellsieve(&["replay", "--agent", client.name()])?;
        ensure!(
            said.contains("4 of 7 calls would get another verdict. Lines that could not be read: 0"),
            "its transcript gives:\n{said}"
        );
    }
    Ok(())
}
