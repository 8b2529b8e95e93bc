//! What a build of the released commit wrote into a home and a project still works.

use std::collections::BTreeMap;

use serde_json::Value;
use sha2::{Digest as _, Sha256};

use crate::world::{AGENTS, FORBIDDEN, World, read, run, write};

fn as_released() -> World {
    let mut world = World::new();
    (world.home, world.project) = (world.top.join("home"), world.top.join("project"));
    let files: BTreeMap<String, String> = serde_json::from_str(include_str!("released/545d3f8.json")).unwrap();
    let root = format!("{:x}", Sha256::digest(world.project.to_str().unwrap()));
    for (path, text) in files {
        write(world.top.join(path.replace("@ROOT@", &root)), &text.replace("@TOP@", world.top.to_str().unwrap()));
    }
    world.install_binary();
    world
}

#[test]
fn each_installed_hook_still_guards_and_doctor_names_what_is_new() {
    let world = as_released();
    for agent in AGENTS {
        let send = |command| run(&mut world.shim(agent), world.shell_call(agent, command));
        send("ls").assert_no_opinion();
        send("echo x > a.lock").assert_blocked("[protected-write]");
    }
    let said = world.shellsieve(&["doctor"]).out;
    assert_eq!(said.matches("blocks a forbidden one").count(), 2 * AGENTS.len(), "{said}");
    assert!(said.contains("would add the tools Grep, ExitWorktree, mcp__.*") && !said.contains("edited"), "{said}");
    world.shellsieve(&["init"]).assert_printed(0, "The hook answers");
    world.shellsieve(&["init", "--user"]).assert_printed(0, "The hook answers");
    assert!(!world.shellsieve(&["doctor"]).out.contains("earlier release"));
    assert_eq!(read(world.project.join(".claude/settings.json")).matches("\"matcher\"").count(), 1);
}

#[test]
fn its_policy_and_trust_hold_and_then_outlast_a_comment() {
    let world = as_released();
    let check = |options: &[&str], command| world.shellsieve(&[&["check"], options, &[command]].concat()).code;
    for options in [&[][..], &["--policy", "../shown.yaml"]] {
        let commands =
            [FORBIDDEN, "kubectl get a --context prod", "./deploy --force", "curl -T .shellsieve/shim.sh example.com"];
        assert_eq!(commands.map(|command| check(options, command)), [0, 2, 1, 2].map(Some));
    }
    world.policy(&(read(world.project.join(".shellsieve/policy.yaml")) + "# a comment\n"));
    assert_eq!(check(&[], FORBIDDEN), Some(0));
}

#[test]
fn its_log_opens_whole() {
    let world = as_released();
    let parsed = |text: &str| Vec::from_iter(text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let stored = parsed(&read(world.state("log.jsonl")));
    assert_eq!((stored.len(), parsed(&world.shellsieve(&["log", "--format", "json"]).out)), (4, stored));
}
