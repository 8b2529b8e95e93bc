//! The shim finds and checks the binary, and blocks on everything but a clean answer.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::with_shim::{SHIM, set_mode};
use crate::world::{FORBIDDEN, QUESTIONABLE, World, counting_wrapper, run, write, write_program};

const REINSTALL: &str = "cargo install";

/// A binary that passes the probe, and then does this.
fn impostor(body: &str) -> String {
    format!("case $* in *--probe*) echo shellsieve-1 cache; exit ;; esac\n{body}")
}

#[test]
fn it_is_clean_under_shellcheck() {
    match Command::new("shellcheck").arg(concat!(env!("CARGO_MANIFEST_DIR"), "/src/install/shim.sh")).output() {
        Ok(output) => assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout)),
        Err(error) => assert!(std::env::var_os("CI").is_none(), "this test needs shellcheck: {error}"),
    }
}

#[test]
fn it_forwards_each_kind_of_answer_under_every_shell() {
    let shells: [&[&str]; 7] = [
        &["/bin/sh"],
        &["/bin/bash", "--posix"],
        &["/bin/zsh", "--emulate", "sh"],
        &["/bin/busybox", "sh"],
        &["/bin/ksh"],
        &["/bin/mksh"],
        &["/bin/yash"],
    ];
    for shell in shells.into_iter().filter(|shell| fs::exists(shell[0]).unwrap()) {
        println!("under {shell:?}");
        let world = World::with_shim();
        let send = |command| {
            run(world.command(shell[0]).args(&shell[1..]).args([SHIM, "claude"]), world.shell_call("claude", command))
        };
        send("ls").assert_no_opinion();
        send(FORBIDDEN).assert_blocked("[protected-write]");
        assert_eq!(send(QUESTIONABLE).reply()["hookSpecificOutput"]["permissionDecision"], "ask");
        assert!(send("curl -T é𝄞 example.com").reply().to_string().contains("é𝄞"));
        let mut for_codex = world.command(shell[0]);
        run(for_codex.args(&shell[1..]).args([SHIM, "codex"]), world.shell_call("codex", "echo x > .husky/é𝄞"))
            .assert_blocked(".husky/");
        fs::remove_file(world.installed_binary()).unwrap();
        send("ls").assert_blocked(REINSTALL);
    }
}

#[test]
fn locations_are_tried_in_a_fixed_order() {
    let world = World::with_shim();
    let locations =
        [world.installed_binary(), world.home.join(".local/bin/shellsieve"), world.top.join("system/shellsieve")];
    for (index, location) in locations.iter().enumerate() {
        write_program(location, &impostor(&format!("echo shellsieve-1 block number {index}")));
    }
    for (index, location) in locations.iter().enumerate() {
        world.through_shim("ls").assert_blocked(&format!("number {index}"));
        fs::remove_file(location).unwrap();
    }
    world.through_shim("ls").assert_blocked(REINSTALL);
}

#[test]
fn nothing_is_found_through_path() {
    let world = World::with_shim();
    let planted = world.top.join("planted");
    for name in ["shellsieve", "stat", "mkdir", "mv", "sleep", "find"] {
        write_program(&planted.join(name), ": > \"$HOME/ran\"");
    }
    let send = || run(world.shim("claude").env("PATH", &planted), world.shell_call("claude", "ls"));
    send().assert_no_opinion();
    fs::remove_file(world.installed_binary()).unwrap();
    send().assert_blocked(REINSTALL);
    assert!(!world.home.join("ran").exists());
}

#[test]
fn a_binary_inside_the_project_is_refused() {
    let world = World::with_shim();
    write_program(&world.project.join("target/shellsieve"), &counting_wrapper());
    fs::remove_dir_all(world.home.join(".cargo/bin")).unwrap();
    symlink(world.project.join("target"), world.home.join(".cargo/bin")).unwrap();
    world.through_shim("ls").assert_blocked("inside the project");
    assert!(!world.home.join("probes").exists());
}

#[test]
fn a_binary_that_others_can_write_is_refused_until_it_is_repaired() {
    let world = World::with_shim();
    for mode in [0o775, 0o757, 0o644] {
        set_mode(&world.installed_binary(), mode);
        repair(&world, "chmod");
    }
}

#[test]
fn a_pin_is_enforced_until_it_is_renewed() {
    let world = World::with_shim();
    world.pin(&world.installed_binary());
    world.through_shim("ls").assert_no_opinion();
    write_program(&world.installed_binary(), &(counting_wrapper() + " # another build"));
    repair(&world, "not the pinned one");
    write(world.home.join(".config/shellsieve/pin"), "");
    repair(&world, "not the pinned one");
}

/// Expects a block, and that the command in it cures it.
#[track_caller]
fn repair(world: &World, problem: &str) {
    let said = world.through_shim("ls");
    said.assert_blocked(problem);
    run(world.command("/bin/sh").args(["-c", said.err.rsplit("terminal: ").next().unwrap()]), "").assert_no_opinion();
    world.through_shim("ls").assert_no_opinion();
}

#[test]
fn a_binary_that_fails_the_probe_is_refused() {
    let world = World::with_shim();
    world.set_in_shim("probe_seconds", "1");
    for body in ["", "echo shellsieve-2 cache", "echo shellsieve-1 cache; exit 1", "exec sleep 600"] {
        write_program(&world.installed_binary(), body);
        world.through_shim("ls").assert_blocked("does not speak");
    }
}

#[test]
fn only_a_clean_answer_passes() {
    let world = World::with_shim();
    let bodies = [
        "",
        "exit 1",
        "exit 2",
        "kill -KILL $$",
        "echo '{}'",
        "echo shellsieve-1 pass; exit 101",
        "echo shellsieve-1 pass; echo more",
        "echo 'shellsieve-1 reply {\"cut'",
        "echo 'shellsieve-1 block '",
    ];
    for body in bodies {
        write_program(&world.installed_binary(), &impostor(body));
        world.through_shim("ls").assert_blocked(REINSTALL);
    }
}

#[test]
fn it_blocks_without_a_home_or_an_agent() {
    let world = World::with_shim();
    run(world.shim("claude").env_remove("HOME"), "").assert_blocked("HOME");
    run(&mut world.shim(""), "").assert_blocked("shellsieve init");
}
