//! The files that `init` writes: the shim, and an agent's registration.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::settings::Hooks;
use crate::agents::Agent;
use crate::state;

const SHIM: &str = include_str!("shim.sh");
const BRIDGE: &str = include_str!("bridge.js");
/// Near the top of every file that is wholly ours.
const SIGNATURE: &str = "Written by `shellsieve init`";
const PROJECT_SHIM: &str = ".shellsieve/shim.sh";
/// An agent may take it for a failure if its payload is not read.
const PASS: &str = "{ command -p cat >/dev/null; exit 0; }";
pub const TIMEOUT_SECONDS: u32 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope<'a> {
    Project(&'a Path),
    /// In the user's settings, for an agent that starts below the root of a project with a shim.
    Subfolders,
    User,
}

/// A file that `init` has a part in.
pub struct Target {
    pub path: PathBuf,
    content: Content,
}

pub enum Content {
    /// Entries among the agent's own settings.
    Shared(Hooks),
    Whole(String),
}

impl Content {
    /// One hook for the tools that `matcher` names, in the form that Claude Code began.
    pub fn matching(event: &'static str, matcher: &str, hook: Value) -> Self {
        let entries = vec![(event, json!({"matcher": matcher, "hooks": [hook]}))];
        Self::Shared(Hooks { is_versioned: false, takes_comments: true, entries })
    }

    /// An entry for each event, in a file that needs `"version": 1`.
    pub fn versioned(entries: Vec<(&'static str, Value)>) -> Self {
        Self::Shared(Hooks { is_versioned: true, takes_comments: true, entries })
    }

    /// For an agent that reads only plain JSON.
    pub fn without_comments(self) -> Self {
        match self {
            Self::Shared(hooks) => Self::Shared(Hooks { takes_comments: false, ..hooks }),
            whole @ Self::Whole(_) => whole,
        }
    }

    /// JavaScript that reaches the hook through `bridge.js`.
    pub fn plugin(command: &str, code: &str) -> Self {
        Self::Whole(BRIDGE.replace("__COMMAND__", &Value::from(command).to_string()) + code)
    }
}

/// A hook whose failure blocks the tool.
pub fn failing_closed(command: &str) -> Value {
    json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS, "onFailure": "block"})
}

impl Scope<'_> {
    pub fn shim(self) -> Result<Target> {
        let directory = match self {
            Self::Project(root) => root.join(".shellsieve"),
            Self::Subfolders | Self::User => state::config_directory()?,
        };
        Ok(Target { path: directory.join("shim.sh"), content: Content::Whole(SHIM.into()) })
    }

    pub fn registration(self, agent: Agent) -> Result<Target> {
        let directory = match self {
            Self::Project(root) => root.join(agent.places().project_directory),
            Self::Subfolders | Self::User => agent.user_directory()?,
        };
        let content = agent.profile().registration(&self.command(agent));
        Ok(Target { path: directory.join(agent.places().registration), content })
    }

    /// The command line that the agent runs. It names no path of this machine, and blocks if every shim is gone.
    pub fn command(self, agent: Agent) -> String {
        // `exec` makes the agent the shim's parent, by which the cache knows a session.
        let through = |shim| format!("[ -r {shim} ] && [ -s {shim} ] && exec /bin/sh {shim} {agent}; ");
        let (enter, places) = (agent.profile().way_to_project(), agent.places());
        let registered = format!("[ -f {}/{} ]", places.project_directory, places.registration);
        let climb = |test: &str| format!("until {test} || [ . -ef .. ]; do cd -P .. || break; done; ");
        let (start, init) = match self {
            Self::User => (String::new(), "init --user"),
            // git can take the project's shim away in the middle of a session. The user's then stands in.
            Self::Project(_) => (format!("{enter}{}{}", climb(&registered), through(PROJECT_SHIM)), "init"),
            // The project's shim only marks the place: in a cloned repository it could be any code.
            Self::Subfolders => {
                let marked = format!("[ -f {PROJECT_SHIM} ]");
                (format!("{enter}{registered} && {marked} && {PASS}; {}{marked} || {PASS}; ", climb(&marked)), "init")
            }
        };
        format!(
            "{start}{}echo 'shellsieve block [shim]: the shim is missing. Ask the user to run: shellsieve {init}' >&2; \
             exit 2",
            through("~/.config/shellsieve/shim.sh")
        )
    }

    /// Which of the two scopes in the user's settings an agent is registered in.
    pub fn of_the_user(agent: Agent) -> Result<Option<Self>> {
        let parts = Self::User.registration(agent)?.our_part();
        Ok(parts.map(|text| if text.contains(PASS) { Self::Subfolders } else { Self::User }))
    }
}

impl Target {
    /// A file that is wholly ours, and whose text starts with a comment.
    pub fn whole(path: PathBuf, lines: &str) -> Self {
        Self { path, content: Content::Whole(format!("# {SIGNATURE}.\n{lines}")) }
    }

    /// Our part of the file as it is on the disk, if there is one.
    pub fn our_part(&self) -> Option<String> {
        let text = super::inactive::text(&self.path);
        match &self.content {
            Content::Shared(hooks) => Some(hooks.found_in(&text))
                .filter(|found| !found.is_empty())
                .map(|found| Value::from(found).to_string()),
            Content::Whole(_) => text.contains(SIGNATURE).then_some(text),
        }
    }

    /// The tools that its matchers would name, and those on the disk do not.
    pub fn unmatched_tools(&self) -> Vec<&str> {
        let (Content::Shared(hooks), Some(present)) = (&self.content, self.our_part()) else { return Vec::new() };
        let names =
            hooks.entries.iter().filter_map(|(_, entry)| entry["matcher"].as_str()).flat_map(|own| own.split('|'));
        names.filter(|name| !present.contains(name)).collect()
    }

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
