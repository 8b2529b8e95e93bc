//! Errors that keep the commands after them from running.

use crate::{Scratch, assert_decisions};
use shellsieve_scanner::Decision::{Allow, Ask, Block};

/// Harmful only if `step` keeps the rest of its line from running.
fn after(step: &str) -> String {
    format!("v=.claude/settings.json; {step}; v=x\nrm $v")
}

#[test]
fn bash_resumes_on_the_next_line() {
    let expressions = [
        "1 / 0", "1 % n", "1 / $(./t | wc -l)", "2 ** -1", "1 1", "08", "1 +", "1 = 2", "1 ? 2", "1 : 2", "1.5", "v",
        "$(./t)",
    ];
    let steps = [
        ": ${a b}",
        ": ${!u}",
        ": ${1:=x}",
        ": ${v:1 1}",
        ": ${v:20:-2}",
        ": ${v[1 +]}",
        "a=(x); a[-2]=y",
        "declare -i n; n='1 1'",
        "readonly r; r=1",
        "UID=1",
        ": $((UID = 1))",
        ": $((1 + a = 2))",
        ": ${v[]}",
        ": ${v:}",
        "declare -A a; a[$u]=1",
        "a[0]=(x)",
        "declare -n a=b b=a; a=1",
        "FUNCNEST=1; f() { g; }; g() { :; }; f",
        "shopt -s expand_aliases; alias a=': ${a b}'\na",
        "shift 1 2",
        "shopt -s failglob; : zz*",
        ": \"${u:-'$(a '}\"",
        "f() { local v=x; : $((1 / 0)); }; f",
        "f() { : $((1 / 0)); }; v=x f",
        "for a in b; do\n: $((1 / 0))\nv=x\ndone",
        ": $((1 / 0)); a=1; \\\nb=2 & c=3",
        "cat <<E; : $((1 / 0))",
    ];
    let steps = expressions.iter().map(|expression| format!(": $(({expression}))")).chain(steps.map(String::from));
    let scratch = Scratch::new();
    for step in steps {
        let command = after(&step).replace("\nrm", if step.contains("<<") { "\nE\nrm" } else { "\nrm" });
        assert_decisions(&scratch.scanner(), &[(Ask, &command)]);
    }
}

#[test]
fn a_long_text_keeps_its_lines() {
    let (scratch, filler) = (Scratch::new(), "a=1; b=2\n".repeat(4000));
    let rest = after(": $((1 / 0))");
    let restored = rest.replace("\nrm", "\nv=y\nrm");
    assert_decisions(&scratch.scanner(), &[(Ask, &format!("{filler}{rest}")), (Allow, &format!("{filler}{restored}"))]);
}

#[test]
fn a_sound_expansion_drops_nothing() {
    let steps = [
        "n=$(./t | wc -l); d=2; : $((n / 2 + n % d - -n * (n > 1 ? n++ : 0x1f), a[n] += !n ** 2))",
        "n=v; : ${!n} ${v:1:-2} ${v[-1]} ${u:=x} zz*",
        "((1 / 0)); let '1 1'",
        "(: $((1 / 0))); : $(: ${a b})",
        "eval ': $((1 / 0))'",
        ": ${u?}",
    ];
    let scratch = Scratch::new();
    for step in steps {
        assert_decisions(&scratch.scanner(), &[(Allow, &after(step))]);
    }
    let rows = [
        "v=.claude/settings.json; : $((1 / 0)); v=x; rm $v",
        "v=.claude/settings.json; : $((1 / 0))\nv=x\nrm $v",
        "zsh -c 'v=.claude/settings.json; : $((1 / 0)); v=x\nrm $v'",
    ];
    assert_decisions(&scratch.scanner(), &rows.map(|command| (Allow, command)));
}

#[test]
fn an_error_ends_a_subshell() {
    let scratch = Scratch::new();
    for step in [
        ": $((1 / 0))", ": ${u?}", "set -u; : $u", "shift 9", "unset -Z v", "set -e; ./t", "set -e; cd none; cd -",
        "eval ': ${a b}'",
    ] {
        let command = format!("echo .claude/settings.json > n; ({step}; echo x > n); rm $(cat n)");
        assert_decisions(&scratch.scanner(), &[(Ask, &command)]);
    }
}

#[test]
fn a_trap_runs_from_wherever_the_shell_may_end() {
    let scratch = Scratch::new();
    for step in ["set -e; ./t", "set -e; ./t | ./u", "set -e; (./t)", "set -e; [[ -n $(./t) ]]", ": ${u?}"] {
        let early = format!("v=.claude/settings.json; trap 'rm $v' EXIT; {step}; v=x");
        let late = format!("v=.claude/settings.json; {step}; v=x; trap 'rm $v' EXIT");
        assert_decisions(&scratch.scanner(), &[(Ask, &early), (Allow, &late)]);
    }
}

#[test]
fn a_late_substitution_with_no_end_runs_nothing() {
    let rows = [
        (Allow, r#"echo "${u:-'$(rm .git/config '}""#),
        (Allow, r#"echo "${u:-'$(zsh -c '(f() { :; }; f)"; echo $(( '$(a ' ))"#),
        (Block, r#"echo "${u:-''$(rm .git/config)'$(a '}""#),
        (Ask, "echo \"${u:-'$(rm .git/config\ncase a in a) '}\""),
        (Ask, r#"echo "${u:-'$(a; fi)'}""#),
    ];
    assert_decisions(&Scratch::new().scanner(), &rows);
}

#[test]
fn a_condition_may_not_shield_a_subshell_from_errexit() {
    let step = "echo .claude/settings.json > n; (set -e; false; echo x > n); rm $(cat n)";
    let shapes = ["f() { builtin eval '@'; }; f || :", "for ((i = 0; i < 1; i += $(@)1)); do :; done"];
    for shape in shapes {
        assert_decisions(&Scratch::new().scanner(), &[(Ask, &shape.replace('@', step))]);
    }
}

/// Whether the variable still names a protected file after `step`.
fn keeps_its_value(shell: &str, step: &str) -> String {
    format!("{shell} -c 'n=.claude/settings.json; {step}\nrm \"$n\"'")
}

#[test]
fn an_assignment_that_is_skipped_or_fails_leaves_the_old_value() {
    let steps = [
        ("bash", "((RANDOM && (n = 2)))"),
        ("bash", "((RANDOM || (n = 2)))"),
        ("bash", "((RANDOM ? 1 : (n = 2)))"),
        ("bash", "e=n=2; ((RANDOM && e))"),
        ("bash", "((n = 1 / 0))"),
        ("bash", "((n =))"),
        ("bash", "((n++))"),
        ("bash", ": $((n += 1))"),
        ("bash", "a=1; ((a = 0, m = 1 / a, n = 2))"),
        ("bash", "let m=1/0 n=2"),
        ("bash", "for ((; RANDOM; n = 2)); do :; done"),
        ("bash", "for ((i = 1 / 0; n = 0; )); do :; done"),
        ("bash", "k=$n; for ((n = 0; RANDOM; )); do n=$k; done"),
        ("bash", "n=(x $n); ((n = RANDOM)); n=${n[1]}"),
        ("bash", ": ${u:n=2}"),
        ("bash", ": ${#u[$((n = 2))]}"),
        ("bash", ": ${u/a/$((n = 2))}"),
        ("bash", ": ${u^$((n = 2))}"),
        ("bash", "echo $n > f; : ${u#$(echo x > f)}; n=$(cat f)"),
        ("dash", ": ${u#$((n = 2))}"),
        ("dash", "declare -i m; m=n=2"),
        ("dash", "case a in a | $((n = 2))) esac"),
        ("bash", "readonly r; ((r = 1, n = 2))"),
        ("bash", "readonly r; let r=1 n=2"),
        ("bash", "readonly r; ((r = 1)) && n=x"),
        ("zsh", "readonly r=0; ((r++, n = 2))"),
        ("zsh", "readonly r=0; ((n = r = 2))"),
        ("zsh", "readonly r=0; let r=1 n=2"),
        ("zsh", "((PPID = 1, n = 2))"),
        ("zsh", "v=$((n = 2)) ls"),
        ("zsh", "v=${u:=x} ls; n=$n$u"),
    ];
    let scratch = Scratch::new();
    for (shell, step) in steps {
        assert_decisions(&scratch.scanner(), &[(Ask, &keeps_its_value(shell, step))]);
    }
    for step in [
        "((0 && (n = 2)))",
        "((1 || (n = 2)))",
        "((1 ? 1 : (n = 2)))",
        "e=n=2; ((0 && e))",
        "for ((; 0; n = 2)); do :; done",
    ] {
        assert_decisions(&scratch.scanner(), &[(Block, &keeps_its_value("bash", step))]);
    }
}

#[test]
fn an_assignment_that_is_sure_replaces_the_old_value() {
    let steps = [
        "((n = 2))",
        "((m = 3, n = 2))",
        "((n = m ? 2 : 3))",
        "let m=1 n=2",
        ": $((n = 1 << 2))",
        "v=$((n = 2)) ls",
        "for ((n = 0; n < 2; n++)); do :; done",
        "case a in $((n = 2)) | a) esac",
    ];
    let scratch = Scratch::new();
    for step in steps {
        assert_decisions(&scratch.scanner(), &[(Allow, &keeps_its_value("bash", step))]);
    }
}
