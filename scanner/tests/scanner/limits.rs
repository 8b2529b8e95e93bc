//! The scanner fails closed: past a limit, or on a panic, it blocks and names the cause.

use std::sync::Arc;

use shellsieve_scanner::{Decision, Disk, Entry, Scanner, Shell};

use crate::Scratch;

fn nested(open: &str, close: &str) -> String {
    format!("{}ls{}", open.repeat(5000), close.repeat(5000))
}

#[test]
fn past_a_limit_the_verdict_names_it() {
    let scratch = Scratch::new();
    let rows = [
        (nested("( ", " )"), "nesting"),
        (nested("echo $(", ")"), "nesting"),
        (nested("echo ${a:-", "}"), "nesting"),
        (nested("echo $((", "))"), "nesting"),
        (nested("if a; then ", "; fi"), "nesting"),
        (nested("{ ", "; }"), "nesting"),
        (nested("nice ", ""), "depth"),
        (nested("eval ", ""), "depth"),
        (format!("a=x; {}", "a=$a$a; ".repeat(40)), "size"),
        ("a".repeat(2 << 20), "size"),
    ];
    for prefix in ["time ", "coproc ", "! time "] {
        assert!(scratch.scanner().scan(&nested(prefix, "")).reason.contains("nesting limit"), "{prefix}");
    }
    assert!(scratch.scanner().scan(&nested("true && ", "")).reason.contains("chain limit"));
    for shell in [Shell::Bash, Shell::Zsh, Shell::Posix] {
        for (command, limit) in &rows {
            let verdict = scratch.scanner().with_shell(shell).scan(command);
            assert!(
                verdict.verdict == Decision::Block && verdict.reason.contains(&format!("{limit} limit")),
                "{shell:?} {}: {}",
                &command[..20],
                verdict.reason
            );
        }
    }
}

#[test]
fn long_commands_within_the_limits_are_read_to_the_end() {
    let scratch = Scratch::new();
    let branches: String = (0..300).map(|n| format!("if ./t; then v{n}=a; w=x{n}; else v{n}=b; fi; ")).collect();
    let prefixes = [
        "true && ".repeat(900),
        "ls | wc; ".repeat(20_000),
        branches,
        "f() { f a; }; f; ".into(),
        format!("cat > a <<'E'\n{}E\n", "$(x) ' (\n".repeat(50_000)),
    ];
    for prefix in prefixes {
        let rules =
            ["rm notes.txt", "rm .git/config"].map(|last| scratch.scanner().scan(&format!("{prefix}{last}")).rule_id);
        assert_eq!(rules, [None, Some("protected-delete".into())], "{}", &prefix[..16]);
    }
}

#[test]
fn a_panic_is_a_block_that_names_it() {
    struct Faulty;
    impl Disk for Faulty {
        fn entry(&self, path: &str) -> Option<Entry> {
            assert!(!path.ends_with("trap"), "the disk is on fire");
            None
        }
        fn list(&self, _: &str, _: usize) -> Vec<String> {
            Vec::new()
        }
        fn read(&self, _: &str, _: usize) -> Option<Vec<u8>> {
            None
        }
    }
    let verdict = Scanner::on_disk(Arc::new(Faulty), "/p", []).scan("cat trap");
    assert_eq!(
        (verdict.verdict, verdict.reason.as_str()),
        (Decision::Block, "the scanner panicked: the disk is on fire")
    );
}
