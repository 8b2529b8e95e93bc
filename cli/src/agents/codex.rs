//! Codex.

use std::ffi::OsString;
use std::path::PathBuf;

use serde_json::Value;

use super::profile::{Places, Profile, Sign, login_shell, usual_probe};
use crate::hook::tools::Action::{Patch, Run};
use crate::hook::tools::Tool;
use crate::install::inactive::{Installed, text};
use crate::install::registration::{Content, Scope, failing_closed};

const EVENT: &str = "PreToolUse";
const TOOLS: &[Tool] = &[Tool::new("Bash", Run), Tool::new("shell", Run), Tool::new("apply_patch", Patch)];

pub struct Codex;

impl Profile for Codex {
    fn places(&self) -> Places {
        Places {
            project_directory: ".codex",
            user_directory: ".codex",
            user_directory_variable: Some("CODEX_HOME"),
            registration: "hooks.json",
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
        payload.get("turn_id").map(|_| Sign::Hint)
    }

    fn shell(&self) -> Option<OsString> {
        login_shell()
    }

    fn ask(&self, _payload: &Value, _reason: &str) -> Option<Value> {
        None
    }

    /// It takes a rewrite only along with "allow".
    fn rewrite(&self, _input: &Value) -> Option<Value> {
        None
    }

    fn registration(&self, command: &str) -> Content {
        Content::matching(EVENT, "Bash|apply_patch", failing_closed(command))
    }

    fn caveat(&self, _scope: Scope<'_>) -> Option<&'static str> {
        Some("Codex skips a new or changed hook until you approve it with /hooks.")
    }

    fn hindrances(&self, installed: &Installed<'_>) -> Vec<String> {
        let (own, mut found) = (installed.user_directory.join("config.toml"), Vec::new());
        let turns_off = |file: &PathBuf| {
            let settings: Value = toml::from_str(&text(file)).unwrap_or_default();
            settings["features"]["hooks"] == false
        };
        if let Some(file) = [installed.root.join(".codex/config.toml"), own.clone()].into_iter().find(turns_off) {
            found.push(format!("`hooks = false` is under [features] in {}. Remove it", file.display()));
        }
        // Codex files each approval under the path of the hook's file.
        if !text(&own).contains(&format!("{}:pre_tool_use:", installed.registration.display())) {
            found.push("Codex has no approval for it. Start Codex here, and run /hooks".into());
        }
        found
    }

    fn probe(&self, cwd: &str, command: &str) -> Value {
        usual_probe(EVENT, "Bash", cwd, command)
    }
}
