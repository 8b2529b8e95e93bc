//! `shellsieve check`.

use std::io::Read as _;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use shellsieve_scanner::{Decision, MAX_COMMAND_BYTES, Refusal, Scanner, Verdict};

use crate::arguments::{Check, Format, Options, Subject};
use crate::project::Project;
use crate::{diagnostic, sandbox, terminal};

pub fn run(Check { subject, jsonl }: Check) -> Result<ExitCode> {
    let project = Project::find(&subject.options)?;
    let scanner = scanner(&project, &subject.options);
    if let Some(file) = jsonl {
        return super::json_lines::run(&file, &project, &scanner);
    }
    let command = command(&subject)?;
    let verdict = match (&scanner, &command) {
        (Ok(scanner), Ok(command)) => project.noting_ended_trust(sandbox::realistic(
            scanner.scan_in(command, &project.cwd),
            scanner,
            command,
            &project.cwd,
        )),
        (Err(refusal), _) | (_, Err(refusal)) => (**refusal).clone(),
    };
    terminal::print(&match subject.format {
        Format::Text => diagnostic::render(&verdict, command.as_deref().unwrap_or_default()),
        Format::Json => serde_json::to_string(&verdict)?,
    })?;
    Ok(exit_code(verdict.verdict))
}

/// Something, or the verdict that says why it cannot be had.
pub type OrRefusal<T> = Result<T, Box<Verdict>>;

pub fn scanner(project: &Project, options: &Options) -> OrRefusal<Scanner> {
    let policy =
        project.policy(options).map_err(|error| Verdict::refusal(Refusal::BrokenPolicy, format!("{error:#}")))?;
    Ok(project.scanner(options, policy))
}

pub fn command(subject: &Subject) -> Result<OrRefusal<String>> {
    let mut bytes = subject.command.as_ref().map(|command| command.as_encoded_bytes().to_vec()).unwrap_or_default();
    if subject.command.is_none() {
        // One byte more than the limit is enough for the scanner to name it.
        let limited = std::io::stdin().take(MAX_COMMAND_BYTES as u64 + 1).read_to_end(&mut bytes);
        limited.context("cannot read the command from standard input")?;
    }
    if bytes.len() > MAX_COMMAND_BYTES {
        return Ok(Ok(String::from_utf8_lossy(&bytes).into_owned()));
    }
    Ok(String::from_utf8(bytes).map_err(|error| {
        let reason = format!("the command is not UTF-8, at byte {}", error.utf8_error().valid_up_to() + 1);
        Verdict::refusal(Refusal::BadInput, reason).into()
    }))
}

pub fn exit_code(decision: Decision) -> ExitCode {
    ExitCode::from(match decision {
        Decision::Allow => 0,
        Decision::Sandbox | Decision::Ask => 1,
        Decision::Block => crate::BLOCKED,
    })
}
