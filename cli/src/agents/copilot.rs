//! GitHub Copilot. It also runs the hooks that are registered for Claude Code, and then sends that agent's payload.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::profile::{Looks, Mover, Places, Profile, Sign, usual_tool_call};
use crate::hook::PROBE_SESSION;
use crate::hook::search;
use crate::hook::tools::Action::{Edit, Patch, Read, Run, Write};
use crate::hook::tools::{Deed, Tool, deed};
use crate::install::inactive::{Installed, switched_off};
use crate::install::registration::{Content, TIMEOUT_SECONDS};

const EVENT: &str = "preToolUse";
const TOOLS: &[Tool] = &[
    Tool::new("bash", Run),
    Tool::new("view", Read),
    Tool::new("create", Write),
    Tool::new("edit", Edit),
    Tool::new("apply_patch", Patch),
    Tool::read_by("str_replace_editor", editor),
    Tool::read_by("grep", search::by_output_mode),
    Tool::read_by("rg", search::by_output_mode),
];

pub struct Copilot;

impl Profile for Copilot {
    fn places(&self) -> Places {
        Places {
            project_directory: ".github",
            user_directory: ".copilot",
            moved_by: Some(Mover("COPILOT_HOME", "")),
            looks: Looks::AlsoAbove,
            registration: "hooks/shellsieve.json",
            project_variable: None,
        }
    }

    fn events(&self) -> &'static [&'static str] {
        &[EVENT]
    }

    fn tools(&self) -> &'static [Tool] {
        TOOLS
    }

    fn sign_in(&self, payload: &Value) -> Option<Sign> {
        let has = |key: &str| payload.get(key).is_some();
        if has("toolName") {
            return Some(Sign::OwnField);
        }
        (has("timestamp") && !has("transcript_path")).then_some(Sign::Imitation)
    }

    /// Its own payload has `toolName`, so one without that is in Claude Code's form.
    fn sign_of_registration(&self) -> Option<Sign> {
        Some(Sign::Imitation)
    }

    fn tool_call<'p>(&self, payload: &'p Value) -> Option<(&'p str, Value)> {
        let own = || Some((payload["toolName"].as_str().filter(|name| !name.is_empty())?, payload["toolArgs"].clone()));
        let (tool, input) = usual_tool_call(payload).or_else(own)?;
        // Older versions encode the arguments twice.
        let decoded = input.as_str().and_then(|text| serde_json::from_str(text).ok());
        Some((tool, decoded.unwrap_or(input)))
    }

    fn ask(&self, _payload: &Value, reason: &str) -> Option<Value> {
        Some(json!({"permissionDecision": "ask", "permissionDecisionReason": reason}))
    }

    /// It tells the model nothing of what a hook says on standard error.
    fn deny(&self, _payload: &Value, reason: &str) -> Option<Value> {
        Some(json!({"permissionDecision": "deny", "permissionDecisionReason": reason}))
    }

    fn rewrite(&self, input: &Value) -> Option<Value> {
        Some(json!({"modifiedArgs": input}))
    }

    fn registration(&self, command: &str) -> Content {
        Content::versioned(vec![(EVENT, json!({"type": "command", "bash": command, "timeoutSec": TIMEOUT_SECONDS}))])
    }

    /// `.github` by itself says nothing about Copilot.
    fn is_used_in(&self, root: &Path) -> bool {
        [".github/copilot", ".github/copilot-instructions.md"].iter().any(|at| root.join(at).exists())
    }

    fn hindrances(&self, installed: &Installed<'_>) -> Vec<String> {
        let files = [
            installed.registration.into(),
            installed.root.join(".github/copilot/settings.local.json"),
            installed.root.join(".github/copilot/settings.json"),
            installed.user_directory.join("settings.json"),
            installed.user_directory.join("config.json"),
        ];
        Vec::from_iter(switched_off(&files, "/disableAllHooks", &json!(true)))
    }

    fn probe(&self, cwd: &str, command: &str) -> Value {
        json!({"sessionId": PROBE_SESSION, "cwd": cwd, "toolName": "bash", "toolArgs": {"command": command}})
    }
}

fn editor(input: &Value) -> Result<Vec<Deed>> {
    let action = match input["command"].as_str() {
        Some("view") => Read,
        Some("create") => Write,
        _ => Edit,
    };
    Ok(vec![deed(action, "str_replace_editor", input)?])
}
