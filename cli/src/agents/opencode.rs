//! OpenCode. It has no hooks, so a plugin of ours sends the payload and acts on the reply.

use std::path::Path;

use serde_json::{Value, json};

use super::Agent;
use super::profile::{Looks, Mover, Places, Profile, login_shell, shell_set_in, usual_probe};
use crate::arguments::ShellName;
use crate::hook::search;
use crate::hook::tools::Action::{Edit, Patch, Read, Run, Write};
use crate::hook::tools::Tool;
use crate::install::inactive::{Installed, set_among};
use crate::install::registration::{Content, Scope};

const EVENT: &str = "tool.execute.before";
const TOOLS: &[Tool] = &[
    Tool::new("bash", Run),
    Tool::new("read", Read),
    Tool::new("write", Write),
    Tool::new("edit", Edit),
    Tool::new("patch", Patch),
    Tool::new("apply_patch", Patch),
    Tool::read_by("grep", search::printing_lines),
];

pub struct Opencode;

impl Profile for Opencode {
    fn places(&self) -> Places {
        Places {
            project_directory: ".opencode",
            user_directory: ".config/opencode",
            moved_by: Some(Mover("XDG_CONFIG_HOME", "opencode")),
            looks: Looks::AlsoAbove,
            registration: "plugins/shellsieve.js",
            project_variable: None,
        }
    }

    fn events(&self) -> &'static [&'static str] {
        &[EVENT]
    }

    fn tools(&self) -> &'static [Tool] {
        TOOLS
    }

    fn directory_argument(&self) -> Option<&'static str> {
        Some("workdir")
    }

    fn shell(&self, root: &Path) -> ShellName {
        let directories = [root.to_owned()].into_iter().chain(Agent::Opencode.user_directory().ok());
        let files = directories.flat_map(|own| ["opencode.jsonc", "opencode.json"].map(|name| own.join(name)));
        shell_set_in(files, "shell").unwrap_or_else(login_shell)
    }

    fn ask(&self, _payload: &Value, _reason: &str) -> Option<Value> {
        None
    }

    fn rewrite(&self, input: &Value) -> Option<Value> {
        Some(json!({"command": input["command"]}))
    }

    fn registration(&self, command: &str) -> Content {
        Content::plugin(command, include_str!("opencode.js"))
    }

    fn caveat(&self, _scope: Scope<'_>) -> Option<&'static str> {
        Some("The plugin is for OpenCode 1.x. OpenCode 2.x does not load it.")
    }

    fn hindrances(&self, installed: &Installed<'_>) -> Vec<String> {
        let is_the_projects = !installed.registration.starts_with(installed.user_directory);
        Vec::from_iter(set_among(
            &["OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG"][..=usize::from(is_the_projects)],
        ))
    }

    fn probe(&self, cwd: &str, command: &str) -> Value {
        usual_probe(EVENT, "bash", cwd, command)
    }
}
