//! Why an agent might not run a hook that is installed.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::registration::Scope;
use super::{change, settings};
use crate::agent::Agent;

/// What a person must do or know after `init`, which shellsieve can neither do nor always check.
pub fn caveat(agent: Agent, scope: Scope<'_>) -> Option<&'static str> {
    match (agent, scope) {
        (Agent::Codex, _) => Some("Codex skips a new or changed hook until you approve it with /hooks."),
        (Agent::Gemini, _) => Some("Gemini CLI runs hooks only in folders that you have trusted."),
        (Agent::Opencode, _) => Some("The plugin is for OpenCode 1.x. OpenCode 2.x does not load it."),
        (Agent::Cursor | Agent::Copilot | Agent::Pi, Scope::Project(_)) => {
            Some("The agent loads a project's hooks only once you have trusted the folder.")
        }
        (Agent::Claude, _) | (Agent::Cursor | Agent::Copilot | Agent::Pi, Scope::User) => None,
    }
}

/// The reasons that the agent's own settings show.
pub fn reasons(agent: Agent, registration: &Path, root: &Path) -> Result<Vec<String>> {
    let user = agent.user_directory()?;
    let all_disabled = |files: &[PathBuf]| switched_off(files, "/disableAllHooks", true);
    Ok(match agent {
        Agent::Claude => Vec::from_iter(all_disabled(&[
            "/etc/claude-code/managed-settings.json".into(),
            root.join(".claude/settings.local.json"),
            root.join(".claude/settings.json"),
            user.join("settings.json"),
        ])),
        Agent::Copilot => Vec::from_iter(all_disabled(&[
            registration.into(),
            root.join(".github/copilot/settings.local.json"),
            root.join(".github/copilot/settings.json"),
            user.join("settings.json"),
            user.join("config.json"),
        ])),
        Agent::Codex => codex(&user, registration, root),
        Agent::Gemini => gemini(&user, root),
        Agent::Cursor | Agent::Pi | Agent::Opencode => Vec::new(),
    })
}

fn text(file: &Path) -> String {
    change::read(file).ok().flatten().unwrap_or_default()
}

fn json(file: &Path) -> Value {
    settings::parse(&text(file)).unwrap_or_default()
}

/// The first of the files that has the setting decides it.
fn setting<'a>(files: &'a [PathBuf], pointer: &str) -> Option<(&'a Path, bool)> {
    files.iter().find_map(|file| Some((file.as_path(), json(file).pointer(pointer)?.as_bool()?)))
}

fn switched_off(files: &[PathBuf], pointer: &str, off: bool) -> Option<String> {
    let (file, _) = setting(files, pointer).filter(|&(_, value)| value == off)?;
    Some(format!("`{}` is {off} in {}. Remove it", pointer[1..].replace('/', "."), file.display()))
}

fn codex(user: &Path, registration: &Path, root: &Path) -> Vec<String> {
    let own = user.join("config.toml");
    let turns_off = |file: &PathBuf| toml_lines(&text(file)).iter().any(|line| line == "features.hooks=false");
    let off = [root.join(".codex/config.toml"), own.clone()].into_iter().find(turns_off);
    let off = off.map(|file| format!("`hooks = false` is under [features] in {}. Remove it", file.display()));
    // Codex files each approval under the path of the hook's file.
    let is_approved = text(&own).contains(&format!("{}:pre_tool_use:", registration.display()));
    let unapproved = (!is_approved).then(|| "Codex has no approval for it. Start Codex here, and run /hooks".into());
    off.into_iter().chain(unapproved).collect()
}

/// Each assignment as `table.key=value`, without spaces. Enough for a switch, and no parser of TOML.
fn toml_lines(text: &str) -> Vec<String> {
    let (mut table, mut lines) = (String::new(), Vec::new());
    for line in text.lines().map(|line| line.split('#').next().unwrap_or_default().replace([' ', '\t'], "")) {
        match line.strip_prefix('[') {
            Some(name) => table = name.replace(']', "."),
            None => lines.push(format!("{table}{line}")),
        }
    }
    lines
}

fn gemini(user: &Path, root: &Path) -> Vec<String> {
    let files = [root.join(".gemini/settings.json"), user.join("settings.json")];
    let folders = json(&user.join("trustedFolders.json"));
    let rules = folders.as_object().into_iter().flatten().filter_map(|(folder, level)| {
        let folder = Path::new(folder);
        let reach = if level == "TRUST_PARENT" { folder.parent()? } else { folder };
        root.starts_with(reach).then_some((folder.as_os_str().len(), level != "DO_NOT_TRUST"))
    });
    let is_trusted = rules.max().is_some_and(|(_, trusts)| trusts)
        || std::env::var("GEMINI_CLI_TRUST_WORKSPACE").is_ok_and(|value| value == "true")
        || setting(&files[1..], "/security/folderTrust/enabled").is_some_and(|(_, enabled)| !enabled);
    let untrusted = (!is_trusted).then(|| "Gemini CLI does not trust this folder. Start it here, and trust it".into());
    switched_off(&files, "/hooksConfig/enabled", false).into_iter().chain(untrusted).collect()
}
