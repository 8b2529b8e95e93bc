//! Who is calling, and how to say more to it than "no". No reply here grants a permission.

use serde_json::{Value, json};

use crate::agent::Agent;

/// Claude Code's modes in which a question is sure to reach a person.
const ATTENDED_MODES: [&str; 3] = ["default", "acceptEdits", "plan"];

#[derive(Clone, Copy)]
pub enum Dialect {
    Native(Agent),
    /// Copilot, running a hook that was registered for Claude Code.
    CopilotAsClaude,
}

impl Dialect {
    /// The payload outranks `registered`, because Cursor and Copilot also load Claude Code's hooks.
    pub fn of(payload: &Value, registered: Option<Agent>) -> Self {
        let has = |key: &str| payload.get(key).is_some();
        Self::Native(match payload["hook_event_name"].as_str() {
            _ if has("toolName") => Agent::Copilot,
            _ if has("cursor_version") || has("conversation_id") => Agent::Cursor,
            Some("beforeShellExecution" | "beforeReadFile" | "preToolUse") => Agent::Cursor,
            Some("BeforeTool") => Agent::Gemini,
            Some("tool_call") => Agent::Pi,
            Some("tool.execute.before") => Agent::Opencode,
            _ if has("turn_id") => Agent::Codex,
            _ if registered == Some(Agent::Copilot) || has("timestamp") && !has("transcript_path") => {
                return Self::CopilotAsClaude;
            }
            _ => registered.unwrap_or(Agent::Claude),
        })
    }

    pub fn agent(self) -> Agent {
        match self {
            Self::Native(agent) => agent,
            Self::CopilotAsClaude => Agent::Copilot,
        }
    }

    /// The reply that puts the question to a person, where there is a safe one.
    pub fn ask(self, payload: &Value, reason: &str) -> Option<Value> {
        let Self::Native(agent) = self else { return None };
        match agent {
            Agent::Claude => {
                let is_attended = payload["permission_mode"].as_str().is_none_or(|mode| ATTENDED_MODES.contains(&mode));
                is_attended.then(|| {
                    json!({"hookSpecificOutput": {
                        "hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": reason,
                    }})
                })
            }
            Agent::Copilot => Some(json!({"permissionDecision": "ask", "permissionDecisionReason": reason})),
            Agent::Pi => (payload["has_ui"] == true).then(|| json!({"ask": reason})),
            Agent::Codex | Agent::Gemini | Agent::Cursor | Agent::Opencode => None,
        }
    }

    /// The reply that replaces the tool's arguments and leaves the agent's own prompt in place.
    pub fn rewrite(self, input: &Value) -> Option<Value> {
        let Self::Native(agent) = self else { return None };
        match agent {
            Agent::Claude => {
                Some(json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": input}}))
            }
            Agent::Gemini => Some(json!({"hookSpecificOutput": {"hookEventName": "BeforeTool", "tool_input": input}})),
            Agent::Copilot => Some(json!({"modifiedArgs": input})),
            Agent::Pi | Agent::Opencode => Some(json!({"command": input["command"]})),
            // Codex takes a rewrite only along with "allow", and Cursor takes none for a shell command.
            Agent::Codex | Agent::Cursor => None,
        }
    }
}
