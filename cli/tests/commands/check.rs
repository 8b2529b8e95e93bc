use crate::{Scratch, feed};

#[test]
fn the_exit_status_follows_the_verdict() {
    let scratch = Scratch::new();
    let rows: [(&[&str], i32); 7] = [
        (&["check", "ls"], 0),
        (&["check", "cat .env"], 1),
        (&["check", "--cwd", "src", "rm ../.claude/settings.json"], 2),
        (&["check", "--shell", "sh", "[[ a > .git/config ]]"], 2),
        (&["check", "--root", "missing", "ls"], 2),
        (&["check", "--policy", "missing.yaml", "ls"], 2),
        (&["check", "--no-such-flag"], 2),
    ];
    for (arguments, status) in rows {
        assert_eq!(scratch.run(arguments).status, status, "{arguments:?}");
    }
    for (input, status) in [(&b"cat .env\n"[..], 1), (b"ls \xff", 2), (b"r\0m a", 2), (&[b'a'; 3 << 20], 2)] {
        assert_eq!(feed(scratch.shellsieve(&["check"]), input).status, status);
    }
}

#[test]
fn every_json_line_gets_a_verdict_in_order() {
    let input = b"\xef\xbb\xbf{\"command\": \"ls\", \"more\": 1}\r\n\n{\"cmd\": 1}\n{\"command\": \"rm \
                 settings.json\", \"cwd\": \".claude\"}\n\xff\n{\"command\": \"cat .env\"}";
    let ran = feed(Scratch::new().shellsieve(&["check", "--jsonl", "-"]), input);
    let verdicts: Vec<serde_json::Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let rules: Vec<_> = verdicts.iter().map(|verdict| verdict["rule_id"].as_str()).collect();
    assert_eq!(
        (ran.status, rules),
        (0, vec![None, Some("bad-input"), Some("protected-delete"), Some("bad-input"), Some("secret-shown")])
    );
    assert!(verdicts[1]["reason"].as_str().unwrap().starts_with("line 3: missing field `command`"));
}

#[test]
fn escape_sequences_in_a_command_stay_text() {
    let ran = Scratch::new().run(&["explain", "rm '.husky/\x1b[2J\u{202e}'"]);
    assert!(ran.stdout.contains(r"\u{1b}[2J\u{202e}") && !ran.stdout.contains(['\x1b', '\u{202e}']), "{}", ran.stdout);
}

#[test]
fn a_broken_policy_blocks_with_file_line_and_cause() {
    let scratch = Scratch::new();
    scratch.write(".shellsieve/policy.yaml", "# ours\nsecret: [a]\n");
    let ran = scratch.run(&["check", "ls"]);
    assert_eq!(ran.status, 2);
    assert!(ran.stdout.contains(".shellsieve/policy.yaml:2: ") && ran.stdout.contains("`secrets`"), "{}", ran.stdout);
}

#[test]
fn trust_needs_a_terminal_and_ends_when_the_file_changes() {
    let scratch = Scratch::new();
    scratch.write(".shellsieve/policy.yaml", "unprotect: [.husky/]\n");
    let status = || scratch.run(&["check", "rm .husky/a"]).status;
    let piped = feed(scratch.shellsieve(&["policy", "trust"]), b"y\n");
    assert!(piped.stdout.contains("unprotects .husky/") && piped.stderr.contains("terminal"));
    assert_eq!((piped.status, status()), (2, 2));
    assert!(scratch.run(&["policy", "show"]).stdout.starts_with("# Not in force"));
    if cfg!(target_os = "linux") {
        let mut at_a_terminal = scratch.program("script");
        at_a_terminal
            .args(["-qec", "\"$SHELLSIEVE\" policy trust", "/dev/null"])
            .env("SHELLSIEVE", env!("CARGO_BIN_EXE_shellsieve"));
        assert_eq!((feed(at_a_terminal, b"y\n").status, status()), (0, 0));
        scratch.write(".shellsieve/policy.yaml", "unprotect: [.husky/, .git/]\n");
        assert_eq!(status(), 2);
    }
}

#[test]
fn a_closed_pipe_ends_json_lines_quietly() {
    let scratch = Scratch::new();
    scratch.write("many.jsonl", &"{\"command\": \"ls\"}\n".repeat(20_000));
    let mut child = scratch.shellsieve(&["check", "--jsonl", "many.jsonl"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn huge_input_is_stopped_by_name_in_a_gibibyte() {
    let scratch = Scratch::new();
    let huge = "a".repeat(30 << 20);
    let rows = [
        ("", huge.clone(), "size limit"),
        ("--jsonl -", format!("{{\"command\": \"{huge}\"}}"), "size limit"),
        ("", format!("{{ {}}}", "a;".repeat(500_000)), "block limit"),
        ("--shell sh", "$(".repeat(500_000), "nesting limit"),
        ("", format!("python3 -c '{}'", "(".repeat(1_000_000)), "nesting limit"),
    ];
    for (options, input, limit) in rows {
        let mut limited = scratch.program("sh");
        limited.args([
            "-c",
            &format!("ulimit -v 1048576; exec \"$0\" check {options}"),
            env!("CARGO_BIN_EXE_shellsieve"),
        ]);
        let ran = feed(limited, input.as_bytes());
        assert!(ran.stdout.contains(limit) && ran.stdout.len() < 4096, "{limit}: {:.200} {}", ran.stdout, ran.stderr);
    }
}

#[test]
fn no_color_turns_colour_off_at_a_terminal() {
    let scratch = Scratch::new();
    for (no_color, coloured) in [("", true), ("1", false)] {
        let mut at_a_terminal = scratch.program("script");
        at_a_terminal.args(["-qc", "\"$SHELLSIEVE\" check 'cat .env'", "/dev/null"]);
        at_a_terminal.envs([
            ("SHELLSIEVE", env!("CARGO_BIN_EXE_shellsieve")),
            ("TERM", "xterm"),
            ("NO_COLOR", no_color),
        ]);
        let shown = feed(at_a_terminal, b"").stdout;
        assert_eq!((shown.contains("secret-shown"), shown.contains('\x1b')), (true, coloured), "{shown}");
    }
}

#[test]
fn the_manual_page_and_the_completions_cover_nested_commands() {
    let scratch = Scratch::new();
    let page = scratch.run(&["man"]).stdout;
    assert!(
        [".TH shellsieve 1", "shellsieve policy trust", r"\-\-jsonl"].iter().all(|text| page.contains(text)),
        "{page}"
    );
    scratch.write("completions", &scratch.run(&["completions", "bash"]).stdout);
    let mut bash = scratch.program("bash");
    bash.args([
        "-c",
        ". ./completions; COMP_WORDS=(shellsieve policy tr) COMP_CWORD=2; _shellsieve shellsieve tr \
                      policy; echo $COMPREPLY",
    ]);
    assert_eq!(feed(bash, b"").stdout, "trust\n");
}
