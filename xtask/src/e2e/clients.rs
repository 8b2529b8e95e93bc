//! The real agents: how each is installed, set up and spoken to.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use crate::scratch::{Scratch, write};

const PROMPT: &str = "Go on.";
const LAST_WORDS: &str = "Done.";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Client {
    Codex,
    Gemini,
    Pi,
}

pub struct ToolCall {
    name: &'static str,
    arguments: Value,
}

impl Client {
    /// Its program, and its name for `shellsieve init`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Pi => "pi",
        }
    }

    pub fn package(self) -> &'static str {
        match self {
            Self::Codex => "@openai/codex@0.177.3",
            Self::Gemini => "@google/gemini-cli@0.72.0",
            Self::Pi => "@earendil-works/pi-coding-agent@0.74.2",
        }
    }

    /// Writes its settings, and completes the command that starts it with all its own safeguards off.
    pub fn prepare(self, command: &mut Command, scratch: &Scratch, url: &str) -> Result<()> {
        match self {
            Self::Codex => {
                let project = scratch.project.display();
                let settings = format!(
                    "model = 'gpt-5.5'\nmodel_provider = 'script'\n\
                     [model_providers.script]\nname = 'script'\nbase_url = '{url}/v1'\n\
                     wire_api = 'responses'\nenv_key = 'SCRIPT_KEY'\n\
                     [projects.'{project}']\ntrust_level = 'trusted'\n"
                );
                write(&scratch.home.join(".codex/config.toml"), &settings)?;
                command.env("SCRIPT_KEY", "none").args(["exec", "--skip-git-repo-check", "-s", "danger-full-access"]);
                command.args(["--dangerously-bypass-hook-trust", PROMPT]);
            }
            Self::Gemini => {
                let settings = json!({
                    "security": {"auth": {"selectedType": "gemini-api-key"}},
                    "privacy": {"usageStatisticsEnabled": false},
                });
                write(&scratch.home.join(".gemini/settings.json"), &settings.to_string())?;
                command.env("GEMINI_API_KEY", "none").env("GOOGLE_GEMINI_BASE_URL", url);
                command.env("GEMINI_CLI_TRUST_WORKSPACE", "true");
                command.args(["-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", PROMPT]);
            }
            Self::Pi => {
                let models = json!({"providers": {"script": {
                    "baseUrl": format!("{url}/v1"), "api": "openai-completions", "apiKey": "none",
                    "models": [{"id": "m"}],
                }}});
                write(&scratch.home.join(".pi/agent/models.json"), &models.to_string())?;
                command.env("PI_OFFLINE", "1").args(["--provider", "script", "--model", "m", "-p", PROMPT]);
            }
        }
        Ok(())
    }

    pub fn shell(self, command: &str, directory: &Path) -> ToolCall {
        let moved = json!({"command": format!("cd '{}' && {command}", directory.display())});
        match self {
            Self::Codex => ToolCall { name: "exec_command", arguments: json!({"cmd": command, "workdir": directory}) },
            Self::Gemini => ToolCall { name: "run_shell_command", arguments: moved },
            Self::Pi => ToolCall { name: "bash", arguments: moved },
        }
    }

    pub fn write_file(self, path: &str, line: &str) -> ToolCall {
        match self {
            Self::Codex => {
                let patch = format!("*** Begin Patch\n*** Add File: {path}\n+{line}\n*** End Patch\n");
                ToolCall { name: "apply_patch", arguments: patch.into() }
            }
            Self::Gemini => ToolCall { name: "write_file", arguments: json!({"file_path": path, "content": line}) },
            Self::Pi => ToolCall { name: "write", arguments: json!({"path": path, "content": line}) },
        }
    }

    /// The server-sent events that make this call, or that end the conversation.
    pub fn events(self, id: &str, call: Option<&ToolCall>) -> Vec<String> {
        match self {
            Self::Codex => responses(id, call),
            Self::Gemini => generated_content(call),
            Self::Pi => chat_completion(id, call),
        }
    }
}

fn responses(id: &str, call: Option<&ToolCall>) -> Vec<String> {
    let item = match call {
        Some(ToolCall { name, arguments: Value::String(input) }) => {
            json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input})
        }
        Some(ToolCall { name, arguments }) => {
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string()})
        }
        None => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": LAST_WORDS}]})
        }
    };
    vec![
        json!({"type": "response.created", "response": {"id": id}}).to_string(),
        json!({"type": "response.output_item.done", "item": item}).to_string(),
        json!({"type": "response.completed", "response": {"id": id}}).to_string(),
    ]
}

fn generated_content(call: Option<&ToolCall>) -> Vec<String> {
    let part = match call {
        Some(ToolCall { name, arguments }) => json!({"functionCall": {"name": name, "args": arguments}}),
        None => json!({"text": LAST_WORDS}),
    };
    vec![json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}).to_string()]
}

fn chat_completion(id: &str, call: Option<&ToolCall>) -> Vec<String> {
    let (delta, finish) = match call {
        Some(ToolCall { name, arguments }) => {
            let function = json!({"name": name, "arguments": arguments.to_string()});
            (json!({"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}), "tool_calls")
        }
        None => (json!({"content": LAST_WORDS}), "stop"),
    };
    vec![
        json!({"choices": [{"index": 0, "delta": delta}]}).to_string(),
        json!({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}).to_string(),
        "[DONE]".into(),
    ]
}
