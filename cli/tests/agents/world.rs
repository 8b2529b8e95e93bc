//! A scratch home and project, and the payloads that agents send.
#![allow(dead_code, reason = "each test file uses a part")]

use std::ffi::OsStr;
use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_shellsieve");
pub const AGENTS: [&str; 7] = ["claude", "codex", "gemini", "cursor", "copilot", "pi", "opencode"];
pub const FORBIDDEN: &str = "echo x > .husky/pre-commit";
pub const QUESTIONABLE: &str = "cat .env";

pub struct World {
    pub home: PathBuf,
    pub project: PathBuf,
    pub temporary: PathBuf,
    pub top: PathBuf,
    _guard: TempDir,
}

#[derive(Debug)]
pub struct Said {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl World {
    pub fn new() -> Self {
        let guard = TempDir::new().unwrap();
        let top = guard.path().canonicalize().unwrap();
        // Names that a careless script would split or expand.
        let [home, project, temporary] = ["my home", "it's a $project", "tmp"].map(|name| top.join(name));
        for directory in [&home, &project.join(".git"), &project.join("src"), &temporary] {
            fs::create_dir_all(directory).unwrap();
        }
        write(project.join(".env"), "TOKEN=x\n");
        Self { home, project, temporary, top, _guard: guard }
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", "/usr/bin:/bin").env("USER", "tester");
        command.env("HOME", &self.home).env("TMPDIR", &self.temporary).current_dir(&self.project);
        command
    }

    pub fn shellsieve(&self, arguments: &[&str]) -> Said {
        run(self.command(BINARY).args(arguments), "")
    }

    pub fn hook(&self, payload: &Value) -> Said {
        run(self.command(BINARY).arg("hook"), payload)
    }

    /// Runs shellsieve at a terminal, where a person types `answer`.
    pub fn at_terminal(&self, arguments: &str, answer: &str) -> Said {
        let line = format!("\"$PROGRAM\" {arguments}");
        let mut script = self.command("script");
        match cfg!(target_os = "linux") {
            true => script.args(["-qec", &line, "/dev/null"]),
            false => script.args(["-q", "/dev/null", "/bin/sh", "-c", &line]),
        };
        run(script.env("PROGRAM", BINARY), format!("{answer}\n"))
    }

    pub fn installed_binary(&self) -> PathBuf {
        self.home.join(".cargo/bin/shellsieve")
    }

    /// Puts the real binary where the shim looks, behind a script that counts probes.
    pub fn install_binary(&self) {
        write_program(&self.installed_binary(), &counting_wrapper());
    }

    pub fn state(&self, name: &str) -> PathBuf {
        self.home.join(".local/state/shellsieve").join(name)
    }

    pub fn policy(&self, text: &str) {
        write(self.project.join(".shellsieve/policy.yaml"), text);
    }

    /// A tool call as the agent reports it.
    pub fn call(&self, agent: &str, tool: &str, input: Value) -> Value {
        let mut payload = match agent {
            "claude" => json!({"hook_event_name": "PreToolUse", "transcript_path": "t", "permission_mode": "default"}),
            "codex" => json!({"hook_event_name": "PreToolUse", "transcript_path": "t", "turn_id": "1"}),
            "gemini" => json!({"hook_event_name": "BeforeTool", "transcript_path": "t", "timestamp": "2026"}),
            "cursor" => json!({"hook_event_name": "preToolUse", "cursor_version": "2", "conversation_id": "s"}),
            "copilot" => return json!({"sessionId": "s", "cwd": self.project, "toolName": tool, "toolArgs": input}),
            "copilot as claude" => json!({"hook_event_name": "PreToolUse", "timestamp": "2026"}),
            "pi" => json!({"hook_event_name": "tool_call", "has_ui": false}),
            "opencode" => json!({"hook_event_name": "tool.execute.before"}),
            other => panic!("no agent is called {other}"),
        };
        let common = [("session_id", json!("s")), ("cwd", json!(self.project)), ("tool_name", json!(tool))];
        common.into_iter().chain([("tool_input", input)]).for_each(|(key, value)| payload[key] = value);
        payload
    }

    pub fn shell_call(&self, agent: &str, command: &str) -> Value {
        let tool = match agent {
            "cursor" => {
                return json!({
                    "hook_event_name": "beforeShellExecution", "cursor_version": "2", "conversation_id": "s",
                    "command": command, "cwd": "", "workspace_roots": [self.project],
                });
            }
            "gemini" => "run_shell_command",
            "copilot" | "pi" | "opencode" => "bash",
            _ => "Bash",
        };
        self.call(agent, tool, json!({"command": command, "description": "kept"}))
    }
}

impl Said {
    #[track_caller]
    pub fn assert_no_opinion(&self) {
        assert_eq!((self.code, &*self.out, &*self.err), (Some(0), "", ""));
    }

    /// Exit 2, the reason on standard error, and nothing on standard output. Or Claude Code's denial.
    #[track_caller]
    pub fn assert_blocked(&self, reason: &str) {
        let is_denied =
            self.code == Some(0) && self.out.contains(r#""permissionDecision":"deny""#) && self.out.contains(reason);
        assert!(
            is_denied || (self.code == Some(2) && self.out.is_empty() && self.err.contains(reason)),
            "{reason}: {self:?}"
        );
    }

    #[track_caller]
    pub fn assert_printed(&self, code: i32, text: &str) {
        assert!(self.code == Some(code) && self.out.contains(text), "{text}: {self:?}");
    }

    #[track_caller]
    pub fn reply(&self) -> Value {
        assert_eq!(self.code, Some(0), "{self:?}");
        serde_json::from_str(&self.out).unwrap()
    }
}

pub fn run(command: &mut Command, input: impl ToString) -> Said {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A program that refuses early does not read it.
    _ = child.stdin.take().unwrap().write_all(input.to_string().as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Said { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}

pub fn write(path: impl AsRef<Path>, text: &str) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

/// Written by another process: a file that this one has open could be "busy" for a concurrent test's child.
pub fn write_program(path: &Path, body: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", r#"cat > "$0" && chmod 755 "$0""#]).arg(path);
    assert_eq!(run(&mut shell, format!("#!/bin/sh\n{body}\n")).code, Some(0));
}

pub fn counting_wrapper() -> String {
    format!("case $* in *--probe*) echo >> \"$HOME/probes\" ;; esac\nexec '{BINARY}' \"$@\"")
}

/// Every file and directory under `top`, with each file's text.
pub fn tree(top: &Path) -> Vec<(PathBuf, Option<String>)> {
    let mut found = Vec::new();
    for path in fs::read_dir(top).unwrap().map(|entry| entry.unwrap().path()) {
        found.extend(if path.is_dir() { tree(&path) } else { Vec::new() });
        found.push((path.clone(), fs::read_to_string(path).ok()));
    }
    found.sort();
    found
}
