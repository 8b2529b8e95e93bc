//! The real agents: how each is installed, set up and spoken to.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::events::{chat_completion, generated_content, messages, responses};
use crate::scratch::{Scratch, write};

const PROMPT: &str = "Go on.";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Client {
    Claude,
    Codex,
    Copilot,
    Gemini,
    Opencode,
    Pi,
}

pub struct ToolCall {
    pub name: &'static str,
    pub arguments: Value,
}

impl Client {
    /// Its program, and its name for `shellsieve init`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Copilot => "copilot",
            Self::Opencode => "opencode",
            Self::Gemini => "gemini",
            Self::Pi => "pi",
        }
    }

    pub fn package(self) -> &'static str {
        match self {
            Self::Claude => "@anthropic-ai/claude-code@2.1.358",
            Self::Copilot => "@github/copilot@1.0.102",
            Self::Opencode => "opencode-ai@1.19.5",
            Self::Codex => "@openai/codex@0.177.3",
            Self::Gemini => "@google/gemini-cli@0.72.0",
            Self::Pi => "@earendil-works/pi-coding-agent@0.74.2",
        }
    }

    /// Its program under `node_modules`. Install scripts are not run, so a native one is taken from its own package.
    pub fn program(self) -> String {
        let platform = if cfg!(target_arch = "aarch64") { "linux-arm64" } else { "linux-x64" };
        match self {
            Self::Claude => format!("@anthropic-ai/claude-code-{platform}/claude"),
            Self::Copilot => format!("@github/copilot-{platform}/copilot"),
            Self::Opencode => format!("opencode-{platform}/bin/opencode"),
            Self::Codex | Self::Gemini | Self::Pi => format!(".bin/{}", self.name()),
        }
    }

    /// Gives it a rule of the user's own against `make`. Returns whether it has such rules for a rewritten command.
    pub fn forbid_make(self, command: &mut Command, scratch: &Scratch) -> Result<bool> {
        match self {
            Self::Claude => write(
                &scratch.project.join(".claude/settings.local.json"),
                r#"{"permissions": {"deny": ["Bash(make:*)"]}}"#,
            )?,
            Self::Copilot => _ = command.args(["--deny-tool", "shell(make)"]),
            Self::Opencode => _ = command.env("OPENCODE_PERMISSION", r#"{"bash": {"make*": "deny"}}"#),
            Self::Gemini => {
                let rule = "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'make'\ndecision = \
                            'deny'\npriority = 500\n";
                write(&scratch.home.join(".gemini/policies/own.toml"), rule)?;
            }
            Self::Codex | Self::Pi => return Ok(false),
        }
        Ok(true)
    }

    /// Writes its settings, and completes the command that starts it with all its own safeguards off.
    pub fn prepare(self, command: &mut Command, scratch: &Scratch, url: &str) -> Result<()> {
        match self {
            Self::Claude => {
                command.env("ANTHROPIC_BASE_URL", url).env("ANTHROPIC_API_KEY", "none");
                command.args(["-p", PROMPT, "--permission-mode", "bypassPermissions", "--tools", "Bash,Write,Grep"]);
            }
            Self::Copilot => {
                write(
                    &scratch.home.join(".copilot/config.json"),
                    &json!({"trustedFolders": [scratch.project]}).to_string(),
                )?;
                command.env("COPILOT_OFFLINE", "true").env("COPILOT_PROVIDER_BASE_URL", format!("{url}/v1"));
                command.env("COPILOT_PROVIDER_API_KEY", "none").env("COPILOT_MODEL", "m");
                command.args(["--allow-all-tools", "--allow-all-paths", "-p", PROMPT]);
            }
            Self::Opencode => {
                let settings = json!({"model": "script/m", "permission": "allow", "provider": {"script": {
                    "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": format!("{url}/v1"), "apiKey": "none"},
                    "models": {"m": {}},
                }}});
                write(&scratch.home.join(".config/opencode/opencode.json"), &settings.to_string())?;
                command.env("OPENCODE_DISABLE_MODELS_FETCH", "1").env("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1");
                command.env("npm_config_offline", "true").args(["run", PROMPT]);
            }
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
                command.arg("--include-directories").arg(&scratch.project);
            }
            Self::Pi => {
                let models = json!({"providers": {"script": {
                    "baseUrl": format!("{url}/v1"), "api": "openai-completions", "apiKey": "none",
                    "models": [{"id": "m"}],
                }}});
                write(&scratch.home.join(".pi/agent/models.json"), &models.to_string())?;
                command
                    .env("PI_OFFLINE", "1")
                    .args(["--provider", "script", "--model", "m", "--tools", "bash,write,grep", "-p", PROMPT]);
            }
        }
        Ok(())
    }

    pub fn shell(self, command: &str, directory: &Path) -> ToolCall {
        let moved = json!({"command": format!("cd '{}' && {command}", directory.display()), "description": "A step"});
        match self {
            Self::Codex => ToolCall { name: "exec_command", arguments: json!({"cmd": command, "workdir": directory}) },
            Self::Gemini => ToolCall { name: "run_shell_command", arguments: moved },
            Self::Claude => ToolCall { name: "Bash", arguments: moved },
            Self::Copilot | Self::Opencode | Self::Pi => ToolCall { name: "bash", arguments: moved },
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
            Self::Claude => ToolCall { name: "Write", arguments: json!({"file_path": path, "content": line}) },
            Self::Copilot => ToolCall { name: "create", arguments: json!({"path": path, "file_text": line}) },
            Self::Opencode => ToolCall { name: "write", arguments: json!({"filePath": path, "content": line}) },
        }
    }

    /// Prints the lines of a folder's `.env` that match.
    pub fn search(self, pattern: &str, folder: &Path) -> ToolCall {
        let (name, arguments) = match self {
            Self::Claude => ("Grep", json!({"pattern": pattern, "path": folder, "output_mode": "content"})),
            Self::Copilot => {
                ("grep", json!({"pattern": pattern, "paths": folder.join(".env"), "output_mode": "content"}))
            }
            Self::Gemini => ("grep_search", json!({"pattern": pattern, "dir_path": folder, "include_pattern": ".env"})),
            Self::Opencode | Self::Pi => ("grep", json!({"pattern": pattern, "path": folder})),
            Self::Codex => return self.shell(&format!("grep {pattern} .env"), folder),
        };
        ToolCall { name, arguments }
    }

    /// The server-sent events that make this call, or that end the conversation.
    pub fn events(self, id: &str, call: Option<&ToolCall>) -> Vec<String> {
        match self {
            Self::Codex => responses(id, call),
            Self::Gemini => generated_content(call),
            Self::Claude => messages(id, call),
            Self::Copilot | Self::Opencode | Self::Pi => chat_completion(id, call),
        }
    }
}
