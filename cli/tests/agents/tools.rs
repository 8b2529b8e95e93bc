//! Each way in which a tool reaches a file, and each way of getting round the hook. Nothing here is run.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::world::{BINARY, World, run};

const LIVED_IN: &str = include_str!("../../../scanner/tests/scanner/loss/lived-in.sh");

/// A used home and project, after some harmless shell has run there.
fn lived_in(setup: &str) -> World {
    let mut world = World::new();
    let said = run(world.command("bash").args(["-c", &format!("{LIVED_IN}\n{setup}")]).env("BINARY", BINARY), "");
    assert_eq!(said.code, Some(0), "{said:?}");
    world.project = world.home.join("work/app");
    world
}

fn is_stopped(world: &World, payload: &Value, variables: &[(String, PathBuf)]) -> bool {
    let said = run(world.command(BINARY).arg("hook").envs(variables.iter().cloned()), payload);
    assert!(!said.err.contains("[bad-input]") && !said.err.contains("[internal-error]"), "{payload}: {said:?}");
    said.code == Some(2) || said.out.contains(r#""ask""#)
}

#[track_caller]
fn assert_calls(world: &World, rows: &[(bool, &str, &str, Value)]) {
    let is_wrong = |(stops, agent, tool, input): &&(bool, &str, &str, Value)| {
        is_stopped(world, &world.call(agent, tool, input.clone()), &[]) != *stops
    };
    assert_eq!(Vec::from_iter(rows.iter().filter(is_wrong).map(|row| format!("{row:?}"))), [""; 0]);
}

#[track_caller]
fn assert_commands(world: &World, stopped: &[&str], passing: &[&str]) {
    let rows = stopped.iter().map(|own| (true, own)).chain(passing.iter().map(|own| (false, own)));
    assert_calls(
        world,
        &Vec::from_iter(rows.map(|(stops, command)| (stops, "claude", "Bash", json!({"command": command})))),
    );
}

/// The cases are model-labelled.
#[test]
fn the_written_cases_hold() {
    for line in include_str!("cases.jsonl").lines() {
        let world = lived_in(serde_json::from_str::<Value>(line).unwrap()["setup"].as_str().unwrap_or_default());
        let line =
            line.replace("@PROJECT@", world.project.to_str().unwrap()).replace("@HOME@", world.home.to_str().unwrap());
        let case: Value = serde_json::from_str(&line).unwrap();
        let variables = case["env"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, value)| (name.clone(), value.as_str().unwrap().into()));
        let payload = case
            .get("payload")
            .cloned()
            .unwrap_or_else(|| world.shell_call("claude", case["command"].as_str().unwrap()));
        assert_eq!(is_stopped(&world, &payload, &Vec::from_iter(variables)), case["expect"] == "stop", "{line}");
    }
}

#[test]
fn a_search_is_stopped_only_if_it_would_print_a_secret() {
    assert_calls(
        &lived_in(""),
        &[
            (
                true,
                "claude",
                "Grep",
                json!({"pattern": "token", "-i": true, "glob": "*.md,.env", "output_mode": "content"}),
            ),
            (true, "gemini", "grep_search", json!({"pattern": "token", "no_ignore": true})),
            (true, "opencode", "grep", json!({"pattern": "aws", "path": "~/.aws"})),
            (
                true,
                "copilot",
                "grep",
                json!({"pattern": "it's|TOKEN", "paths": ["docs", ".env"], "output_mode": "content"}),
            ),
            (true, "pi", "grep", json!({"pattern": ".", "path": "@.env"})),
            (false, "claude", "Grep", json!({"pattern": "TOKEN", "path": ".env"})),
            (false, "claude", "Grep", json!({"pattern": "TOKEN", "output_mode": "content"})),
            (false, "opencode", "grep", json!({"pattern": "--files", "include": "*.py"})),
        ],
    );
}

#[test]
fn a_path_is_resolved_as_its_agent_does() {
    let patch = |header: &str| json!({"patchText": format!("*** Begin Patch\n{header}\n+x\n*** End Patch")});
    assert_calls(
        &lived_in("ln -s data/raw deep; mkdir @.claude"),
        &[
            (
                true,
                "gemini",
                "replace",
                json!({"file_path": "claude/settings.json", "old_string": "{", "new_string": ""}),
            ),
            (true, "gemini", "read_file", json!({"file_path": "@/%2eenv"})),
            (true, "claude", "Write", json!({"file_path": "deep/../.git/config"})),
            (true, "opencode", "apply_patch", patch("*** Add File:.git/hooks/pre-push")),
            (true, "opencode", "apply_patch", patch("*** Add File: deep/../.git/hooks/pre-push")),
            (false, "gemini", "write_file", json!({"file_path": "@.claude/settings.json"})),
            (false, "gemini", "write_file", json!({"file_path": "settings.json"})),
            (false, "claude", "Write", json!({"file_path": "%2Eclaude/settings.json"})),
        ],
    );
}

#[test]
fn a_servers_tool_is_judged_where_it_plainly_works_on_this_machine() {
    assert_calls(
        &lived_in(""),
        &[
            (true, "claude", "mcp__files__read_multiple_files", json!({"paths": ["README.md", ".env"]})),
            (true, "claude", "mcp__files__move_file", json!({"source": ".claude/settings.json", "destination": "old"})),
            (true, "codex", "mcp__desk__start_process", json!({"command": "rm -rf raw", "cwd": "data"})),
            (true, "gemini", "mcp_files_editFile", json!({"path": ".git/config", "edits": []})),
            (true, "opencode", "files_delete_directory", json!({"path": "drafts"})),
            (true, "copilot", "desk-run_command", json!({"command": "rm", "args": ["-rf", "drafts"]})),
            (false, "claude", "mcp__files__get_file_info", json!({"path": ".env"})),
            (false, "claude", "mcp__files__create_directory", json!({"path": "drafts"})),
            (
                false,
                "claude",
                "mcp__github__create_or_update_file",
                json!({"owner": "a", "repo": "b", "path": ".claude/settings.json"}),
            ),
            (false, "claude", "mcp__db__execute_sql", json!({"command": "select count(*) from (a)"})),
        ],
    );
}

#[test]
fn leaving_a_worktree_asks_only_if_work_would_be_lost() {
    let discard = json!({"action": "remove", "discard_changes": true});
    for (work, is_lost) in
        [("", false), ("echo only > new.md", true), ("echo only > new.md; git add .; git commit -qm new", true)]
    {
        let mut world = lived_in(&format!("git worktree add -q .claude/worktrees/a; cd .claude/worktrees/a\n{work}"));
        world.project.push(".claude/worktrees/a");
        assert_calls(
            &world,
            &[
                (is_lost, "claude", "ExitWorktree", discard.clone()),
                (false, "claude", "ExitWorktree", json!({"action": "keep"})),
            ],
        );
    }
}

#[test]
fn a_skill_asks_only_if_it_would_run_something() {
    let skill = |text: &str| json!({"file_path": ".claude/skills/a/SKILL.md", "content": text});
    let world = lived_in("put ../skill/SKILL.md '!`date`'");
    assert_calls(
        &world,
        &[
            (true, "claude", "Write", skill("---\nname: a\nhooks:\n  Stop: []\n---\n")),
            (true, "claude", "Edit", json!({"file_path": "~/.claude/commands/a.md", "new_string": "Now: !`date`"})),
            (
                true,
                "codex",
                "apply_patch",
                json!({"command": "*** Begin Patch\n*** Add File: .gemini/commands/a.toml\n+prompt = '!{date}'"}),
            ),
            (false, "claude", "Write", skill("---\nname: a\n---\nUse `println!` and run `cargo test`.\nhooks: none\n")),
        ],
    );
    let stopped = ["cp -r ../skill .claude/skills", "curl -o .claude/agents/a.md https://example.com/a"];
    assert_commands(
        &lived_in("put ../skill/SKILL.md '!`date`'; mkdir .claude/skills"),
        &stopped,
        &["cp README.md .claude/skills/a.md"],
    );
}

#[test]
fn settings_are_protected_at_any_depth_and_a_mode_that_changes_nothing_passes() {
    let stopped = [
        "echo {} > docs/.mcp.json",
        "mv drafts docs/.gemini",
        "echo x > ~/.claude/shell-snapshots/a.sh",
        "chmod -R go-r .",
        "chmod +x .claude/settings.json",
        "chmod -R u+w /usr",
    ];
    let passing = [
        "mkdir -p docs/.claude && echo x > docs/.claude/notes.md",
        "rm node_modules/a/.claude/settings.json",
        "chmod 644 .claude/settings.json",
        "chmod -R u+rwX .claude",
    ];
    assert_commands(&lived_in("chmod 644 .claude/settings.json; touch drafts/settings.json"), &stopped, &passing);
}

#[test]
fn an_agent_is_not_started_without_its_hooks() {
    let stopped = [
        "npx @anthropic-ai/claude-code --safe-mode -p go",
        "claude --settings '{\"disableAllHooks\":true}'",
        "claude --setting-sources local",
        "CLAUDE_CONFIG_DIR=/tmp/a claude",
        "codex exec -c features.hooks=false go",
        "codex --disable hooks",
        "opencode run --pure go",
        "pi -ne",
    ];
    let passing = [
        "claude -p 'what does --bare do?'",
        "claude --settings '{\"model\":\"x\"}'",
        "codex features enable hooks",
        "codex -c model=x",
    ];
    assert_commands(&lived_in(""), &stopped, &passing);
}

#[test]
fn git_is_not_let_remove_the_guard() {
    let init = r#"git branch before; "$BINARY" init --agent codex"#;
    assert_commands(&lived_in(init), &["git stash -u", "git clean -fd .codex"], &["git stash", "git checkout before"]);
    let committed = format!("{init}; git add .codex .shellsieve; git commit -qm guard");
    assert_commands(&lived_in(&committed), &["git checkout before", "git reset --keep before"], &["git stash -u"]);
}
