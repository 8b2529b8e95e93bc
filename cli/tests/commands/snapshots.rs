use crate::Scratch;

fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({ snapshot_path => "../../../snapshots", prepend_module_to_snapshot => false,
        omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

#[test]
fn each_kind_of_verdict() {
    let scratch = Scratch::new();
    scratch.write(
        "../home/.config/shellsieve/policy.yaml",
        "sandbox: {opaque: true}\nrules: [{id: status, action: allow, match: {type: command, pattern: git status}}]",
    );
    let rows = [
        ("allow_by_default", "ls"),
        ("allow_by_rule", "git status"),
        ("sandbox", "make"),
        ("ask_by_rule", "git reset --hard"),
        ("ask_uncertain", "rm \"$(uptime)\""),
        ("block", "sed -i s/a/b/ .claude/settings.json"),
        ("parse_failure", "echo 'a"),
    ];
    for (name, command) in rows.into_iter().filter(|(name, _)| *name != "sandbox" || crate::has_sandbox()) {
        let verdict: serde_json::Value =
            serde_json::from_str(&scratch.run(&["check", "--format", "json", command]).stdout).unwrap();
        assert_snapshot(&format!("verdict_{name}"), &serde_json::to_string_pretty(&verdict).unwrap());
    }
}

#[test]
fn text_output() {
    let scratch = Scratch::new();
    assert_snapshot(
        "diagnostic",
        &scratch.run(&["check", "cd src &&\n  sudo sh -c 'echo {} > ../.claude/settings.json'"]).stdout,
    );
    assert_snapshot("explanation", &scratch.run(&["explain", "f=.env; timeout 5 cp $f src/b && cat src/b"]).stdout);
}
