//! What an agent's file has to say of it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use crate::arguments::ShellName;
use crate::hook::PROBE_SESSION;
use crate::hook::tools::{Deed, Tool};
use crate::install::inactive::{self, Installed};
use crate::install::registration::{Content, Scope};

pub struct Places {
    /// Its directory in a project.
    pub project_directory: &'static str,
    /// Its directory under the home, and the variable that moves it.
    pub user_directory: &'static str,
    pub moved_by: Option<Mover>,
    /// The file in either directory that registers our hook.
    pub registration: &'static str,
    /// The variable in which it tells a hook where the session began.
    pub project_variable: Option<&'static str>,
    pub looks: Looks,
}

/// A variable that names a directory, and the way from there to an agent's own.
pub struct Mover(pub &'static str, pub &'static str);

/// Where an agent looks for a project's hooks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Looks {
    WhereItStarts,
    AlsoAbove,
}

/// How a payload shows who sent it. Agents also run each other's hooks, so the strongest sign decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// It sends another agent's payload, and does not follow that agent's replies.
    Imitation,
    /// A field that other agents might send too.
    Hint,
    OwnEvent,
    OwnField,
}

#[derive(Default)]
pub struct Recorded {
    /// Where the session is from here on.
    pub cwd: Option<String>,
    pub deeds: Vec<Deed>,
    /// Where these deeds are done, if that is elsewhere.
    pub directory: Option<String>,
}

pub trait Profile {
    fn places(&self) -> Places;

    /// The events that come before a tool runs. Any other passes, and the log says that it was not judged.
    fn events(&self) -> &'static [&'static str];

    /// The tools that are judged. One that no agent lists passes, and the log says that it was not judged.
    fn tools(&self) -> &'static [Tool];

    /// What a payload shows of this agent as its sender.
    fn sign_in(&self, payload: &Value) -> Option<Sign> {
        let event = payload["hook_event_name"].as_str()?;
        self.events().contains(&event).then_some(Sign::OwnEvent)
    }

    /// What it shows that the hook was called through this agent's own registration.
    fn sign_of_registration(&self) -> Option<Sign> {
        None
    }

    /// The name of the tool that a payload calls, and its arguments.
    fn tool_call<'p>(&self, payload: &'p Value) -> Option<(&'p str, Value)> {
        usual_tool_call(payload)
    }

    /// The shell tool's argument that moves the command. An agent that has none ignores one, so it must not count.
    fn directory_argument(&self) -> Option<&'static str> {
        None
    }

    /// The files that a file tool may open for this deed.
    fn files_meant(&self, deed: &Deed, _cwd: &Path) -> Vec<String> {
        vec![deed.subject.clone()]
    }

    /// The shell that runs its commands in this project.
    fn shell(&self, _root: &Path) -> ShellName {
        ShellName::Bash
    }

    /// The reply that blocks, where that reads better than a hook's failure.
    fn deny(&self, _payload: &Value, _reason: &str) -> Option<Value> {
        None
    }

    /// The reply that puts a question to a person, where there is a safe one. No reply may grant a permission.
    fn ask(&self, payload: &Value, reason: &str) -> Option<Value>;

    /// The reply that replaces the tool's arguments and leaves the agent's own prompt in place.
    fn rewrite(&self, input: &Value) -> Option<Value>;

    /// What its registration must hold to run this command line before each tool.
    fn registration(&self, command: &str) -> Content;

    /// Shell text that takes a project's hook to the project, if it may be started elsewhere.
    fn way_to_project(&self) -> &'static str {
        ""
    }

    /// Whether a project shows that this agent is used in it.
    fn is_used_in(&self, root: &Path) -> bool {
        root.join(self.places().project_directory).is_dir()
    }

    /// What a person must do or know after `init`, which shellsieve can neither do nor always check.
    fn caveat(&self, scope: Scope<'_>) -> Option<&'static str> {
        match scope {
            Scope::Project(_) => Some("The agent loads a project's hooks only once you have trusted the folder."),
            Scope::Subfolders | Scope::User => None,
        }
    }

    /// Why its own settings would keep it from running the hook.
    fn hindrances(&self, _installed: &Installed<'_>) -> Vec<String> {
        Vec::new()
    }

    /// The folder in its user directory that has its transcripts, if `replay` reads them.
    fn transcripts(&self) -> Option<&'static str> {
        None
    }

    /// What one line of such a transcript holds.
    fn recorded(&self, _line: &Value) -> Result<Recorded> {
        Ok(Recorded::default())
    }

    /// The payload that it would send for a shell command, in `doctor`'s session.
    fn probe(&self, cwd: &str, command: &str) -> Value;
}

pub fn usual_tool_call(payload: &Value) -> Option<(&str, Value)> {
    let tool = payload["tool_name"].as_str().filter(|name| !name.is_empty())?;
    Some((tool, payload["tool_input"].clone()))
}

pub fn usual_probe(event: &str, tool: &str, cwd: &str, command: &str) -> Value {
    json!({
        "session_id": PROBE_SESSION, "cwd": cwd, "hook_event_name": event,
        "tool_name": tool, "tool_input": {"command": command},
    })
}

/// The user's own shell, unless it is one that agents pass over. They then take the system's.
pub fn login_shell() -> ShellName {
    let system = if cfg!(target_os = "macos") { ShellName::Zsh } else { ShellName::Bash };
    shell_in("SHELL").unwrap_or(system)
}

pub fn shell_in(variable: &str) -> Option<ShellName> {
    shell_at(std::env::var_os(variable)?.as_ref())
}

pub fn shell_at(program: &Path) -> Option<ShellName> {
    match program.file_name()?.to_str()? {
        name if name.contains("zsh") => Some(ShellName::Zsh),
        name if name.contains("bash") => Some(ShellName::Bash),
        "sh" | "dash" | "ash" => Some(ShellName::Sh),
        _ => None,
    }
}

/// The shell under this key in the first of these files of settings that has one.
pub fn shell_set_in(files: impl IntoIterator<Item = PathBuf>, key: &str) -> Option<ShellName> {
    files.into_iter().find_map(|file| shell_at(inactive::json(&file)[key].as_str()?.as_ref()))
}
