//! The log of decisions.

use std::os::unix::fs::PermissionsExt as _;

use crate::world::{BINARY, FORBIDDEN, QUESTIONABLE, World, read, run, tree, write};
use serde_json::{Value, json};

fn entries(world: &World) -> Vec<Value> {
    let said = world.shellsieve(&["log", "--format", "json", "--last", "1000"]);
    said.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_decision_is_one_private_line() {
    let world = World::new();
    world.hook(&world.shell_call("codex", FORBIDDEN));
    let mut entry: Value = serde_json::from_str(&read(world.state("log.jsonl"))).unwrap();
    assert!(entry["time"].take().as_str().unwrap().ends_with('Z'));
    assert!(entry["reason"].take().as_str().unwrap().contains(".husky/pre-commit"));
    let expected = json!({
        "schema": 1, "time": null, "agent": "codex", "session": "s", "cwd": world.project, "action": "run",
        "subject": FORBIDDEN, "verdict": "block", "basis": "rule", "rule_id": "protected-write", "reason": null,
        "outcome": "denied",
    });
    assert_eq!(entry, expected);
    assert_eq!(world.state("log.jsonl").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn rules_are_ranked_by_how_often_they_interrupt() {
    let world = World::new();
    world.shellsieve(&["log"]).assert_printed(0, "0 of 0 decisions");
    for command in [FORBIDDEN, QUESTIONABLE, "ls", QUESTIONABLE] {
        world.hook(&world.shell_call("claude", command));
    }
    let said = world.shellsieve(&["log", "--last", "1"]);
    said.assert_printed(0, "3 of 4 decisions");
    said.assert_printed(0, "2  secret-shown\n     1  protected-write");
    assert!(!said.out.contains(FORBIDDEN));
}

#[test]
fn credentials_and_the_content_of_files_stay_out() {
    let world = World::new();
    world.hook(&world.shell_call("claude", "API_TOKEN=hunter2 make"));
    world.hook(&world.call("claude", "Write", json!({"file_path": "a", "content": "hunter2"})));
    let patch = "*** Begin Patch\n*** Add File: b\n+hunter2\n*** End Patch\n";
    world.hook(&world.call("codex", "apply_patch", json!({"command": patch})));
    assert!(!read(world.state("log.jsonl")).contains("hunter2"));
    let subjects: Vec<Value> = entries(&world).iter().map(|entry| entry["subject"].clone()).collect();
    assert_eq!(subjects, ["API_TOKEN=[redacted] make", "a", "*** Add File: b"]);
}

/// All that shellsieve has stored.
fn stored(world: &World) -> String {
    tree(&world.state(""))
        .into_iter()
        .filter(|(path, _)| !path.starts_with(world.state("sessions")))
        .filter_map(|(_, text)| text)
        .collect()
}

#[test]
fn no_field_holds_a_secret_value() {
    let world = World::new();
    world.policy("secrets: [$LAUNCH_WORD]");
    std::fs::create_dir(world.project.join("made-up-4f9a")).unwrap();
    let mut payloads = vec![
        world.shell_call("codex", "echo x > .husky/made-up-4f9a; echo made-up-word"),
        world.shell_call("codex", "zip -P made-up-typed .husky/made-up-typed src"),
        world.shell_call("codex", &format!("echo {} made-up-4f9a", "x".repeat(4080))),
        world.call("claude", "Read", json!({"file_path": "made-up-4f9a/.env"})),
        world.shell_call("codex", "cat ../.env"),
    ];
    payloads[4]["cwd"] = json!(world.project.join("made-up-4f9a"));
    for payload in &payloads {
        let variables = [("DEPLOY_TOKEN", "made-up-4f9a"), ("LAUNCH_WORD", "made-up-word")];
        run(world.command(BINARY).arg("hook").envs(variables), payload);
    }
    assert_eq!(entries(&world).len(), payloads.len());
    assert!(!stored(&world).contains("made-up"), "{}", stored(&world));
}

#[test]
fn a_request_is_stored_without_its_credentials_and_granted_exactly() {
    let world = World::new();
    let call = |password: &str| world.hook(&world.shell_call("codex", &format!("mysql -p{password}; {QUESTIONABLE}")));
    let code = call("madeUp").err.split("allow-once ").nth(1).unwrap()[..10].to_owned();
    world.at_terminal(&format!("allow-once {code}"), "y").assert_printed(0, "mysql -p[redacted]; cat .env");
    call("madeUpToo").assert_blocked("allow-once");
    call("[redacted]").assert_blocked("allow-once");
    call("madeUp").assert_no_opinion();
    assert!(!stored(&world).contains("madeUp"), "{}", stored(&world));
}

#[test]
fn a_request_that_holds_its_whole_command_can_be_granted() {
    let world = World::new();
    let command = format!("mysql -pmadeUp; {QUESTIONABLE}");
    let mut record = json!({"action": "run", "subject": command, "cwd": world.project});
    let code = &format!("{:x}", <sha2::Sha256 as sha2::Digest>::digest(record.to_string()))[..10];
    for (key, value) in
        [("schema", json!(1)), ("reason", json!("why")), ("expires", json!(u64::MAX)), ("stage", json!("requested"))]
    {
        record[key] = value;
    }
    write(world.state("allow-once").join(code), &record.to_string());
    world.at_terminal(&format!("allow-once {code}"), "y").assert_printed(0, "Allowed");
    world.hook(&world.shell_call("codex", &command)).assert_no_opinion();
}

#[test]
fn a_command_cannot_forge_a_line_or_steer_the_terminal() {
    let world = World::new();
    let command = "echo '\u{1b}[2J\n{\"schema\":1}'";
    world.hook(&world.shell_call("claude", command));
    assert_eq!(entries(&world)[0]["subject"], command);
    world.shellsieve(&["log"]).assert_printed(0, r#"echo '\u{1b}[2J\n{"schema":1}'"#);
}

#[test]
fn concurrent_hooks_lose_nothing_across_a_rotation() {
    let world = World::new();
    write(world.state("log.jsonl"), &"\n".repeat((4 << 20) - 20_000));
    write(world.state("log.1.jsonl"), "older\n");
    std::thread::scope(|scope| {
        for index in 0..24 {
            let (world, command) = (&world, format!("echo {index} {}", "x".repeat(3000)));
            scope.spawn(move || world.hook(&world.shell_call("claude", &command)).assert_no_opinion());
        }
    });
    assert_eq!(entries(&world).len(), 24);
    assert_eq!(read(world.state("log.2.jsonl")), "older\n");
    assert!(!world.state("log.3.jsonl").exists());
    assert!(world.shellsieve(&["log"]).err.contains("damaged, or from a newer version: 1"));
}

#[test]
fn a_log_that_cannot_be_written_changes_no_verdict() {
    let world = World::new();
    std::fs::create_dir_all(world.state("log.jsonl")).unwrap();
    world.hook(&world.shell_call("claude", "ls")).assert_no_opinion();
    world.hook(&world.shell_call("claude", FORBIDDEN)).assert_blocked("[protected-write]");
    world.shellsieve(&["doctor"]).assert_printed(1, "problem log: cannot write");
}
