//! A home and a project whose paths are not UTF-8.
#![cfg(target_os = "linux")]

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt as _;

use crate::world::{FORBIDDEN, World};
use serde_json::json;

fn world() -> World {
    let mut world = World::new();
    for (path, name) in [(&mut world.project, b"caf\xe9"), (&mut world.home, b"hom\xe9")] {
        let renamed = path.with_file_name(OsStr::from_bytes(name));
        std::fs::rename(&*path, &renamed).unwrap();
        *path = renamed;
    }
    world
}

#[test]
fn check_finds_the_project_and_its_policy() {
    let world = world();
    world.policy("protected: [src/kept]\n");
    for (command, code) in [("rm .env.bak", 0), (FORBIDDEN, 2), (": > src/kept", 2), (": > ~/.bashrc", 2)] {
        let said = world.shellsieve(&["check", command]);
        assert_eq!(said.code, Some(code), "{command}: {said:?}");
        assert_eq!(world.shellsieve(&["explain", "--format", "json", command]).code, Some(code), "{command}");
    }
}

#[test]
fn the_hook_finds_the_directory_that_a_payload_garbles() {
    let world = world();
    world.policy("protected: [src/kept]\n");
    let cwd = world.project.to_string_lossy();
    let code = |tool, input| world.hook(&json!({"cwd": cwd, "tool_name": tool, "tool_input": input})).code;
    assert_eq!(code("Bash", json!({"command": ": > src/kept"})), Some(2));
    assert_eq!(code("Bash", json!({"command": ": > src/other"})), Some(0));
    assert_eq!(code("Write", json!({"file_path": format!("{cwd}/src/kept")})), Some(2));
}

#[test]
fn init_doctor_and_uninstall_work() {
    let world = world();
    world.install_binary();
    for arguments in [&["init", "--agent", "claude"][..], &["init", "--agent", "pi", "--user"], &["doctor"]] {
        let said = world.shellsieve(arguments);
        assert_eq!(said.code, Some(0), "{arguments:?}: {said:?}");
    }
    assert_eq!(world.shellsieve(&["uninstall"]).code, Some(0));
    assert!(!world.project.join(".claude").exists());
}
