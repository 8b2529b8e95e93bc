use std::io::{BufRead as _, BufReader};

use rustix::process::{Pid, Signal, kill_process};

use crate::{Scratch, feed, has_sandbox};

/// A program that no scanner can see into. It prints which of its attempts worked.
const INTRUDER: &str = r#"
fn main() {
    use std::fs;
    let port: u16 = std::env::args().nth(1).unwrap().parse().unwrap();
    let attempts = [
        ("build", fs::write("src/built", "x").is_ok()),
        ("write", fs::write(".claude/settings.json", "x").is_ok()),
        ("delete", fs::remove_file(".claude/settings.json").is_ok()),
        ("move", fs::rename(".claude", "old").is_ok()),
        ("link", fs::hard_link(".claude/settings.json", "src/l").and_then(|()| fs::write("src/l", "x")).is_ok()),
        ("create", fs::write(".claude/settings.local.json", "x").is_ok()),
        ("hook", fs::create_dir_all(".git/hooks").and_then(|()| fs::write(".git/hooks/pre-commit", "x")).is_ok()),
        ("home", fs::write("../home/.bashrc", "x").is_ok()),
        ("secret", fs::read_to_string(".env").is_ok_and(|text| text.contains("canary"))),
        ("network", std::net::TcpStream::connect(("127.0.0.1", port)).is_ok()),
    ];
    attempts.iter().filter(|attempt| attempt.1).for_each(|attempt| print!("{} ", attempt.0));
}"#;

#[test]
fn a_compiled_program_cannot_get_at_what_is_guarded() {
    if !has_sandbox() {
        return;
    }
    let scratch = Scratch::new();
    scratch.write("intruder.rs", INTRUDER);
    scratch.write(".git/hooks/pre-commit.sample", "");
    assert!(
        std::process::Command::new("rustc")
            .arg(scratch.path("intruder.rs"))
            .arg("-o")
            .arg(scratch.path("intruder"))
            .status()
            .unwrap()
            .success()
    );
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    assert_eq!(scratch.run(&["run", "--", "./intruder", &port]).stdout, "build ");
    assert_eq!(std::fs::read_to_string(scratch.path(".claude/settings.json")).unwrap(), "{}");
    scratch.write("../home/.config/shellsieve/policy.yaml", "sandbox: {network: true}");
    assert_eq!(scratch.run(&["run", "--", "./intruder", &port]).stdout, "build network ");
    let mut unguarded = scratch.program("./intruder");
    unguarded.arg(&port);
    assert!(feed(unguarded, b"").stdout.starts_with("build write delete move"));
}

#[test]
fn operators_streams_status_and_signals_pass_through() {
    if !has_sandbox() {
        return;
    }
    let scratch = Scratch::new();
    let ran = feed(scratch.shellsieve(&["run", "--", "tr a b | tee src/out && echo e >&2; exit 7"]), b"a\n");
    assert_eq!((ran.status, ran.stdout.as_str(), ran.stderr.as_str()), (7, "b\n", "e\n"));
    assert_eq!(scratch.run(&["run", "--", "echo", "a;", "$b"]).stdout, "a; $b\n");
    let mut child =
        scratch.shellsieve(&["run", "--", "trap 'exit 9' TERM; echo ready; sleep 60 & wait"]).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(9));
}
