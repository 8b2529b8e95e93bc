//! Reads any agent's payload into one shape. Unknown fields are ignored.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;

use super::dialect::Dialect;
use super::tools::{self, Deed};
use crate::agents::Agent;

/// A file tool's payload holds the whole file.
const MOST_BYTES: u64 = 64 << 20;

pub struct Call {
    pub dialect: Dialect,
    pub payload: Value,
    pub session: Option<String>,
    /// The tool's arguments.
    pub input: Value,
    /// Where the agent is.
    pub agent_directory: PathBuf,
    /// Where the tool would work.
    pub cwd: PathBuf,
    pub tool: String,
    /// None, for a tool that is not judged.
    pub deeds: Vec<Deed>,
}

pub enum Event {
    BeforeTool(Box<Call>),
    /// One that no agent's file lists, by its name.
    Unlisted(Agent, String),
}

pub fn read(source: impl Read, registered: Option<Agent>) -> Result<Event> {
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes).context("cannot read the hook's payload")?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "the hook's payload is larger than {MOST_BYTES} bytes");
    let payload: Value = serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
        .context("the hook's payload is not JSON")?;
    let dialect = Dialect::of(&payload, registered);
    let (agent, profile) = (dialect.agent(), dialect.agent().profile());
    if let Some(event) = payload["hook_event_name"].as_str()
        && !Agent::all().any(|agent| agent.profile().events().contains(&event))
    {
        return Ok(Event::Unlisted(agent, event.into()));
    }
    let (tool, input) = profile.tool_call(&payload).context("the hook's payload names no tool")?;
    let given = text(&payload, &["cwd"]).or(payload["workspace_roots"][0].as_str());
    let agent_directory = std::path::absolute(given.unwrap_or(".")).context("cannot tell the working directory")?;
    let agent_directory = restored(agent_directory);
    let deeds = tools::understand(agent, tool, &input, &agent_directory)?;
    let is_command = tools::is_a_shell(agent, tool);
    let moved = profile.directory_argument().filter(|_| is_command).and_then(|key| text(&input, &[key]));
    let cwd = moved.map_or(agent_directory.clone(), |moved| agent_directory.join(moved));
    let cwd = if moved.is_some() && !cwd.exists() { restored(cwd) } else { cwd };
    let deeds = deeds.into_iter().flat_map(|deed| as_resolved(agent, deed, &cwd)).collect();
    let tool = tool.to_owned();
    let session = text(&payload, &["session_id", "sessionId", "conversation_id"]).map(str::to_owned);
    Ok(Event::BeforeTool(Box::new(Call { dialect, payload, session, input, agent_directory, cwd, tool, deeds })))
}

/// A deed for each file that a tool may take its path to mean.
pub fn as_resolved(agent: Agent, deed: Deed, cwd: &Path) -> Vec<Deed> {
    if !deed.action.is_on_a_path() {
        return vec![deed];
    }
    let mut paths = Vec::new();
    for path in agent.profile().files_meant(&deed, cwd) {
        let garbled = Some(cwd.to_string_lossy()).filter(|own| cwd.to_str().is_none() && !Path::new(&**own).exists());
        let inside =
            garbled.and_then(|own| Some(format!("./{}", Path::new(&path).strip_prefix(&*own).ok()?.to_str()?)));
        let path = inside.unwrap_or(path);
        // Most tools resolve `..` in the text, and some leave it to the system, which follows links first.
        let tidied = without_parents(&path);
        paths.extend([path].into_iter().chain(tidied));
    }
    paths.into_iter().map(|subject| Deed { subject, ..deed.clone() }).collect()
}

/// The path with each `name/..` taken out, if it has any.
fn without_parents(path: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in path.split('/') {
        match (name, names.last()) {
            ("..", Some(&last)) if !matches!(last, "" | ".." | "~") => _ = names.pop(),
            ("" | ".", Some(_)) | (".", None) => {}
            _ => names.push(name),
        }
    }
    path.contains("/..").then(|| names.join("/")).filter(|tidied| tidied != path && !tidied.is_empty())
}

/// The directory that is meant. JSON cannot hold a name that is not UTF-8, so agents put U+FFFD in its place.
pub fn restored(directory: PathBuf) -> PathBuf {
    let is_garbled = |path: &Path| path.to_str().is_some_and(|path| path.contains(char::REPLACEMENT_CHARACTER));
    if !is_garbled(&directory) {
        return directory;
    }
    // Several names may be garbled alike, and the hook is started in the one that is meant.
    let here = std::env::current_dir().unwrap_or_default();
    directory.iter().fold(PathBuf::new(), |parent, name| {
        let written = parent.join(name);
        if !is_garbled(name.as_ref()) {
            return written;
        }
        let entries = std::fs::read_dir(&parent).into_iter().flatten().flatten();
        let alike = entries.filter(|entry| *entry.file_name().to_string_lossy() == *name).map(|entry| entry.path());
        alike.max_by_key(|path| (here.starts_with(path), *path == written)).unwrap_or(written)
    })
}

fn text<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| object[key].as_str().filter(|text| !text.is_empty()))
}
