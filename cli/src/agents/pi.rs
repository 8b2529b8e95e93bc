//! pi. It has no hooks, so an extension of ours sends the payload and acts on the reply.

use std::path::Path;

use serde_json::{Value, json};

use super::Agent;
use super::profile::{Looks, Mover, Places, Profile, shell_set_in, usual_probe};
use crate::arguments::ShellName;
use crate::hook::search;
use crate::hook::tools::Action::{Edit, Read, Run, Write};
use crate::hook::tools::{Deed, Tool};
use crate::install::registration::Content;

const EVENT: &str = "tool_call";
const TOOLS: &[Tool] = &[
    Tool::new("bash", Run),
    Tool::new("read", Read),
    Tool::new("write", Write),
    Tool::new("edit", Edit),
    Tool::read_by("grep", search::printing_lines),
];

pub struct Pi;

impl Profile for Pi {
    fn places(&self) -> Places {
        Places {
            project_directory: ".pi",
            user_directory: ".pi/agent",
            moved_by: Some(Mover("PI_CODING_AGENT_DIR", "")),
            looks: Looks::WhereItStarts,
            registration: "extensions/shellsieve.ts",
            project_variable: None,
        }
    }

    fn events(&self) -> &'static [&'static str] {
        &[EVENT]
    }

    fn tools(&self) -> &'static [Tool] {
        TOOLS
    }

    /// It drops a leading `@`, and reads Unicode's other spaces as plain ones.
    fn files_meant(&self, Deed { subject: path, .. }: &Deed, _cwd: &Path) -> Vec<String> {
        let is_space = |c| matches!(c, '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}');
        vec![path.strip_prefix('@').unwrap_or(path).replace(is_space, " ")]
    }

    fn shell(&self, root: &Path) -> ShellName {
        let directories = [root.join(".pi")].into_iter().chain(Agent::Pi.user_directory().ok());
        shell_set_in(directories.map(|own| own.join("settings.json")), "shellPath").unwrap_or_default()
    }

    fn ask(&self, payload: &Value, reason: &str) -> Option<Value> {
        (payload["has_ui"] == true).then(|| json!({"ask": reason}))
    }

    fn rewrite(&self, input: &Value) -> Option<Value> {
        Some(json!({"command": input["command"]}))
    }

    fn registration(&self, command: &str) -> Content {
        Content::plugin(command, include_str!("pi.js"))
    }

    fn probe(&self, cwd: &str, command: &str) -> Value {
        usual_probe(EVENT, "bash", cwd, command)
    }
}
