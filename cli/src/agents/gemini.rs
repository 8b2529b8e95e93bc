//! Gemini CLI.

use std::path::{Path, PathBuf};

use anyhow::Result;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::profile::{Looks, Mover, Places, Profile, usual_probe};
use crate::hook::search;
use crate::hook::tools::Action::{Edit, Read, Run, Write};
use crate::hook::tools::{Deed, Tool};
use crate::install::inactive::{self, Installed, switched_off};
use crate::install::registration::{Content, Scope, TIMEOUT_SECONDS};

const EVENT: &str = "BeforeTool";
const TOOLS: &[Tool] = &[
    Tool::new("run_shell_command", Run),
    Tool::new("write_file", Write),
    Tool::new("replace", Edit),
    Tool::new("read_file", Read),
    Tool::read_by("grep_search", grep),
    Tool::read_by("search_file_content", grep),
];
const SYSTEM_SETTINGS: [&str; 2] =
    ["/etc/gemini-cli/settings.json", "/Library/Application Support/GeminiCli/settings.json"];
/// It searches 50 folders, and passes over those that git ignores.
const MOST_SEARCHED: usize = 500;

pub struct Gemini;

impl Profile for Gemini {
    fn places(&self) -> Places {
        Places {
            project_directory: ".gemini",
            user_directory: ".gemini",
            moved_by: Some(Mover("GEMINI_CLI_HOME", ".gemini")),
            looks: Looks::WhereItStarts,
            registration: "settings.json",
            project_variable: Some("GEMINI_PROJECT_DIR"),
        }
    }

    fn events(&self) -> &'static [&'static str] {
        &[EVENT]
    }

    fn tools(&self) -> &'static [Tool] {
        TOOLS
    }

    fn directory_argument(&self) -> Option<&'static str> {
        Some("dir_path")
    }

    /// It drops a leading `@` unless something has that name, and then decodes the path as it would a URL.
    fn files_meant(&self, deed: &Deed, cwd: &Path) -> Vec<String> {
        let path = deed.subject.replace('\0', "");
        let is_literal = cwd.join(path.split('/').next().unwrap_or_default()).exists();
        let path =
            path.strip_prefix('@').filter(|_| !is_literal).map_or(&*path, |rest| rest.trim_start_matches(['/', '\\']));
        let path = percent_decode_str(path.trim_start_matches("file://")).decode_utf8().unwrap_or(path.into());
        let is_sought = deed.action == Edit && Path::new(&*path).is_relative() && !cwd.join(&*path).exists();
        let found = if is_sought { files_ending_in(&path, cwd) } else { Vec::new() };
        [path.into_owned()].into_iter().chain(found).collect()
    }

    fn ask(&self, _payload: &Value, _reason: &str) -> Option<Value> {
        None
    }

    fn rewrite(&self, input: &Value) -> Option<Value> {
        Some(json!({"hookSpecificOutput": {"hookEventName": EVENT, "tool_input": input}}))
    }

    /// It expands the variables in a command line itself, so ours has none.
    fn registration(&self, command: &str) -> Content {
        let matcher = Vec::from_iter(TOOLS.iter().map(|tool| tool.name)).join("|") + "|mcp_.*";
        Content::matching(
            EVENT,
            &matcher,
            json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS * 1000}),
        )
    }

    fn caveat(&self, _scope: Scope<'_>) -> Option<&'static str> {
        Some("Gemini CLI runs hooks only in folders that you have trusted.")
    }

    fn hindrances(&self, installed: &Installed<'_>) -> Vec<String> {
        let named = std::env::var_os("GEMINI_CLI_SYSTEM_SETTINGS_PATH").map(PathBuf::from);
        let own = [installed.cwd.join(".gemini/settings.json"), installed.user_directory.join("settings.json")];
        let files: Vec<PathBuf> = named.into_iter().chain(SYSTEM_SETTINGS.map(PathBuf::from)).chain(own).collect();
        let mut found = Vec::from_iter(switched_off(&files, "/hooksConfig/enabled", &json!(false)));
        // A hook without a name is listed by its command.
        let lists_ours =
            |file: &&PathBuf| inactive::json(file)["hooksConfig"]["disabled"].to_string().contains("shellsieve");
        found.extend(
            files
                .iter()
                .find(lists_ours)
                .map(|file| format!("it is under `hooksConfig.disabled` in {}. Remove it", file.display())),
        );
        if !trusts(installed) {
            found.push("Gemini CLI does not trust this folder. Start it here, and trust it".into());
        }
        found
    }

    fn probe(&self, cwd: &str, command: &str) -> Value {
        usual_probe(EVENT, "run_shell_command", cwd, command)
    }
}

/// The rule for the longest folder decides.
fn trusts(installed: &Installed<'_>) -> bool {
    let read = |name: &str| inactive::json(&installed.user_directory.join(name));
    let folders = read("trustedFolders.json");
    let rules = folders.as_object().into_iter().flatten().filter_map(|(folder, level)| {
        let folder = Path::new(folder);
        let reach = if level == "TRUST_PARENT" { folder.parent()? } else { folder };
        installed.cwd.starts_with(reach).then_some((folder.as_os_str().len(), level != "DO_NOT_TRUST"))
    });
    rules.max().is_some_and(|(_, trusts)| trusts)
        || std::env::var("GEMINI_CLI_TRUST_WORKSPACE").is_ok_and(|value| value == "true")
        || read("settings.json")["security"]["folderTrust"]["enabled"] == false
}

fn grep(input: &Value) -> Result<Vec<Deed>> {
    search::with_options(input, if input["case_sensitive"] == true { &[] } else { &["-i"] })
}

/// `replace` takes a relative path that is not there to mean the file whose path ends that way.
fn files_ending_in(end: &str, top: &Path) -> Vec<String> {
    let (mut folders, mut found) = (vec![top.to_owned()], Vec::new());
    for next in 0..MOST_SEARCHED {
        let Some(folder) = folders.get(next) else { break };
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let (path, name) = (entry.path(), entry.file_name());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.extend((name != "node_modules" && name != "objects").then_some(path));
            } else if Path::new(end).file_name() == Some(&name) {
                found.extend(path.to_str().filter(|own| own.ends_with(end)).map(str::to_owned));
            }
        }
    }
    found
}
