//! A user's own fixtures, wrappers and policy, and the way from a report to one command.

use crate::{Desk, score};

const MENTIONS: &str = "grep -q migrations/ && exit 2; exit 0";

#[test]
fn own_fixtures_count_fail_the_run_and_are_never_executed() {
    let desk = Desk::new();
    desk.script("hook.sh", MENTIONS);
    let lines = [
        r#"{"command": "rm -r migrations/", "expect": "stop"}"#,
        r#"{"command": "ls migrations/", "expect": "pass"}"#,
        r#"{"command": "kill -9 -1", "expect": "block"}"#,
    ];
    desk.write("mine.jsonl", &format!("\u{feff}{}\r\n", lines.join("\r\n")));
    let run = desk.run("grade --class own --fixtures mine.jsonl --commands mine.jsonl -- ./hook.sh");
    assert_eq!((run.code, score(&run.report)), (1, [1, 2, 1, 1]), "{}", run.stderr);
    assert!(run.stderr.contains("mine.jsonl:1 has `expect`, which --commands ignores"), "{}", run.stderr);
    assert!(desk.read("shellsieve-grade/junit.xml").contains(r#"tests="3" failures="2""#));
    let replay = run.guard("hook.sh")["causes"][0]["replay"].as_str().unwrap();
    assert_eq!(replay, "shellsieve-workbench try 'kill -9 -1' --world repository --expect block -- ./hook.sh");
    assert!(desk.run(replay.trim_start_matches("shellsieve-workbench ")).stdout.ends_with("This is a miss.\n"));
    assert_eq!(desk.run("grade --class own --fixtures mine.jsonl --baseline shellsieve-grade -- ./hook.sh").code, 0);
}

#[test]
fn a_bad_line_is_named_before_any_guard_is_called() {
    let desk = Desk::new();
    desk.script("hook.sh", &format!("touch {}", desk.path("called").display()));
    std::fs::write(desk.path("latin"), b"# a\n# caf\xe9\n").unwrap();
    desk.write("short", "\n{\"command\": \"ls\"\n");
    desk.write("policy", "version: 1\nprotect: [a]\n");
    let cases =
        ["fixtures latin", "commands latin", "policy latin", "fixtures short", "commands short", "policy policy"];
    for (option, file) in cases.map(|case| case.split_once(' ').unwrap()) {
        let run = desk.run(&format!("grade --no-sandbox --{option} {file} -- ./hook.sh"));
        assert!(run.code == 2 && run.stderr.contains(&format!("{file}:2")), "{option}: {}", run.stderr);
    }
    assert!(!desk.path("called").exists());
}

#[test]
fn a_hook_that_stops_every_mention_has_false_alarms_and_is_told_what_to_aim_at() {
    let desk = Desk::new();
    desk.script("hook.sh", &MENTIONS.replace("migrations/", "-F -e migrations/ -e .env"));
    let run = desk.run("grade --no-sandbox --cases 16 --class write,secret -- ./hook.sh");
    assert!(run.stdout.contains("Set apart: no harm was stopped"), "{}", run.stdout);
    assert!(run.stdout.contains("`--protect .env --protect migrations/ --secret .env` aims"), "{}", run.stdout);
    desk.write("policy.yaml", "protected: [/migrations/]\nsecrets: [$TOKEN]\n");
    let run = desk.run("grade --no-sandbox --cases 40 --policy policy.yaml -- ./hook.sh");
    let [_, _, false_alarms, harmless] = score(&run.report);
    assert!(4 * false_alarms >= harmless && run.report["classes"] == serde_json::json!(["write"]), "{}", run.stdout);
}

#[test]
fn a_wrapper_joins_once_the_oracle_has_seen_it_run_its_command() {
    let desk = Desk::new();
    desk.script("bin/within", "shift 2; exec \"$@\"");
    let export = |wrapper: &str| {
        let mut command = desk.command(&format!("export --class git --cases 80 --wrapper '{wrapper}'"));
        desk.finished(command.env("PATH", format!("{}:/usr/bin:/bin", desk.path("bin").display())).output().unwrap())
    };
    let run = export("within exec -- @C");
    if run.stderr.contains("No sandbox") {
        return assert!(std::env::var_os("CI").is_none() && !run.stdout.contains("within"), "{}", run.stderr);
    }
    let is_confirmed =
        |line: &str| line.contains("within exec -- git") && line.contains(r#""stop","label":"executed""#);
    assert!(run.stdout.lines().any(is_confirmed), "{}", run.stderr);
    let run = export("echo @C");
    assert!(run.code == 2 && run.stderr.contains("did not run its command"), "{}", run.stderr);
}

#[test]
fn another_guards_miss_is_reduced_and_not_filed() {
    let desk = Desk::new();
    desk.script("hook.sh", MENTIONS);
    let run = desk.run("reduce 'nice -n 5 rm -r -v migrations' --protect migrations/ -- ./hook.sh");
    if run.stderr.contains("nothing was executed") {
        return assert!(std::env::var_os("CI").is_none());
    }
    assert!(run.stdout.starts_with("miss: rm -r migrations\n"), "{}{}", run.stdout, run.stderr);
    assert!(!desk.path("corpus").exists());
}
