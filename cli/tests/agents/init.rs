//! `init`, `uninstall` and `doctor`.

use std::fs;
use std::os::unix::fs::{PermissionsExt as _, symlink};

use crate::world::{AGENTS, BINARY, FORBIDDEN, World, read, run, tree, write, write_program};
use serde_json::{Value, json};

fn init_all(world: &World, options: &[&str]) -> crate::world::Said {
    let agents = AGENTS.iter().flat_map(|agent| ["--agent", agent]);
    run(world.command(BINARY).arg("init").args(agents).args(options), "")
}

fn guarded(agent: &str) -> World {
    let world = World::new();
    world.install_binary();
    world.shellsieve(&["init", "--agent", agent]).assert_printed(0, "The hook answers");
    world
}

#[test]
fn agents_are_detected() {
    let world = World::new();
    let init = || run(world.command(BINARY).arg("init").env("PATH", world.top.join("bin")), "");
    write(world.project.join(".github/workflows/ci.yml"), "");
    init().assert_blocked("--agent");
    fs::create_dir(world.project.join(".claude")).unwrap();
    fs::create_dir(world.home.join(".gemini")).unwrap();
    write_program(&world.top.join("bin/codex"), "");
    let said = init();
    said.assert_printed(0, "must install shellsieve");
    let created: Vec<_> =
        said.out.lines().filter_map(|line| line.strip_prefix("created ")?.split("project/").nth(1)).collect();
    assert_eq!(created, [".shellsieve/shim.sh", ".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"]);
}

#[test]
fn init_is_idempotent_and_portable_and_uninstall_undoes_it() {
    let world = World::new();
    fs::create_dir(world.project.join(".claude")).unwrap();
    let before = tree(&world.project);
    let everything = tree(&world.top);
    init_all(&world, &["--dry-run"]).assert_printed(0, "would create");
    assert_eq!(tree(&world.top), everything);

    init_all(&world, &[]).assert_printed(0, "created");
    let installed = tree(&world.project);
    for text in installed.iter().filter_map(|(_, text)| text.as_ref()) {
        assert!(!text.contains(world.top.to_str().unwrap()) && !text.contains(BINARY), "{text}");
    }
    assert!(!init_all(&world, &[]).out.contains("ated "));
    world.shellsieve(&["uninstall", "--dry-run"]).assert_printed(0, "would remove");
    assert_eq!(tree(&world.project), installed);

    world.shellsieve(&["uninstall", "--agent", "pi"]).assert_printed(0, "removed");
    assert!(world.project.join(".shellsieve/shim.sh").exists());
    world.shellsieve(&["uninstall"]).assert_printed(0, "removed");
    assert_eq!(tree(&world.project), before);
    assert!(!world.home.join(".claude").exists() && !world.home.join(".config/shellsieve/shim.sh").exists());
}

#[test]
fn settings_survive_byte_for_byte() {
    let theirs = r#"{"matcher": "Bash", "hooks": [{"type": "command", "command": "mine"}]}"#;
    let originals = [
        String::new(),
        "{}".into(),
        "{\n}\n".into(),
        "{\"z\":1.50,\"a\":\"\\u00e9}\",\"big\":12345678901234567890123}".into(),
        "\u{feff}{\r\n\t\"model\": \"x\"\r\n}\r\n".into(),
        "{\n    \"hooks\": {\"PreToolUse\": [ ]},\n    \"last\": [1,2]\n}".into(),
        format!("{{\n  \"hooks\": {{\n    \"Stop\": [],\n    \"PreToolUse\": [\n      {theirs}\n    ]\n  }}\n}}\n"),
    ];
    for original in originals {
        let world = World::new();
        let file = world.project.join(".claude/settings.json");
        write(&file, &original);
        world.shellsieve(&["init", "--agent", "claude"]).assert_printed(0, "updated");
        let merged = read(&file);
        let settings: Value = serde_json::from_str(merged.trim_start_matches('\u{feff}')).unwrap();
        let ours = settings["hooks"]["PreToolUse"].as_array().unwrap().last().unwrap();
        assert_eq!(ours["hooks"][0]["onFailure"], "block");
        let mut kept = merged.chars();
        assert!(original.chars().all(|old| kept.any(|new| new == old)), "{original} became {merged}");
        world.shellsieve(&["uninstall"]).assert_printed(0, "updated");
        assert_eq!(read(&file), original);
    }
}

#[test]
fn later_edits_survive_an_upgrade_and_uninstall() {
    let world = guarded("claude");
    let file = world.project.join(".claude/settings.json");
    let mut settings: Value = serde_json::from_str(&read(&file)).unwrap();
    settings["model"] = json!("x");
    let group = settings["hooks"]["PreToolUse"][0]["hooks"].as_array_mut().unwrap();
    group[0]["timeout"] = json!(1);
    group.push(json!({"command": "mine"}));
    write(&file, &settings.to_string());
    world.shellsieve(&["init", "--agent", "claude"]).assert_printed(0, "updated");
    assert_eq!(read(&file).matches("onFailure").count(), 1);
    world.shellsieve(&["uninstall"]).assert_printed(0, "updated");
    settings["hooks"]["PreToolUse"][0]["hooks"].as_array_mut().unwrap().remove(0);
    assert_eq!(read(&file), settings.to_string());
}

#[test]
fn a_file_that_cannot_be_merged_is_left_alone() {
    let rows = [
        (".gemini/settings.json", "{\n\"a\": }", "line 2"),
        (".claude/settings.json", "{\n// a comment\n}", "ignores all of it"),
        (".claude/settings.json", "[]", "not a JSON object"),
        (".codex/hooks.json", r#"{"hooks": []}"#, "`hooks` is not an object"),
        (".cursor/hooks.json", r#"{"hooks": {"preToolUse": 1}}"#, "not a list"),
        (".pi/extensions/shellsieve.ts", "mine", "did not write it"),
    ];
    for (file, text, cause) in rows {
        let world = World::new();
        write(world.project.join(file), text);
        let before = tree(&world.top);
        let said = init_all(&world, &[]);
        said.assert_blocked(cause);
        said.assert_blocked(file);
        assert_eq!(tree(&world.top), before);
    }
}

#[test]
fn a_linked_file_keeps_its_link_and_mode() {
    let world = World::new();
    let (real, link) = (world.home.join("dotfiles/claude.json"), world.home.join("moved/settings.json"));
    write(&real, "{\"model\": \"x\"}");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    fs::create_dir(world.home.join("moved")).unwrap();
    symlink(&real, &link).unwrap();
    let mut init = world.command(BINARY);
    init.args(["init", "--user", "--agent", "claude"]).env("CLAUDE_CONFIG_DIR", world.home.join("moved"));
    run(&mut init, "").assert_printed(0, "updated");
    assert!(link.is_symlink() && read(&real).contains("shim.sh"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn the_home_is_not_taken_for_a_project() {
    let world = World::new();
    let mut init = world.command(BINARY);
    run(init.args(["init", "--agent", "claude"]).current_dir(&world.home), "").assert_blocked("--user");
}

#[test]
fn the_registered_command_works_from_a_subdirectory_and_blocks_only_without_both_shims() {
    let rows = [
        ("claude", ".claude/settings.json", "/hooks/PreToolUse/0/hooks/0/command"),
        ("codex", ".codex/hooks.json", "/hooks/PreToolUse/0/hooks/0/command"),
        ("gemini", ".gemini/settings.json", "/hooks/BeforeTool/0/hooks/0/command"),
        ("cursor", ".cursor/hooks.json", "/hooks/beforeShellExecution/0/command"),
        ("copilot", ".github/hooks/shellsieve.json", "/hooks/preToolUse/0/bash"),
    ];
    for (agent, file, pointer) in rows {
        let world = guarded(agent);
        let settings: Value = serde_json::from_str(&read(world.project.join(file))).unwrap();
        let registered = settings.pointer(pointer).unwrap().as_str().unwrap();
        let send = |command| {
            let mut shell = world.command("/bin/sh");
            run(shell.args(["-c", registered]).current_dir(world.project.join("src")), world.shell_call(agent, command))
        };
        send("ls").assert_no_opinion();
        send(FORBIDDEN).assert_blocked("[protected-write]");
        fs::remove_file(world.project.join(".shellsieve/shim.sh")).unwrap();
        send("ls").assert_no_opinion();
        send(FORBIDDEN).assert_blocked("[protected-write]");
        fs::remove_file(world.home.join(".config/shellsieve/shim.sh")).unwrap();
        send("ls").assert_blocked("shellsieve init");
    }
}

#[test]
fn everything_that_init_writes_is_out_of_an_agents_reach() {
    for options in [&[][..], &["--user"]] {
        let world = World::new();
        let said = init_all(&world, options);
        let created: Vec<_> = said.out.lines().filter_map(|line| line.strip_prefix("created ")).collect();
        assert!(created.len() >= AGENTS.len() + 2, "{said:?}");
        for file in created {
            world.hook(&world.call("claude", "Write", json!({"file_path": file}))).assert_blocked("[protected-write]");
        }
    }
}

#[test]
fn doctor_probes_every_installed_hook() {
    let world = World::new();
    world.install_binary();
    world.shellsieve(&["doctor"]).assert_printed(1, "no agent is guarded");
    init_all(&world, &["--user"]);
    init_all(&world, &[]);
    let said = world.shellsieve(&["doctor"]);
    assert_eq!(said.out.matches("blocks a forbidden one").count(), 2 * AGENTS.len(), "{said:?}");
    assert!(said.out.contains("PowerShell"));
    world.shellsieve(&["log"]).assert_printed(0, "0 of 0");
}

#[test]
fn doctor_explains_a_broken_chain() {
    type Damage = fn(&World);
    let rows: [(Damage, &str); 7] = [
        (|world| write_program(&world.installed_binary(), ""), "cargo install"),
        (|world| write(world.project.join(".shellsieve/shim.sh"), ""), "shellsieve init --agent claude"),
        (|world| world.policy("protcted: []\n"), "policy.yaml:1"),
        (|world| drop(world.shellsieve(&["halt"])), "shellsieve resume"),
        (|world| write(world.home.join(".claude/settings.json"), r#"{"disableAllHooks": true}"#), "disableAllHooks"),
        (
            |world| write(world.project.join(".claude/settings.local.json"), r#"{"env": {"CLAUDE_CODE_SIMPLE": "1"}}"#),
            "SIMPLE",
        ),
        (|world| write(world.home.join(".config/shellsieve/policy.yaml"), "mode: audit"), "AUDIT MODE"),
    ];
    for (damage, explanation) in rows {
        let world = guarded("claude");
        world.shellsieve(&["doctor"]).assert_printed(0, "has not called the hook");
        damage(&world);
        world.shellsieve(&["doctor"]).assert_printed(1, explanation);
    }
}

#[test]
fn doctor_sees_hooks_that_are_installed_but_inactive() {
    let world = guarded("codex");
    world.shellsieve(&["doctor"]).assert_printed(1, "run /hooks");
    let approval = format!("[hooks.state.\"{}/.codex/hooks.json:pre_tool_use:0:0\"]\n", world.project.display());
    write(world.home.join(".codex/config.toml"), &approval);
    world.hook(&world.shell_call("codex", "ls"));
    world.shellsieve(&["doctor"]).assert_printed(0, "last called the hook");
    write(world.home.join(".codex/config.toml"), &format!("{approval}[features]\nhooks = false # off\n"));
    world.shellsieve(&["doctor"]).assert_printed(1, "[features]");

    let world = guarded("gemini");
    world.shellsieve(&["doctor"]).assert_printed(1, "does not trust this folder");
    let trusted = json!({world.top.to_str().unwrap(): "TRUST_FOLDER"});
    write(world.home.join(".gemini/trustedFolders.json"), &trusted.to_string());
    world.shellsieve(&["doctor"]).assert_printed(0, "blocks a forbidden one");
}

#[test]
fn comments_survive_and_doctor_reads_past_them() {
    let world = World::new();
    let (file, original) = (world.project.join(".gemini/settings.json"), "// mine\n{\n  \"a\": 1, /* kept */\n}\n");
    write(&file, original);
    world.shellsieve(&["init", "--agent", "gemini"]).assert_printed(0, "updated");
    world.shellsieve(&["uninstall"]).assert_printed(0, "updated");
    assert_eq!(read(&file), original);

    world.shellsieve(&["init", "--agent", "gemini"]);
    let off = "\"hooksConfig\": {\"disabled\": [\"/bin/sh .shellsieve/shim.sh\"]},\n\"hooks\": { // later";
    write(&file, &read(&file).replacen("\"hooks\": {", off, 1));
    world.shellsieve(&["doctor"]).assert_printed(1, "hooksConfig.disabled");
    world.shellsieve(&["uninstall"]).assert_printed(0, "updated");
    assert!(
        ["// mine", "/* kept */", "// later"].iter().all(|comment| read(&file).contains(comment))
            && !read(&file).contains("BeforeTool")
    );
}

#[test]
fn a_start_in_a_subfolder_is_guarded_and_one_elsewhere_is_not() {
    let world = guarded("claude");
    let settings: Value = serde_json::from_str(&read(world.home.join(".claude/settings.json"))).unwrap();
    let started_in = |directory: &std::path::Path| {
        let mut shell = world.command("/bin/sh");
        shell.args(["-c", settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap()]);
        run(shell.env("CLAUDE_PROJECT_DIR", directory), world.shell_call("claude", FORBIDDEN))
    };
    write(world.project.join(".shellsieve/shim.sh"), "exit 0");
    assert_eq!(started_in(&world.project.join("src")).reply()["hookSpecificOutput"]["permissionDecision"], "deny");
    // At the root, the project's own hook answers.
    started_in(&world.project).assert_no_opinion();
    started_in(&world.temporary).assert_no_opinion();

    let doctor = || run(world.command(BINARY).arg("doctor").current_dir(world.project.join("src")), "");
    doctor().assert_printed(0, "blocks a forbidden one");
    fs::remove_file(world.home.join(".claude/settings.json")).unwrap();
    doctor().assert_printed(1, "not guarded when it starts in a subfolder");
}

#[test]
fn the_hook_for_subfolders_stays_until_the_last_project_has_none() {
    let world = guarded("claude");
    let (other, settings) = (world.top.join("other"), world.home.join(".claude/settings.json"));
    let in_other = |verb| run(world.command(BINARY).args([verb, "--agent", "claude"]).current_dir(&other), "");
    fs::create_dir_all(other.join(".git")).unwrap();
    in_other("init").assert_printed(0, "The hook answers");
    let for_subfolders = read(&settings);
    world.shellsieve(&["init", "--user", "--agent", "claude"]).assert_printed(0, "updated");
    world.shellsieve(&["uninstall", "--user"]).assert_printed(0, "updated");
    world.shellsieve(&["uninstall"]).assert_printed(0, "removed");
    assert_eq!(read(&settings), for_subfolders);
    in_other("uninstall").assert_printed(0, "removed");
    assert!(!settings.exists());
}

#[test]
fn init_takes_a_binary_from_anywhere_safe_and_else_installs_nothing() {
    let world = World::new();
    let (real, link) = (world.top.join("Cellar/1.0/shellsieve"), world.top.join("bin/shellsieve"));
    let copy = r#"mkdir -p Cellar/1.0 bin && cp "$0" Cellar/1.0 && chmod 775 Cellar/1.0/* && ln -s ../Cellar/1.0/shellsieve bin"#;
    run(world.command("/bin/sh").args(["-c", copy, BINARY]).current_dir(&world.top), "").assert_no_opinion();
    let init = || run(world.command(&link).args(["init", "--agent", "codex"]).env("PATH", link.parent().unwrap()), "");
    let before = tree(&world.project);
    init().assert_blocked("chmod go-w");
    assert_eq!(tree(&world.project), before);

    fs::set_permissions(&real, fs::Permissions::from_mode(0o555)).unwrap();
    init().assert_printed(0, "The hook answers");
    let send = |command: &str| run(&mut world.shim("codex"), world.shell_call("codex", command));
    send("ls").assert_no_opinion();
    send("ln -sf /bin/true ../bin/shellsieve").assert_blocked("[protected-write]");
}
