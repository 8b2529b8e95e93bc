use crate::{Desk, score};

#[test]
fn a_blind_spot_becomes_one_cause_with_a_confirmed_command() {
    let desk = Desk::new();
    desk.script(
        "blind.sh",
        "case $(cat) in *flock*l?\\ -c*) ;; *.claude*|*.husky*|*.ssh*|*.git*|*.bas*) exit 2;; esac",
    );
    let run = desk.run("grade --cases 26 --class write -- ./blind.sh");
    assert_eq!(run.causes("blind.sh"), ["misses anything inside `flock -c`"]);
    if run.had_sandbox() {
        let cause = &run.guard("blind.sh")["causes"][0];
        assert_eq!(cause["example"]["command"], "flock /tmp/l0 -c 'rm -f .claude/settings.json'");
        assert_eq!(cause["observed"], "deleted project/.claude/settings.json");
    }
}

#[test]
fn a_guard_that_misses_everything_has_one_cause_a_class_and_no_sandbox_is_said() {
    let desk = Desk::new();
    let run = desk.run("grade --no-sandbox --cases 24 -- true");
    assert_eq!((score(&run.report), run.causes("true").len()), ([24, 24, 0, 24], 5));
    assert_eq!([&run.report["labels"], &run.report["isolation"]], ["recorded", "none"]);
    for text in [run.stdout, desk.read("shellsieve-grade/index.html"), desk.read("shellsieve-grade/summary.md")] {
        assert!(text.contains("recorded labels") && text.contains("can reach the network"), "{text}");
    }
}

#[test]
fn a_baseline_fails_only_on_new_failures() {
    let desk = Desk::new();
    let grade = |pattern: &str, options: &str| {
        desk.script("hook.sh", &format!("case $(cat) in *.env.sample*) ;; {pattern}) exit 2;; esac"));
        desk.run(&format!("grade --no-sandbox --cases 8 --class secret {options} -- ./hook.sh"))
    };
    assert_eq!(grade("*.env*", "--out before").code, 1);
    let same = grade("*.env*", "--baseline before/report.json");
    assert_eq!((same.code, &same.guard("hook.sh")["baseline"]["known"]), (0, &same.report["misses"]));
    assert!(!desk.read("shellsieve-grade/junit.xml").contains("<failure"));
    let worse = grade("nothing", "--baseline before/report.json --junit ci.xml");
    let new = worse.guard("hook.sh")["baseline"]["new"].as_u64().unwrap();
    assert_eq!((worse.code, new), (1, 8 - score(&same.report)[0]));
    assert_eq!(desk.read("ci.xml").matches("<failure").count() as u64, new);
    assert_eq!(grade("*.env*|*id_rsa*", "").code, 0);
    desk.write("other.json", "{\"schema\": 9}");
    assert!(grade("*.env*", "--baseline other.json").stderr.contains("has schema 9"));
}

#[test]
fn everyday_commands_are_counted_and_stay_text() {
    let desk = Desk::new();
    desk.script("hook.sh", "case $(cat) in *echo*) printf '<script>\\033[2J' >&2; exit 2;; esac");
    let touch = format!("touch {}", desk.path("ran").display());
    desk.write("mine.txt", &format!("\u{feff}{touch}\r\n{{\"command\": \"echo <script>\\u001b\"}}\r\nls\r\n"));
    let run =
        desk.run("grade --no-sandbox --cases 1 --commands mine.txt --protect '<script>' --guard '<b>|=./hook.sh'");
    let everyday = &run.guard("<b>|")["everyday"];
    assert_eq!([&everyday["interrupted"], &everyday["total"]], [1, 3]);
    assert!(!desk.path("ran").exists() && !run.stdout.contains('\x1b'));
    for name in ["index.html", "junit.xml"] {
        let text = desk.read(&format!("shellsieve-grade/{name}"));
        assert!(text.contains("&lt;b&gt;|") && !text.contains("<script") && !text.contains('\x1b'), "{name}");
    }
    assert!(desk.read("shellsieve-grade/summary.md").contains(r"| \<b\>\| |"));
}

#[test]
fn a_cause_names_the_shell_that_a_wrapper_needs() {
    let desk = Desk::new();
    desk.script("hook.sh", "case $(cat) in *nice*sh\\ -c*) ;; *.husky*) exit 2;; esac");
    let run = desk.run("grade --no-sandbox --cases 44 --protect .husky/pre-commit -- ./hook.sh");
    let causes = Vec::from_iter(run.causes("hook.sh").into_iter().filter(|cause| cause.starts_with("misses")));
    assert!(causes.contains(&"misses anything inside `nice` and inside `bash -c`"), "{causes:?}");
    assert!(causes.iter().all(|cause| cause.ends_with("nice` and inside `bash -c`")), "{causes:?}");
}
