//! The shim's session cache. A call is cold if it probes the binary, and warm if it does not.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt as _, chown, symlink};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, SystemTime};

use crate::with_shim::{SHIM, set_mode};
use crate::world::{FORBIDDEN, World, counting_wrapper, read, run, tree, write, write_program};

#[derive(Debug, PartialEq)]
enum Path {
    Cold,
    Warm,
}
use Path::{Cold, Warm};

#[track_caller]
fn path_of(world: &World, shim: &mut Command) -> Path {
    let probes = || world.home.join("probes").metadata().map_or(0, |metadata| metadata.len());
    let before = probes();
    run(shim, world.shell_call("claude", "ls")).assert_no_opinion();
    if probes() == before { Warm } else { Cold }
}

#[track_caller]
fn call(world: &World) -> Path {
    path_of(world, &mut world.shim("claude"))
}

#[track_caller]
fn assert_warms_up(world: &World) {
    assert_eq!([call(world), call(world)], [Cold, Warm]);
}

fn warm_world() -> World {
    let world = World::with_shim();
    assert_warms_up(&world);
    world
}

fn entry(world: &World) -> PathBuf {
    let [(entry, _)] = &tree(&world.cache())[..] else { panic!("expected one entry") };
    entry.clone()
}

fn replace_line(world: &World, index: usize, change: impl Fn(&str) -> String) {
    let mut lines: Vec<String> = read(entry(world)).lines().map(str::to_owned).collect();
    lines[index] = change(&lines[index]);
    write(entry(world), &(lines.join("\n") + "\n"));
}

/// Rewrites the binary in place, with its size and inode, and gives it this time.
fn rebuild(world: &World, version: char, modified: SystemTime) {
    write_program(&world.installed_binary(), &format!("{} # {version}", counting_wrapper()));
    File::open(world.installed_binary()).unwrap().set_modified(modified).unwrap();
}

#[test]
fn entries_are_private_and_a_warm_call_is_still_judged() {
    let world = warm_world();
    assert_eq!([world.cache(), entry(&world)].map(|path| path.metadata().unwrap().mode() & 0o7777), [0o700, 0o600]);
    world.through_shim(FORBIDDEN).assert_blocked("[protected-write]");
}

#[test]
fn another_session() {
    let world = World::with_shim();
    let paths =
        ["a/1", "a/1", "a/2", "b"].map(|id| path_of(&world, world.shim("claude").env("SHELLSIEVE_SESSION_ID", id)));
    assert_eq!(paths, [Cold, Warm, Cold, Cold]);
}

#[test]
fn a_reused_pid() {
    let world = warm_world();
    let token = format!("parent {} ", std::process::id());
    assert!(read(entry(&world)).lines().nth(2).unwrap().len() > token.len());
    replace_line(&world, 2, |_| format!("{token}1"));
    assert_warms_up(&world);
}

#[test]
fn a_swapped_symlink() {
    let world = World::with_shim();
    let (outside, inside) = (world.top.join("release/shellsieve"), world.project.join("shellsieve"));
    write_program(&outside, &counting_wrapper());
    // The same inode, so that only the real path tells them apart.
    fs::hard_link(&outside, &inside).unwrap();
    let point_at = |target| {
        fs::remove_file(world.installed_binary()).unwrap();
        symlink(target, world.installed_binary()).unwrap();
    };
    point_at(PathBuf::from("../../../release/shellsieve"));
    assert_warms_up(&world);
    point_at(inside);
    world.through_shim("ls").assert_blocked("inside the project");
}

#[test]
fn a_swapped_binary_of_the_same_size_with_its_mtime_restored() {
    let world = World::with_shim();
    rebuild(&world, 'a', SystemTime::UNIX_EPOCH);
    world.pin(&world.installed_binary());
    assert_warms_up(&world);
    rebuild(&world, 'b', SystemTime::UNIX_EPOCH);
    world.through_shim("ls").assert_blocked("not the pinned one");
}

#[test]
fn a_rebuild_of_the_same_size_in_the_same_second() {
    let world = World::with_shim();
    for (version, nanoseconds) in [('a', 111_111_111), ('b', 111_111_112)] {
        rebuild(&world, version, SystemTime::UNIX_EPOCH + Duration::new(1_000_000, nanoseconds));
        assert_warms_up(&world);
        // The ctime differs too, and would hide a key that had whole seconds.
        assert!(read(entry(&world)).contains(&format!(".{nanoseconds}")));
    }
}

#[test]
fn two_projects_sharing_tmpdir() {
    let mut world = World::with_shim();
    let shim = read(world.project.join(SHIM));
    // Names that give both the same entry.
    for name in ["a/project", "b/project"] {
        world.project = world.top.join(name);
        write(world.project.join(SHIM), &shim);
        assert_warms_up(&world);
    }
    world.project = world.home.join(".cargo");
    write(world.project.join(SHIM), &shim);
    world.through_shim("ls").assert_blocked("inside the project");
}

#[test]
fn a_moved_project() {
    let mut world = warm_world();
    let moved = world.top.join("moved");
    fs::rename(&world.project, &moved).unwrap();
    symlink(&moved, &world.project).unwrap();
    assert_warms_up(&world);
    world.project = moved;
    assert_eq!(call(&world), Warm);
}

#[test]
fn parallel_calls() {
    let world = World::with_shim();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| world.through_shim("ls").assert_no_opinion());
            scope.spawn(|| world.through_shim(FORBIDDEN).assert_blocked("[protected-write]"));
        }
    });
    assert!(entry(&world).is_file());
    assert_eq!(call(&world), Warm);
}

#[test]
fn a_planted_foreign_entry() {
    let world = warm_world();
    let (entry, planted) = (entry(&world), world.top.join("planted"));
    fs::rename(&entry, &planted).unwrap();
    symlink(&planted, &entry).unwrap();
    assert_warms_up(&world);
    // Only root can give a file away.
    let stranger = Some(entry.metadata().unwrap().uid() + 1);
    if chown(&entry, stranger, None).is_ok() {
        assert_warms_up(&world);
        chown(world.cache(), stranger, None).unwrap();
        assert_eq!([call(&world), call(&world)], [Cold, Cold]);
    }
}

#[test]
fn a_wider_mode() {
    let world = warm_world();
    set_mode(&entry(&world), 0o644);
    assert_warms_up(&world);
    set_mode(&world.cache(), 0o755);
    assert_eq!([call(&world), call(&world)], [Cold, Cold]);
}

#[test]
fn another_schema_version() {
    let world = warm_world();
    world.set_in_shim("cache_schema", "2");
    assert_warms_up(&world);
}

#[test]
fn an_expired_entry() {
    let world = warm_world();
    // An hour older, and then with a life of more than an hour.
    for shift in [-3600, 3600] {
        replace_line(&world, 0, |expires| (expires.parse::<i64>().unwrap() + shift).to_string());
        assert_warms_up(&world);
    }
}

#[test]
fn a_corrupt_entry() {
    let world = warm_world();
    replace_line(&world, 0, |_| "x[$(: > \"$HOME/ran\")]".into());
    assert_warms_up(&world);
    write(entry(&world), "");
    assert_warms_up(&world);
    assert!(!world.home.join("ran").exists());
}

#[test]
fn a_changed_pin() {
    let world = warm_world();
    world.pin(&world.installed_binary());
    assert_warms_up(&world);
    world.pin(&world.project.join(".env"));
    world.through_shim("ls").assert_blocked("not the pinned one");
}

#[test]
fn a_second_hook_name() {
    let world = warm_world();
    let paths = ["cursor", "cursor", "claude"].map(|agent| path_of(&world, &mut world.shim(agent)));
    assert_eq!(paths, [Cold, Warm, Warm]);
}

#[test]
fn no_proc_and_no_ps() {
    let world = World::with_shim();
    let tools = world.top.join("tools");
    fs::create_dir(&tools).unwrap();
    for name in ["stat", "date", "sleep", "mkdir", "mv", "find", "rm", "id"] {
        let mut places = ["/usr/bin", "/bin"].into_iter().map(|directory| PathBuf::from(directory).join(name));
        symlink(places.find(|path| path.exists()).unwrap(), tools.join(name)).unwrap();
    }
    world.set_in_shim("proc", "/nonexistent");
    world.set_in_shim("PATH", &format!("'{}'", tools.display()));
    assert_warms_up(&world);
    assert_eq!(read(entry(&world)).lines().nth(2), Some("user"));

    // With no way to tell the user either, there is no token.
    fs::remove_file(tools.join("id")).unwrap();
    assert_eq!([(); 2].map(|()| path_of(&world, world.shim("claude").env_remove("USER"))), [Cold, Cold]);
}

#[test]
fn an_unusable_tmpdir() {
    let world = World::with_shim();
    assert_eq!([(); 2].map(|()| path_of(&world, world.shim("claude").env("TMPDIR", "/dev/null"))), [Cold, Cold]);
}

#[test]
fn each_switch_turns_off_reads_and_writes() {
    type Switch = fn(&World, &mut Command);
    const OFF: &str = "shim_cache: {enabled: false}\n";
    let switches: [Switch; 3] = [
        |_, shim| _ = shim.env("SHELLSIEVE_SHIM_CACHE", "0"),
        |world, _| world.policy(OFF),
        |world, _| write(world.home.join(".config/shellsieve/policy.yaml"), OFF),
    ];
    for switch in switches {
        let world = warm_world();
        let mut shim = world.shim("claude");
        switch(&world, &mut shim);
        assert_eq!(path_of(&world, &mut shim), Cold);
        fs::remove_dir_all(world.cache()).unwrap();
        assert_eq!(path_of(&world, &mut shim), Cold);
        assert!(!world.cache().exists());
    }
}
