//! Claude Code.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::Agent;
use super::profile::{Looks, Mover, Places, Profile, Recorded, Sign, shell_in, usual_probe};
use crate::arguments::ShellName;
use crate::hook::search;
use crate::hook::tools::Action::{Edit, Read, Run, Write};
use crate::hook::tools::{Deed, Tool, understand};
use crate::install::inactive::{self, Installed, set_among, switched_off};
use crate::install::registration::{Content, Scope, failing_closed};
use crate::project;
use crate::terminal::quoted;

const EVENT: &str = "PreToolUse";
const TOOLS: &[Tool] = &[
    Tool::new("Bash", Run),
    // It can also watch a socket, and then has no command.
    Tool::with_optional_subject("Monitor", Run),
    Tool::new("Read", Read),
    Tool::new("Write", Write),
    Tool::new("Edit", Edit),
    Tool::new("MultiEdit", Edit),
    Tool::new("NotebookEdit", Edit),
    Tool::read_by("Grep", search::by_output_mode),
    Tool::read_in_place_by("ExitWorktree", exit_worktree),
];
/// PowerShell is not judged, but must stop with everything else when the user halts the agents.
const MATCHER: &str = "Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit|Read|Grep|ExitWorktree|mcp__.*";
/// The modes in which a question is sure to reach a person.
const ATTENDED_MODES: [&str; 3] = ["default", "acceptEdits", "plan"];
/// From this version on, a question is known to hold in these modes too.
const UNATTENDED_MODES: ([u32; 3], [&str; 2]) = ([2, 1, 358], ["auto", "bypassPermissions"]);
const MANAGED: [&str; 2] = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];

pub struct Claude;

impl Profile for Claude {
    fn places(&self) -> Places {
        Places {
            project_directory: ".claude",
            user_directory: ".claude",
            moved_by: Some(Mover("CLAUDE_CONFIG_DIR", "")),
            looks: Looks::WhereItStarts,
            registration: "settings.json",
            project_variable: Some("CLAUDE_PROJECT_DIR"),
        }
    }

    fn events(&self) -> &'static [&'static str] {
        &[EVENT]
    }

    fn tools(&self) -> &'static [Tool] {
        TOOLS
    }

    /// Others copy its payload, so it is only what is left when no other agent shows.
    fn sign_in(&self, _payload: &Value) -> Option<Sign> {
        None
    }

    /// It takes only bash and zsh, and looks for zsh first.
    fn shell(&self, _root: &Path) -> ShellName {
        let chosen = ["CLAUDE_CODE_SHELL", "SHELL"].into_iter().filter_map(shell_in).find(|own| *own != ShellName::Sh);
        let has_zsh = || {
            ["/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin"]
                .iter()
                .any(|at| Path::new(at).join("zsh").exists())
        };
        chosen.unwrap_or_else(|| if has_zsh() { ShellName::Zsh } else { ShellName::Bash })
    }

    fn ask(&self, payload: &Value, reason: &str) -> Option<Value> {
        let (since, modes) = UNATTENDED_MODES;
        let holds = |mode| {
            ATTENDED_MODES.contains(&mode)
                || (modes.contains(&mode) && version().is_some_and(|own| own[..] >= since[..]))
        };
        payload["permission_mode"].as_str().is_none_or(holds).then(|| decision("ask", reason))
    }

    /// It would put a failed hook's whole command line before the reason. Only its own payload has both of these
    /// fields.
    fn deny(&self, payload: &Value, reason: &str) -> Option<Value> {
        (payload["hook_event_name"] == EVENT && payload["permission_mode"].is_string())
            .then(|| decision("deny", reason))
    }

    fn rewrite(&self, input: &Value) -> Option<Value> {
        Some(json!({"hookSpecificOutput": {"hookEventName": EVENT, "updatedInput": input}}))
    }

    fn registration(&self, command: &str) -> Content {
        Content::matching(EVENT, MATCHER, failing_closed(command)).without_comments()
    }

    /// Its hooks start wherever its shell has got to.
    fn way_to_project(&self) -> &'static str {
        r#"cd "${CLAUDE_PROJECT_DIR:-.}"; "#
    }

    fn caveat(&self, _scope: Scope<'_>) -> Option<&'static str> {
        None
    }

    fn hindrances(&self, installed: &Installed<'_>) -> Vec<String> {
        let mut files = Vec::new();
        for top in MANAGED.map(Path::new) {
            let parts = std::fs::read_dir(top.join("managed-settings.d")).into_iter().flatten().flatten();
            files.extend(parts.map(|entry| entry.path()).chain([top.join("managed-settings.json")]));
        }
        let only_managed = switched_off(&files, "/allowManagedHooksOnly", &json!(true));
        files.extend(["settings.local.json", "settings.json"].map(|name| installed.cwd.join(".claude").join(name)));
        files.push(installed.user_directory.join("settings.json"));
        let variables = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_RESTRICTED"];
        let in_settings = variables.iter().find_map(|name| switched_off(&files, &format!("/env/{name}"), &json!("1")));
        [only_managed, switched_off(&files, "/disableAllHooks", &json!(true)), in_settings, set_among(&variables)]
            .into_iter()
            .flatten()
            .collect()
    }

    fn transcripts(&self) -> Option<&'static str> {
        Some("projects")
    }

    fn recorded(&self, line: &Value) -> Result<Recorded> {
        let mut recorded = Recorded { cwd: line["cwd"].as_str().map(str::to_owned), ..Recorded::default() };
        for block in
            line["message"]["content"].as_array().into_iter().flatten().filter(|block| block["type"] == "tool_use")
        {
            recorded.deeds.extend(understand(
                Agent::Claude,
                block["name"].as_str().unwrap_or_default(),
                &block["input"],
                line["cwd"].as_str().unwrap_or_default().as_ref(),
            )?);
        }
        Ok(recorded)
    }

    fn probe(&self, cwd: &str, command: &str) -> Value {
        usual_probe(EVENT, "Bash", cwd, command)
    }
}

fn decision(decision: &str, reason: &str) -> Value {
    json!({"hookSpecificOutput": {
        "hookEventName": EVENT, "permissionDecision": decision, "permissionDecisionReason": reason,
    }})
}

/// It tells its hooks, as in `AI_AGENT=claude-code_2-1-358_harness`.
fn version() -> Option<Vec<u32>> {
    let name = std::env::var("AI_AGENT").ok()?;
    name.strip_prefix("claude-code_")?.split('_').next()?.split('-').map(|part| part.parse().ok()).collect()
}

/// The tool refuses to lose work, unless it is told to discard changes. It then loses what these commands would.
fn exit_worktree(input: &Value, directory: &Path) -> Vec<Deed> {
    let discards =
        input["action"] == "remove" && input["discard_changes"] != false && !input["discard_changes"].is_null();
    let Some(private) = project::private_git_directory(&project::root_of(directory)).filter(|_| discards) else {
        return Vec::new();
    };
    let head = inactive::text(&private.join("../../HEAD"));
    let main = quoted(head.trim_end().trim_start_matches("ref: "));
    vec![Deed::new(Run, format!("git clean -fd :/ && git reset --hard {main}"))]
}
