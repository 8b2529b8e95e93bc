//! `shellsieve hook` in each agent's protocol, and the commands that steer it.

use std::process::Stdio;

use crate::world::{AGENTS, BINARY, FORBIDDEN, QUESTIONABLE, Said, World, read, run, write};
use serde_json::{Value, json};

fn code_in(said: &Said) -> String {
    said.assert_blocked("shellsieve allow-once ");
    said.err.split("allow-once ").nth(1).unwrap().split('`').next().unwrap().into()
}

#[test]
fn every_agent_gets_silence_or_the_portable_block() {
    let world = World::new();
    for agent in AGENTS.into_iter().chain(["copilot as claude"]) {
        world.hook(&world.shell_call(agent, "ls src")).assert_no_opinion();
        world.hook(&world.shell_call(agent, FORBIDDEN)).assert_blocked("[protected-write]");
    }
}

#[test]
fn a_command_that_a_rule_allows_is_still_not_granted() {
    let world = World::new();
    let policy = "rules:\n  - {id: ok, action: allow, match: {type: command, pattern: 'ls*'}}\n";
    write(world.home.join(".config/shellsieve/policy.yaml"), policy);
    AGENTS.iter().for_each(|agent| world.hook(&world.shell_call(agent, "ls")).assert_no_opinion());
    world.shellsieve(&["log"]).assert_printed(0, "[ok]");
}

#[test]
fn file_tools_are_judged_under_the_same_policy() {
    let world = World::new();
    let rows = [
        ("claude", "Write", "file_path"),
        ("claude", "Edit", "file_path"),
        ("claude", "NotebookEdit", "notebook_path"),
        ("gemini", "write_file", "file_path"),
        ("gemini", "replace", "file_path"),
        ("cursor", "Write", "file_path"),
        ("cursor", "Delete", "path"),
        ("copilot", "create", "path"),
        ("copilot", "edit", "path"),
        ("copilot as claude", "Write", "path"),
        ("pi", "write", "path"),
        ("opencode", "edit", "filePath"),
    ];
    for (agent, tool, key) in rows {
        world.hook(&world.call(agent, tool, json!({key: "src/a.rs"}))).assert_no_opinion();
        world.hook(&world.call(agent, tool, json!({key: ".git/config"}))).assert_blocked("[protected-");
    }
    for (agent, tool, key) in [("gemini", "read_file", "file_path"), ("pi", "read", "path"), ("cursor", "Read", "path")]
    {
        world.hook(&world.call(agent, tool, json!({key: ".git/config"}))).assert_no_opinion();
        world.hook(&world.call(agent, tool, json!({key: ".env"}))).assert_blocked("[secret-shown]");
    }
    world.hook(&world.call("pi", "write", json!({"path": "@.git/config"}))).assert_blocked("[protected-write]");
}

#[test]
fn patches_are_judged_by_the_files_that_they_name() {
    let world = World::new();
    let calls = |file: &str| {
        let patch = format!("*** Begin Patch\n*** Add File: {file}\n+hi\n*** End Patch\n");
        [
            world.call("codex", "apply_patch", json!({"command": patch})),
            world.call("opencode", "apply_patch", json!({"patchText": patch})),
            world.call("copilot", "apply_patch", json!(patch)),
        ]
    };
    calls("a.txt").iter().for_each(|call| world.hook(call).assert_no_opinion());
    calls(".husky/pre-push").iter().for_each(|call| world.hook(call).assert_blocked("[protected-write]"));
}

#[test]
fn arguments_may_be_encoded_twice() {
    let world = World::new();
    let arguments = json!({"command": FORBIDDEN}).to_string();
    world.hook(&world.call("copilot", "bash", arguments.into())).assert_blocked("[protected-write]");
}

#[test]
fn other_tools_and_events_get_no_opinion_and_the_log_says_so() {
    let world = World::new();
    world.hook(&world.call("claude", "PowerShell", json!({"command": FORBIDDEN}))).assert_no_opinion();
    world.hook(&world.call("copilot", "report_intent", json!({}))).assert_no_opinion();
    world.hook(&json!({"hook_event_name": "Stop"})).assert_no_opinion();
    let log = world.shellsieve(&["log"]).out;
    for unjudged in ["tool PowerShell", "tool report_intent", "event Stop"] {
        assert!(log.contains(&format!("the {unjudged} is not judged")), "{log}");
    }
}

#[test]
fn only_agents_with_a_safe_ask_are_asked() {
    let world = World::new();
    let ask = |agent, changes: &[(&str, Value)]| {
        let mut payload = world.shell_call(agent, QUESTIONABLE);
        changes.iter().for_each(|(key, value)| payload[key] = value.clone());
        // Registered for Claude Code, as it is when Cursor or Copilot borrows the hook.
        run(world.command(BINARY).args(["hook", "--agent", "claude"]), payload)
    };
    assert_eq!(ask("claude", &[]).reply()["hookSpecificOutput"]["permissionDecision"], "ask");
    assert_eq!(ask("copilot", &[]).reply()["permissionDecision"], "ask");
    assert!(ask("pi", &[("has_ui", json!(true))]).reply()["ask"].as_str().unwrap().contains(".env"));
    ask("claude", &[("permission_mode", json!("bypassPermissions"))]).assert_blocked("allow-once");
    let mut unattended = world.shell_call("claude", QUESTIONABLE);
    unattended["permission_mode"] = json!("auto");
    let as_version = |name: &str| {
        run(world.command(BINARY).arg("hook").env("AI_AGENT", format!("claude-code_{name}_harness")), &unattended)
    };
    assert_eq!(as_version("2-1-358").reply()["hookSpecificOutput"]["permissionDecision"], "ask");
    as_version("2-1-99").assert_blocked("allow-once");
    for agent in ["codex", "gemini", "cursor", "opencode", "pi", "copilot as claude"] {
        ask(agent, &[]).assert_blocked("allow-once");
    }
}

#[test]
fn a_sandbox_verdict_is_a_rewrite_or_else_a_question() {
    let world = World::new();
    world.policy("sandbox: {opaque: true}\n");
    let command = "make -v > /dev/null 2>&1; echo 'a  b' \"$HOME\"; pwd";
    let has_sandbox = world.shellsieve(&["run", "--", "true"]).code == Some(0);
    for agent in ["codex", "cursor"].into_iter().chain((!has_sandbox).then_some("gemini")) {
        world.hook(&world.shell_call(agent, command)).assert_blocked("allow-once");
    }
    let rows = [
        ("claude", "/hookSpecificOutput/updatedInput"),
        ("gemini", "/hookSpecificOutput/tool_input"),
        ("copilot", "/modifiedArgs"),
        ("pi", ""),
        ("opencode", ""),
    ];
    for (agent, pointer) in rows.into_iter().filter(|_| has_sandbox) {
        let reply = world.hook(&world.shell_call(agent, command)).reply();
        assert!(!reply.to_string().contains("ecision"), "{reply}");
        let input = reply.pointer(pointer).unwrap();
        assert!(pointer.is_empty() || input["description"] == "kept", "{reply}");
        let rewritten = input["command"].as_str().unwrap();
        assert!(rewritten.contains(" run --root "), "{rewritten}");
        let expected = format!("a  b {}\n{}\n", world.home.display(), world.project.display());
        run(world.command("/bin/sh").args(["-c", rewritten]), "").assert_printed(0, &expected);
    }
}

#[test]
fn bad_payloads_block_and_name_the_cause() {
    let world = World::new();
    let rows = [
        ("", "not JSON"),
        ("{\"tool_name\":", "not JSON"),
        ("[]", "names no tool"),
        (r#"{"tool_name": "Bash"}"#, "has no `command`"),
        (r#"{"tool_name": "Bash", "tool_input": {"command": ["ls"]}}"#, "not a string"),
        (r#"{"tool_name": "Bash", "tool_input": {"command": "ls\u0000"}}"#, "NUL"),
        (r#"{"tool_name": "write", "tool_input": {"file_path": "a", "path": ".git/config"}}"#, "different values"),
    ];
    for (payload, cause) in rows {
        run(world.command(BINARY).arg("hook"), payload).assert_blocked(cause);
    }
    world.policy("protcted: []\n");
    world.hook(&world.shell_call("claude", "ls")).assert_blocked("policy.yaml:1");
}

#[test]
fn a_payload_that_never_ends_blocks_at_the_deadline() {
    let world = World::new();
    let mut hook = world.command(BINARY).arg("hook").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _held_open = hook.stdin.take();
    let output = hook.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("deadline"));
}

#[test]
fn the_project_is_found_from_wherever_the_call_is_made() {
    let world = World::new();
    world.policy("protected: [/src/kept]\n");
    let from = |cwd: &std::path::Path, command: &str| {
        let mut payload = world.shell_call("codex", command);
        payload["cwd"] = json!(cwd);
        world.hook(&payload)
    };
    from(&world.project.join("src"), "touch kept").assert_blocked("[protected-");
    from(&world.project.join("src"), "touch other").assert_no_opinion();
    from(&world.temporary, "rm ../it*/.shellsieve/policy.yaml").assert_blocked("[protected-");
    let moved = json!({"command": "touch kept", "dir_path": "src"});
    world.hook(&world.call("gemini", "run_shell_command", moved)).assert_blocked("[protected-");
    let ignored = json!({"command": "touch src/kept", "workdir": "elsewhere"});
    world.hook(&world.call("pi", "bash", ignored)).assert_blocked("[protected-");

    let (worktree, private) = (world.top.join("worktree"), world.project.join(".git/worktrees/w"));
    write(worktree.join(".git"), &format!("gitdir: {}\n", private.display()));
    write(private.join("gitdir"), &format!("{}/.git\n", worktree.display()));
    from(&worktree, "touch src/kept").assert_blocked("[protected-");
    from(&worktree, "touch src/other").assert_no_opinion();
}

#[test]
fn a_nested_repository_does_not_shed_the_sessions_policy() {
    let world = World::new();
    world.policy("protected: [kept]\n");
    write(world.project.join("src/.git/HEAD"), "");
    let mut payload = world.shell_call("claude", "touch kept");
    payload["cwd"] = json!(world.project.join("src"));
    run(world.command(BINARY).arg("hook").env("CLAUDE_PROJECT_DIR", &world.project), payload)
        .assert_blocked("[protected-");
}

#[test]
fn the_running_binary_is_locked() {
    let world = World::new();
    world.hook(&world.call("claude", "Write", json!({"file_path": BINARY}))).assert_blocked("[protected-write]");
}

#[test]
fn zsh_is_assumed_only_where_the_agent_uses_it() {
    let world = World::new();
    let in_zsh = |agent| {
        run(world.command(BINARY).arg("hook").env("SHELL", "/bin/zsh"), world.shell_call(agent, "for x (a b) echo $x"))
    };
    in_zsh("claude").assert_no_opinion();
    in_zsh("gemini").assert_blocked("[parse-failure]");
    in_zsh("pi").assert_blocked("[parse-failure]");
    write(world.home.join(".pi/agent/settings.json"), r#"{"shellPath": "/bin/zsh"}"#);
    in_zsh("pi").assert_no_opinion();
}

#[test]
fn allow_once_covers_one_call_of_one_command_in_one_directory() {
    let world = World::new();
    let payload = world.shell_call("codex", QUESTIONABLE);
    let code = code_in(&world.hook(&payload));
    let grant = format!("allow-once {code}");
    assert!(world.shellsieve(&["allow-once", &code]).err.contains("at a terminal"));
    world.at_terminal(&grant, "n").assert_printed(2, "not confirmed");
    world.hook(&payload).assert_blocked(&code);

    world.at_terminal(&grant, "y").assert_printed(0, QUESTIONABLE);
    assert_ne!(code_in(&world.hook(&world.shell_call("codex", "cat  .env"))), code);
    write(world.project.join("src/.env"), "A=b\n");
    let mut elsewhere = payload.clone();
    elsewhere["cwd"] = json!(world.project.join("src"));
    assert_ne!(code_in(&world.hook(&elsewhere)), code);
    let passed = std::thread::scope(|scope| {
        let calls = [(); 6].map(|()| scope.spawn(|| world.hook(&payload).code));
        calls.into_iter().map(|call| call.join().unwrap()).filter(|code| *code == Some(0)).count()
    });
    assert_eq!(passed, 1);
}

#[test]
fn a_grant_serves_each_hook_that_is_registered_for_the_call() {
    let world = World::new();
    let payload = world.shell_call("cursor", QUESTIONABLE);
    let through = |agent| run(world.command(BINARY).args(["hook", "--agent", agent]), &payload);
    let code = code_in(&through("cursor"));
    world.at_terminal(&format!("allow-once {code}"), "y").assert_printed(0, "Allowed");
    through("cursor").assert_no_opinion();
    set_expiry(&world, &code, u64::MAX);
    through("claude").assert_no_opinion();
    through("cursor").assert_blocked(&code);
}

fn set_expiry(world: &World, code: &str, expires: u64) {
    let file = world.state("allow-once").join(code);
    let mut record: Value = serde_json::from_str(&read(&file)).unwrap();
    record["expires"] = expires.into();
    write(file, &record.to_string());
}

#[test]
fn grants_expire_and_blocks_have_no_code() {
    let world = World::new();
    let payload = world.shell_call("gemini", QUESTIONABLE);
    let code = code_in(&world.hook(&payload));
    world.at_terminal(&format!("allow-once {code}"), "y").assert_printed(0, "Allowed");
    set_expiry(&world, &code, 1);
    world.hook(&payload).assert_blocked(&code);
    world.shellsieve(&["allow-once", "../../halt"]).assert_blocked("no request has the code");
    assert!(!world.hook(&world.shell_call("gemini", FORBIDDEN)).err.contains("allow-once"));
}

#[test]
fn halt_blocks_everything_until_a_person_resumes() {
    let world = World::new();
    world.shellsieve(&["halt"]).assert_printed(0, "Halted");
    world.hook(&world.shell_call("claude", "ls")).assert_blocked("shellsieve resume");
    world.hook(&world.call("copilot", "web_fetch", json!({}))).assert_blocked("[halted]");
    world.shellsieve(&["resume"]).assert_blocked("at a terminal");
    world.at_terminal("resume", "y").assert_printed(0, "Resumed");
    world.hook(&world.shell_call("claude", "ls")).assert_no_opinion();
}
