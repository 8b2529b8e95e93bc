//! What is written where, for each agent.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::settings::Hooks;
use crate::agent::Agent;
use crate::state;

const SHIM: &str = include_str!("shim.sh");
const BRIDGE: &str = include_str!("bridge.js");
/// Near the top of every file that is wholly ours.
const SIGNATURE: &str = "Written by `shellsieve init`";
const TIMEOUT_SECONDS: u32 = 10;

#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Project(&'a Path),
    User,
}

/// A file that `init` has a part in.
pub struct Target {
    pub path: PathBuf,
    content: Content,
}

enum Content {
    Shared(Hooks),
    Whole(String),
}

impl Scope<'_> {
    pub fn shim(self) -> Result<Target> {
        let directory = match self {
            Self::Project(root) => root.join(".shellsieve"),
            Self::User => state::config_directory()?,
        };
        Ok(Target { path: directory.join("shim.sh"), content: Content::Whole(SHIM.into()) })
    }

    pub fn registration(self, agent: Agent) -> Result<Target> {
        let (directory, file) = location(agent);
        let directory = match self {
            Self::Project(root) => root.join(directory),
            Self::User => agent.user_directory()?,
        };
        Ok(Target { path: directory.join(file), content: content(agent, &self.command(agent)) })
    }

    /// The command line that the agent runs. It names no path of this machine, and blocks if the shim is gone.
    pub fn command(self, agent: Agent) -> String {
        let (climb, shim, init) = match self {
            Self::User => (String::new(), "~/.config/shellsieve/shim.sh", "init --user"),
            Self::Project(_) => {
                // Claude Code's hooks start wherever its shell has got to. Gemini would expand a variable itself.
                let enter = if agent == Agent::Claude { r#"cd "${CLAUDE_PROJECT_DIR:-.}"; "# } else { "" };
                let (directory, file) = location(agent);
                let climb =
                    format!("{enter}until [ -f {directory}/{file} ] || [ . -ef .. ]; do cd -P .. || break; done; ");
                (climb, ".shellsieve/shim.sh", "init")
            }
        };
        // `exec` makes the agent the shim's parent, by which the cache knows a session.
        format!(
            "{climb}[ -r {shim} ] && [ -s {shim} ] && exec /bin/sh {shim} {agent}; \
             echo 'shellsieve block [shim]: the shim is missing. Ask the user to run: shellsieve {init}' >&2; exit 2"
        )
    }
}

/// The agent's directory in a project, and the file under that or under its user directory.
pub fn location(agent: Agent) -> (&'static str, &'static str) {
    match agent {
        Agent::Claude => (".claude", "settings.json"),
        Agent::Codex => (".codex", "hooks.json"),
        Agent::Gemini => (".gemini", "settings.json"),
        Agent::Cursor => (".cursor", "hooks.json"),
        Agent::Copilot => (".github", "hooks/shellsieve.json"),
        Agent::Pi => (".pi", "extensions/shellsieve.ts"),
        Agent::Opencode => (".opencode", "plugins/shellsieve.js"),
    }
}

fn content(agent: Agent, command: &str) -> Content {
    let timeout = TIMEOUT_SECONDS;
    let fail_closed = json!({"type": "command", "command": command, "timeout": timeout, "onFailure": "block"});
    let matching = |event, matcher: &str, hook: Value| {
        Content::Shared(Hooks {
            is_versioned: false,
            entries: vec![(event, json!({"matcher": matcher, "hooks": [hook]}))],
        })
    };
    let versioned = |entries| Content::Shared(Hooks { is_versioned: true, entries });
    let script = |own: &str| Content::Whole(BRIDGE.replace("__COMMAND__", &Value::from(command).to_string()) + own);
    match agent {
        Agent::Claude => {
            matching("PreToolUse", "Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit|Read", fail_closed)
        }
        Agent::Codex => matching("PreToolUse", "Bash|apply_patch", fail_closed),
        Agent::Gemini => matching(
            "BeforeTool",
            "run_shell_command|write_file|replace|read_file",
            json!({"type": "command", "command": command, "timeout": timeout * 1000}),
        ),
        Agent::Cursor => versioned(vec![
            ("beforeShellExecution", json!({"command": command, "timeout": timeout})),
            ("preToolUse", json!({"command": command, "matcher": "Write|Delete|Read", "timeout": timeout})),
        ]),
        Agent::Copilot => {
            versioned(vec![("preToolUse", json!({"type": "command", "bash": command, "timeoutSec": timeout}))])
        }
        Agent::Pi => script(include_str!("pi.js")),
        Agent::Opencode => script(include_str!("opencode.js")),
    }
}

impl Target {
    /// The file's text once our part is in it.
    pub fn installed(&self, existing: Option<&str>) -> Result<String> {
        match &self.content {
            Content::Shared(hooks) => hooks.added_to(existing),
            Content::Whole(text) => {
                let is_ours = |existing: &str| existing.is_empty() || existing.contains(SIGNATURE);
                ensure!(existing.is_none_or(is_ours), "shellsieve did not write it");
                Ok(text.clone())
            }
        }
    }

    /// The file's text without our part, or nothing if that was all of it.
    pub fn uninstalled(&self, existing: &str) -> Result<Option<String>> {
        match &self.content {
            Content::Shared(hooks) => hooks.removed_from(existing),
            Content::Whole(_) => Ok((!existing.contains(SIGNATURE)).then(|| existing.into())),
        }
    }

    pub fn is_shared(&self) -> bool {
        matches!(self.content, Content::Shared(_))
    }
}
