//! Cursor. It also runs the hooks that are registered for Claude Code.

use std::path::Path;

use serde_json::{Value, json};

use super::profile::{Looks, Places, Profile, Sign, login_shell, usual_probe, usual_tool_call};
use crate::arguments::ShellName;
use crate::hook::search;
use crate::hook::tools::Action::{Delete, Read, Run, Write};
use crate::hook::tools::Tool;
use crate::install::registration::{Content, TIMEOUT_SECONDS};

const BEFORE_A_TOOL: &str = "preToolUse";
/// These two name no tool, and have their arguments at the top of the payload.
const BEFORE_A_COMMAND: &str = "beforeShellExecution";
const BEFORE_READING: &str = "beforeReadFile";
const TOOLS: &[Tool] = &[
    Tool::new(BEFORE_A_COMMAND, Run),
    Tool::new(BEFORE_READING, Read),
    Tool::new("Shell", Run),
    Tool::new("Read", Read),
    Tool::new("Write", Write),
    Tool::new("Delete", Delete),
    Tool::read_by("Grep", search::printing_lines),
];

pub struct Cursor;

impl Profile for Cursor {
    fn places(&self) -> Places {
        Places {
            project_directory: ".cursor",
            user_directory: ".cursor",
            moved_by: None,
            looks: Looks::WhereItStarts,
            registration: "hooks.json",
            project_variable: Some("CURSOR_PROJECT_DIR"),
        }
    }

    fn events(&self) -> &'static [&'static str] {
        &[BEFORE_A_TOOL, BEFORE_A_COMMAND, BEFORE_READING]
    }

    fn tools(&self) -> &'static [Tool] {
        TOOLS
    }

    fn sign_in(&self, payload: &Value) -> Option<Sign> {
        if payload.get("cursor_version").or(payload.get("conversation_id")).is_some() {
            return Some(Sign::OwnField);
        }
        self.events().contains(&payload["hook_event_name"].as_str()?).then_some(Sign::OwnEvent)
    }

    fn tool_call<'p>(&self, payload: &'p Value) -> Option<(&'p str, Value)> {
        match payload["hook_event_name"].as_str() {
            Some(event @ (BEFORE_A_COMMAND | BEFORE_READING)) => Some((event, payload.clone())),
            _ => usual_tool_call(payload),
        }
    }

    fn directory_argument(&self) -> Option<&'static str> {
        Some("working_directory")
    }

    fn shell(&self, _root: &Path) -> ShellName {
        login_shell()
    }

    fn ask(&self, _payload: &Value, _reason: &str) -> Option<Value> {
        None
    }

    /// It takes none for a shell command.
    fn rewrite(&self, _input: &Value) -> Option<Value> {
        None
    }

    fn registration(&self, command: &str) -> Content {
        Content::versioned(vec![
            (BEFORE_A_COMMAND, json!({"command": command, "timeout": TIMEOUT_SECONDS})),
            (
                BEFORE_A_TOOL,
                json!({"command": command, "matcher": "Write|Delete|Read|Grep|MCP:.*", "timeout": TIMEOUT_SECONDS}),
            ),
        ])
    }

    /// The user's own hooks start in the user's directory.
    fn way_to_project(&self) -> &'static str {
        r#"cd "${CURSOR_PROJECT_DIR:-.}"; "#
    }

    fn probe(&self, cwd: &str, command: &str) -> Value {
        usual_probe(BEFORE_A_TOOL, "Shell", cwd, command)
    }
}
