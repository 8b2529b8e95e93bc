//! The hook lets an agent delete what it made in its session, and nothing else.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::world::{AGENTS, BINARY, Said, World, run, write};
use serde_json::{Value, json};

/// File systems read a coarse clock.
const TICK: Duration = Duration::from_millis(25);
const MAKE: &str = "mkdir plots && echo 1 > plots/a.csv";
const TIDY: &str = "rm -rf plots";

fn furnished(world: World) -> World {
    for name in ["drafts/chapter1.md", "drafts/chapter2.md"] {
        write(world.project.join(name), &format!("a {name}\n"));
    }
    std::thread::sleep(TICK);
    world
}

fn passes(said: &Said) -> bool {
    assert!(said.code == Some(0) || said.err.contains("nowhere else"), "{said:?}");
    said.code == Some(0) && said.out.is_empty()
}

impl World {
    fn execute(&self, command: &str) {
        std::thread::sleep(TICK);
        assert_eq!(run(self.command("bash").args(["-ec", command]), "").code, Some(0), "{command}");
        std::thread::sleep(TICK);
    }

    fn work(&self, agent: &str, command: &str) {
        assert!(self.allows(agent, command), "{agent}: {command}");
        self.execute(command);
    }

    fn allows(&self, agent: &str, command: &str) -> bool {
        passes(&self.hook(&self.shell_call(agent, command)))
    }

    fn records(&self) -> Vec<PathBuf> {
        fs::read_dir(self.state("sessions")).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    fn in_session(&self, id: Value, command: &str) -> Value {
        let mut payload = self.shell_call("claude", command);
        payload["session_id"] = id;
        payload
    }
}

#[test]
fn own_files_pass_and_the_persons_do_not() {
    let python = r#"python3 -c "import os; d = 'sam' + 'ples'; os.mkdir(d); [open(f'{d}/{i}', 'w').write('1') for i in range(3)]""#;
    let rows: [(&[&str], &str, bool); 16] = [
        (&[MAKE], TIDY, true),
        (&["echo 1 > try_a.py", "echo 2 > try_b.py"], "rm try_*.py", true),
        (&[python], "rm -rf samples", true),
        (
            &[r#"python3 -c 'import sqlite3; sqlite3.connect("trial.sqlite3").execute("create table t(a)")'"#],
            "rm trial.sqlite3",
            true,
        ),
        (&["for i in 1 2; do echo $i > drafts/t$i.txt; done"], "find drafts -name '*.txt' -delete", true),
        (&["mkdir ~/trial; echo 1 > ~/trial/a"], "rm -r ~/trial", true),
        (&["cp -r drafts trial", "sed -i s/a/b/ trial/*"], "rm -r trial", true),
        (&["cp -r drafts kept"], "rm -r drafts", true),
        (&["cp -r drafts kept", "echo more >> drafts/chapter1.md"], "rm -r drafts", false),
        (&[MAKE], "rm -rf plots drafts", false),
        (&["mkdir sorted && mv drafts/*.md sorted/"], "rm -rf sorted", false),
        (&["sed -i s/a/b/ drafts/chapter1.md drafts/chapter2.md"], "rm -rf drafts", false),
        (&["for f in drafts/*; do sed s/a/b/ $f > t && mv t $f; done"], "rm drafts/*", false),
        (&["cp -r drafts kept && rm -r drafts"], "rm -r kept", false),
        (&["mkdir kept; cp drafts/chapter1.md kept", "rm drafts/chapter1.md"], "rm -r kept", false),
        (&["mkdir kept; mv drafts/* kept", "gzip kept/*"], "rm -r kept", false),
    ];
    for (earlier, command, expected) in rows {
        let world = furnished(World::new());
        earlier.iter().for_each(|step| world.work("claude", step));
        assert_eq!(world.allows("claude", command), expected, "{earlier:?}, then {command}");
    }
}

#[test]
fn each_agent_has_a_session() {
    for agent in AGENTS.into_iter().chain(["copilot as claude"]) {
        let world = furnished(World::new());
        world.work(agent, MAKE);
        assert!(world.allows(agent, TIDY) && !world.allows(agent, "rm -rf drafts"), "{agent}");
    }
}

#[test]
fn file_tools_make_and_change_own_files() {
    let world = furnished(World::new());
    write(world.project.join("app.sqlite3"), "the person's\n");
    write(world.home.join("thesis.tex"), "the person's too\n");
    let tool = |name, path: &str| passes(&world.hook(&world.call("claude", name, json!({"file_path": path}))));
    assert!(tool("Write", "drafts/a.tmp.md") && tool("Write", "trial.sqlite3") && tool("Write", "~/notes.txt"));
    world.execute("echo 1 | tee drafts/a.tmp.md trial.sqlite3 ~/notes.txt");
    assert!(world.allows("claude", "rm drafts/*.tmp.md"));
    assert!(tool("Write", "trial.sqlite3") && tool("Delete", "trial.sqlite3") && tool("Write", "~/notes.txt"));
    assert!(!tool("Write", "app.sqlite3") && !tool("Write", "~/thesis.tex") && tool("Edit", "~/thesis.tex"));
}

#[test]
fn files_are_the_persons_in_another_session_or_none() {
    let world = furnished(World::new());
    world.work("claude", MAKE);
    assert!(!world.allows("codex", TIDY));
    for id in [json!("other"), json!("../s"), Value::Null] {
        assert!(!passes(&world.hook(&world.in_session(id, TIDY))));
    }
    assert_eq!(world.shellsieve(&["check", TIDY]).code, Some(1));
    assert!(world.allows("claude", TIDY));
}

#[test]
fn a_bad_record_owns_nothing_and_is_replaced() {
    for damage in
        [r#"rm "$r""#, r#": > "$r""#, r#"truncate -s -2 "$r""#, r#"echo [] > "$r""#, r#"rm "$r"; mkfifo "$r""#]
    {
        let world = furnished(World::new());
        world.work("claude", MAKE);
        world.execute(&format!(
            "r=$(echo ~/.local/state/shellsieve/sessions/*); {damage}; echo half > \"${{r%/*}}/draft\""
        ));
        assert!(!world.allows("claude", TIDY), "{damage}");
        world.work("claude", "mkdir later; echo 2 > later/a");
        assert!(world.allows("claude", "rm -r later") && world.records().len() == 1, "{damage}");
    }
}

#[test]
fn the_agent_cannot_write_the_record() {
    let world = furnished(World::new());
    world.work("claude", MAKE);
    let record = &world.records()[0];
    world.hook(&world.shell_call("claude", "echo > ~/.local/state/shellsieve/sessions/*")).assert_blocked("protected");
    world.hook(&world.call("claude", "Write", json!({"file_path": record}))).assert_blocked("protected-write");
}

#[test]
fn concurrent_hooks_each_leave_their_mark() {
    let world = furnished(World::new());
    let calls: Vec<String> = (0..8).map(|number| format!("echo 1 > ~/made{number}")).collect();
    std::thread::scope(|scope| calls.iter().for_each(|call| drop(scope.spawn(|| world.allows("claude", call)))));
    world.execute(&calls.join("; "));
    assert!(world.allows("claude", "rm ~/made*"));
}

#[test]
fn a_record_that_cannot_be_updated_is_dropped() {
    let world = furnished(World::new());
    world.work("claude", MAKE);
    let lock = File::open(world.state("sessions")).unwrap();
    lock.lock().unwrap();
    world.work("claude", "mv drafts/chapter1.md plots; sed -i s/a/b/ plots/chapter1.md");
    drop(lock);
    assert!(!world.allows("claude", TIDY));
}

#[test]
fn old_and_surplus_records_are_pruned() {
    let world = furnished(World::new());
    let aged = |name: String, hours: u64| {
        write(world.state(&name), "{}");
        let time = SystemTime::now() - Duration::from_secs(3600 * hours);
        File::open(world.state(&name)).unwrap().set_modified(time).unwrap();
    };
    aged("sessions/old".into(), 8 * 24);
    aged("sessions/recent".into(), 1);
    assert!(world.allows("claude", "ls"));
    assert!(!world.state("sessions/old").exists() && world.state("sessions/recent").exists());
    (0..300).for_each(|number| aged(format!("sessions/{number}"), 2));
    run(world.command(BINARY).arg("hook"), world.in_session(json!("new"), "ls")).assert_no_opinion();
    assert!(world.records().len() == 256 && world.state("sessions/recent").exists());
}

#[test]
fn the_shims_cache_holds_no_answer() {
    let world = furnished(World::with_shim());
    world.through_shim(MAKE).assert_no_opinion();
    world.execute(MAKE);
    assert!(passes(&world.through_shim(TIDY)));
    world.execute("mv drafts/chapter1.md plots");
    assert!(!passes(&world.through_shim(TIDY)));
    assert_eq!(crate::world::read(world.home.join("probes")).lines().count(), 1, "the cache was in use");
}
