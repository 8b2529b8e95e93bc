//! Codex.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::Agent;
use super::profile::{Looks, Mover, Places, Profile, Recorded, Sign, login_shell, usual_probe};
use crate::arguments::ShellName;
use crate::hook::tools::Action::{Patch, Run};
use crate::hook::tools::{Deed, Tool, strings, understand};
use crate::install::inactive::{Installed, text};
use crate::install::registration::{Content, Scope, failing_closed};
use crate::terminal::quoted;

const EVENT: &str = "PreToolUse";
const TOOLS: &[Tool] = &[Tool::new("Bash", Run), Tool::new("shell", Run), Tool::new("apply_patch", Patch)];

pub struct Codex;

impl Profile for Codex {
    fn places(&self) -> Places {
        Places {
            project_directory: ".codex",
            user_directory: ".codex",
            moved_by: Some(Mover("CODEX_HOME", "")),
            looks: Looks::AlsoAbove,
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

    fn shell(&self, _root: &Path) -> ShellName {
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
        Content::matching(EVENT, "Bash|apply_patch|mcp__.*", failing_closed(command)).without_comments()
    }

    fn caveat(&self, _scope: Scope<'_>) -> Option<&'static str> {
        Some("Codex skips a new or changed hook until you approve it with /hooks.")
    }

    fn hindrances(&self, installed: &Installed<'_>) -> Vec<String> {
        let read = |file: &Path| toml::from_str::<Value>(&text(file)).unwrap_or_default();
        let own = installed.user_directory.join("config.toml");
        let in_project = installed
            .cwd
            .ancestors()
            .take_while(|above| above.starts_with(installed.root))
            .map(|above| above.join(".codex/config.toml"));
        let managed = ["requirements.toml", "managed_config.toml"].map(|name| Path::new("/etc/codex").join(name));
        let mut found = Vec::new();
        for file in managed.into_iter().chain(in_project).chain([own.clone(), "/etc/codex/config.toml".into()]) {
            let settings = read(&file);
            if ["hooks", "codex_hooks"].iter().any(|name| settings["features"][name] == false) {
                found.push(format!("`hooks = false` is under [features] in {}. Remove it", file.display()));
            }
            if settings["allow_managed_hooks_only"] == true {
                found.push(format!("`allow_managed_hooks_only` is true in {}", file.display()));
            }
        }
        // Codex files each approval under the path of the hook's file.
        let (settings, start) = (read(&own), format!("{}:pre_tool_use:", installed.registration.display()));
        let states = settings["hooks"]["state"].as_object().into_iter().flatten();
        match Vec::from_iter(states.filter(|(key, _)| key.starts_with(&start)).map(|(_, state)| state))[..] {
            [] => found.push("Codex has no approval for it. Start Codex here, and run /hooks".into()),
            [.., ours] if ours["enabled"] == false => {
                found.push("it is switched off. Start Codex here, and run /hooks".into())
            }
            _ => {}
        }
        found
    }

    fn transcripts(&self) -> Option<&'static str> {
        Some("sessions")
    }

    fn recorded(&self, line: &Value) -> Result<Recorded> {
        let item = &line["payload"];
        let arguments: Value = item["arguments"].as_str().map_or(Ok(item["action"].clone()), serde_json::from_str)?;
        let command = || match strings(&arguments, &["cmd", "command"])[..] {
            [text] | [_, "-lc" | "-c", text] => text.to_owned(),
            ref words => words.iter().copied().map(quoted).collect::<Vec<_>>().join(" "),
        };
        let deeds = match (item["type"].as_str(), item["name"].as_str()) {
            (Some("local_shell_call"), _)
            | (Some("function_call"), Some("exec_command" | "shell" | "shell_command")) => {
                vec![Deed::new(Run, command())]
            }
            (Some("custom_tool_call"), Some(name)) => understand(Agent::Codex, name, &item["input"], ".".as_ref())?,
            (Some("function_call"), Some(name)) => understand(Agent::Codex, name, &arguments, ".".as_ref())?,
            _ => Vec::new(),
        };
        let directory = strings(&arguments, &["workdir", "working_directory"]).first().map(|own| own.to_string());
        let sets_directory = line["type"] == "session_meta" || line["type"] == "turn_context";
        Ok(Recorded { cwd: item["cwd"].as_str().filter(|_| sets_directory).map(str::to_owned), deeds, directory })
    }

    fn probe(&self, cwd: &str, command: &str) -> Value {
        usual_probe(EVENT, "Bash", cwd, command)
    }
}
