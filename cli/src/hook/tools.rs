//! What a tool does, and which of its arguments says to what.

use std::path::Path;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use shellsieve_scanner::{Call, FileUse};

use crate::agents::Agent;

/// The arguments that may hold the text which a file tool writes.
const TEXT_KEYS: [&str; 7] = ["content", "file_text", "new_string", "newString", "new_str", "newText", "insert_text"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Action {
    Run,
    Read,
    Write,
    /// Changes part of a file.
    Edit,
    Delete,
    Patch,
    /// Prints the lines that match. Its subject is the same search in ripgrep's arguments.
    Search,
}

impl Action {
    /// The log and `allow-once` know an edit as a write.
    pub fn as_stored(self) -> Self {
        if self == Self::Edit { Self::Write } else { self }
    }

    pub fn is_on_a_path(self) -> bool {
        matches!(self, Self::Read | Self::Write | Self::Edit | Self::Delete)
    }

    /// The arguments that may hold the command, the path, the patch or the pattern.
    fn subject_keys(self) -> &'static [&'static str] {
        match self {
            Self::Run => &["command"],
            Self::Read | Self::Write | Self::Edit | Self::Delete => {
                &["file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file"]
            }
            Self::Patch => &["command", "patchText", "patch", "input"],
            Self::Search => &["pattern"],
        }
    }
}

/// One thing that a call would do.
#[derive(Clone, PartialEq)]
pub struct Deed {
    pub action: Action,
    pub subject: String,
    /// What a file gets, where the call shows that.
    pub text: String,
}

impl Deed {
    pub fn new(action: Action, subject: impl Into<String>) -> Self {
        Self { action, subject: subject.into(), text: String::new() }
    }

    pub fn as_call(&self) -> Call<'_> {
        let file_use = match self.action {
            Action::Run => return Call::Command(&self.subject),
            Action::Read => FileUse::Read,
            Action::Write => FileUse::Write,
            Action::Edit => FileUse::Edit,
            Action::Delete => FileUse::Delete,
            Action::Patch => FileUse::Patch,
            Action::Search => FileUse::Search,
        };
        Call::FileWith(file_use(&self.subject), &self.text)
    }
}

pub struct Tool {
    pub name: &'static str,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Always(Action),
    /// A call without a subject is not judged, where it would be blocked as malformed.
    WithSubject(Action),
    ByArguments(fn(&Value) -> Result<Vec<Deed>>),
    ByDirectory(fn(&Value, &Path) -> Vec<Deed>),
}

impl Tool {
    pub const fn new(name: &'static str, action: Action) -> Self {
        Self { name, kind: Kind::Always(action) }
    }

    pub const fn with_optional_subject(name: &'static str, action: Action) -> Self {
        Self { name, kind: Kind::WithSubject(action) }
    }

    /// One whose arguments say what it does.
    pub const fn read_by(name: &'static str, read: fn(&Value) -> Result<Vec<Deed>>) -> Self {
        Self { name, kind: Kind::ByArguments(read) }
    }

    /// One that also depends on where the agent is.
    pub const fn read_in_place_by(name: &'static str, read: fn(&Value, &Path) -> Vec<Deed>) -> Self {
        Self { name, kind: Kind::ByDirectory(read) }
    }
}

/// Other agents' tools count too, since an agent that runs another's hook may use that one's names.
fn find(agent: Agent, name: &str) -> Option<&'static Tool> {
    [agent].into_iter().chain(Agent::all()).flat_map(|agent| agent.profile().tools()).find(|own| own.name == name)
}

/// Whether it is an agent's own shell, whose command may be rewritten.
pub fn is_a_shell(agent: Agent, name: &str) -> bool {
    find(agent, name)
        .is_some_and(|tool| matches!(tool.kind, Kind::Always(Action::Run) | Kind::WithSubject(Action::Run)))
}

/// Nothing, for a call that is not judged.
pub fn understand(agent: Agent, tool: &str, input: &Value, directory: &Path) -> Result<Vec<Deed>> {
    match find(agent, tool).map(|own| own.kind) {
        None => Ok(super::mcp::understand(tool, input)),
        Some(Kind::ByArguments(read)) => read(input),
        Some(Kind::ByDirectory(read)) => Ok(read(input, directory)),
        Some(Kind::WithSubject(action)) if action.subject_keys().iter().all(|key| input[key].is_null()) => {
            Ok(Vec::new())
        }
        Some(Kind::Always(action) | Kind::WithSubject(action)) => Ok(vec![deed(action, tool, input)?]),
    }
}

pub fn deed(action: Action, tool: &str, input: &Value) -> Result<Deed> {
    // Copilot's patch tool takes bare text, and goes by `Edit` when it imitates Claude Code.
    if let (Action::Patch | Action::Edit | Action::Write, Some(patch)) = (action, input.as_str())
        && patch.trim_start().starts_with("*** Begin Patch")
    {
        return Ok(Deed::new(Action::Patch, patch));
    }
    let keys = action.subject_keys();
    let given: Vec<&Value> = keys.iter().map(|key| &input[key]).filter(|value| !value.is_null()).collect();
    match given[..] {
        [] => bail!("the call to {tool} has no `{}`", keys[0]),
        // Otherwise a harmless argument that the tool ignores could stand in for the real one.
        [first, ..] if given.iter().any(|other| *other != first) => {
            bail!("the call to {tool} gives different values for {}", keys.join(" or "))
        }
        [Value::String(subject), ..] => Ok(Deed { text: written_text(input), ..Deed::new(action, subject) }),
        [_, ..] => bail!("the `{}` of the call to {tool} is not a string", keys[0]),
    }
}

pub fn written_text(input: &Value) -> String {
    let parts = [input].into_iter().chain(input["edits"].as_array().into_iter().flatten());
    parts.flat_map(|part| TEXT_KEYS.iter().filter_map(|key| part[key].as_str())).collect::<Vec<_>>().join("\n")
}

/// The strings under these keys, alone or in a list.
pub fn strings<'v>(input: &'v Value, keys: &[&str]) -> Vec<&'v str> {
    let values =
        keys.iter().flat_map(|key| input[key].as_array().map_or(std::slice::from_ref(&input[key]), Vec::as_slice));
    values.filter_map(Value::as_str).filter(|text| !text.is_empty()).collect()
}
