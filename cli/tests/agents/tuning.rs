//! The audit mode, the log's summary, replays and trust.

use serde_json::{Value, json};

use crate::world::{FORBIDDEN, QUESTIONABLE, World, read, write};

fn users_policy(world: &World, text: &str) {
    write(world.home.join(".config/shellsieve/policy.yaml"), text);
}

#[test]
fn the_audit_mode_logs_stops_and_keeps_only_the_fixed_rules() {
    let world = World::new();
    users_policy(&world, "mode: audit\n");
    let send = |command: &str| world.hook(&world.shell_call("codex", command));
    send(FORBIDDEN).assert_no_opinion();
    let entry: Value = serde_json::from_str(&read(world.state("log.jsonl"))).unwrap();
    assert_eq!([&entry["outcome"], &entry["verdict"], &entry["rule_id"]], ["audited", "block", "protected-write"]);
    send("shellsieve uninstall").assert_blocked("[disarm-guard]");
    send("for n in {1..200}; do : > .husky/$n; done; : > ~/.config/shellsieve/policy.yaml")
        .assert_blocked("policy.yaml");
    world.policy("mode: audit\n");
    send("ls").assert_blocked("counts only in");
}

#[test]
fn the_summary_gives_lines_that_allow_a_call_and_not_its_neighbour() {
    let world = World::new();
    let rows = [
        ("helm uninstall 'a*'", "helm uninstall ab"),
        (FORBIDDEN, "echo x > .husky/pre-push"),
        (QUESTIONABLE, "head .env"),
    ];
    let send = |command: &str| world.hook(&world.shell_call("codex", command));
    for (count, (command, _)) in rows.iter().enumerate() {
        (count..4).for_each(|_| _ = send(command));
    }
    send("shellsieve uninstall");
    world.shellsieve(&["log", "--summary"]).assert_printed(0, "No policy can allow it");
    let summary = world.shellsieve(&["log", "--summary", "--format", "json"]).out;
    assert_eq!(summary.lines().count(), 4);
    for (line, (command, neighbour)) in summary.lines().zip(rows) {
        let group: Value = serde_json::from_str(line).unwrap();
        users_policy(&world, group["policy"].as_str().unwrap());
        send(command).assert_no_opinion();
        send(neighbour).assert_blocked("shellsieve");
    }
}

#[test]
fn a_replay_of_the_log_shows_what_another_policy_would_change() {
    let world = World::new();
    ["ls", "touch src/a", FORBIDDEN].iter().for_each(|command| _ = world.hook(&world.shell_call("codex", command)));
    world.shellsieve(&["replay"]).assert_printed(0, "0 of 3 calls");
    write(world.project.join("new.yaml"), "protected: [src/]\nunprotect: [.husky/]\n");
    let said = world.shellsieve(&["replay", "--policy", "new.yaml"]);
    for text in ["allow → block  run  touch src/a", "block → allow", "2 of 3 calls", "may have changed since"] {
        said.assert_printed(0, text);
    }
    assert!(!world.project.join("src/a").exists());
    world.shellsieve(&["replay", "--policy", "missing.yaml"]).assert_blocked("missing.yaml");
}

#[test]
fn a_replay_reads_the_agents_own_transcripts_and_counts_what_it_cannot() {
    let world = World::new();
    let used = |name, input| json!({"cwd": world.project, "message": {"content": [{"type": "tool_use", "name": name, "input": input}]}});
    let lines = [
        used("Bash", json!({"command": "ls"})),
        used("Read", json!({"file_path": ".env"})),
        used("Bash", json!({"command": "mysql -phunter2x -e 'drop table a'"})),
    ];
    write(
        world.home.join(".claude/projects/p/s.jsonl"),
        &format!("\u{feff}{}\r\n{{\"cut\n\n{}\n{}", lines[0], lines[1], lines[2]),
    );
    let arguments = json!({"cmd": "cat ../.env", "workdir": "src"}).to_string();
    let lines = [
        json!({"type": "session_meta", "payload": {"cwd": world.project}}),
        json!({"type": "response_item",
            "payload": {"type": "function_call", "name": "exec_command", "arguments": arguments}}),
    ];
    write(world.home.join(".codex/sessions/2026/r.jsonl"), &format!("{}\n{}\n", lines[0], lines[1]));
    let said = world.shellsieve(&["replay", "--agent", "claude", "--agent", "codex"]);
    said.assert_printed(0, "3 of 4 calls would get another verdict. Lines that could not be read: 1.");
    assert!(!said.out.contains("hunter2x"), "{said:?}");
}

#[test]
fn trust_follows_what_a_policy_means_and_a_stop_says_when_it_has_ended() {
    let world = World::new();
    let send = || world.hook(&world.shell_call("codex", FORBIDDEN));
    world.policy("unprotect: [.husky/]\nwrappers: inspect\n");
    world.at_terminal("policy trust", "y").assert_printed(0, "Trusted");
    world.policy("\u{feff}# why\r\nwrappers: 'inspect'\r\nunprotect:\r\n  - \".husky/\"\r\n");
    send().assert_no_opinion();
    world.policy("unprotect: [.husky/, .mcp.json]\n");
    send().assert_blocked("has changed since it was trusted");
    write(world.home.join(".config/shellsieve/trusted"), &world.shellsieve(&["policy", "hash"]).out);
    send().assert_no_opinion();
    world
        .hook(&world.shell_call("codex", "shellsieve policy hash >> ~/.config/shellsieve/trusted"))
        .assert_blocked("[protected-write]");
}
