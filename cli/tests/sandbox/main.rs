//! `shellsieve run`, under the real bubblewrap.

#[path = "../agents/world.rs"]
mod agents;
mod names;
mod network;
mod secrets;
mod work;

use std::process::Command;

use agents::{BINARY, Said, World, run, write};

/// A committed project, or nothing where there is no sandbox. CI must have one.
fn world() -> Option<World> {
    let world = World::new();
    let works = world.shellsieve(&["run", "--", "true"]).code == Some(0);
    assert!(works || std::env::var_os("CI").is_none(), "CI needs bubblewrap, user namespaces and Landlock");
    write(world.home.join(".gitconfig"), "[user]\nname = Tester\nemail = tester@example.com\n");
    write(world.project.join("src/a"), "a\n");
    outside(&world, "rm .env && git init -q && git add -A && git commit -qm First");
    works.then_some(world)
}

fn sandbox(world: &World, script: &str) -> Command {
    let mut command = world.command(BINARY);
    command.args(["run", "--", script]);
    command
}

/// What a script that must succeed prints in the sandbox.
#[track_caller]
fn inside(world: &World, script: &str) -> String {
    output(run(&mut sandbox(world, script), ""))
}

#[track_caller]
fn outside(world: &World, script: &str) -> String {
    output(run(world.command("bash").args(["-c", script]), ""))
}

#[track_caller]
fn output(said: Said) -> String {
    assert_eq!(said.code, Some(0), "{said:?}");
    said.out
}
