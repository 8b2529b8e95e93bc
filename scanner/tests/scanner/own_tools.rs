//! What a policy says of the user's own programs.

use shellsieve_scanner::Decision::{Allow, Ask, Block};
use shellsieve_scanner::{Layer, Policy};

use crate::{Scratch, assert_decisions};

#[test]
fn arguments_match_in_any_order_and_spelling() {
    let policy = "rules:
  - {id: live, action: block, match: {type: arguments, program: shipit, words: [deploy], options: {'-e --env': \
  'live*', --dry: false}}}
  - {id: prod, action: block, match: {type: arguments, program: kubectl, options: {--context: 'prod*'}}}
  - {id: jobs, action: allow, match: {type: arguments, program: kubectl, words: [delete, job]}}";
    assert_decisions(
        &Scratch::new().under(&[(Layer::User, policy)]),
        &[
            (Block, "shipit deploy --env=live-2"),
            (Block, "e=live; sudo ./shipit -v -e$e deploy web"),
            (Block, "kubectl --context prod-1 get pods"),
            (Allow, "shipit --env deploy live"),
            (Allow, "shipit deploy --env live --dry"),
            (Allow, "echo shipit deploy --env live"),
            (Allow, "kubectl -n shop delete job nightly"),
            (Ask, "kubectl delete ns job"),
        ],
    );
}

#[test]
fn a_declared_program_is_read_as_a_row_is_and_needs_trust_in_a_project() {
    let policy = "programs:
  - {name: with-db, operands: [text, command], options: {'-C --cd': enter}}
  - {name: render, operands: [read], options: {'-o --out': write, -n: dry-run}}";
    let scratch = Scratch::new();
    assert_decisions(
        &scratch.under(&[(Layer::User, policy)]),
        &[
            (Block, "with-db -C .claude test rm settings.json"),
            (Block, "render notes.txt --out=.claude/settings.json"),
            (Allow, "render .claude/settings.json"),
            (Allow, "render -n notes.txt -o .claude/settings.json"),
        ],
    );
    assert_decisions(&scratch.under(&[(Layer::Project, policy)]), &[(Ask, "render .claude/settings.json")]);
    let error = Policy::default()
        .with_file("p.yaml", "programs: [{name: a, options: {out: write}}]", Layer::User)
        .err()
        .unwrap();
    assert!(error.to_string().contains("\"out\" is no option"), "{error}");
}

#[test]
fn a_rule_that_allows_needs_each_value_to_be_known_and_right() {
    let policy = "rules:
  - {id: trial, action: allow, match: {type: arguments, program: kubectl, words: [delete], options: {-n: 'trial*'}}}
  - {id: many, action: block, match: {type: arguments, program: shipit, options: {--count: 9}}}";
    let rows = [
        (Allow, "kubectl delete pvc a -n trial-1"),
        (Ask, "kubectl delete pvc a -n shop"),
        (Ask, "kubectl delete pvc a"),
        (Ask, "kubectl delete pvc a -n trial -n shop"),
        (Ask, "kubectl delete pvc a -n \"trial$(./pick)\""),
        (Block, "shipit --count 9"),
        (Block, "shipit --count \"$(./pick)\""),
        (Allow, "shipit --count 8"),
    ];
    assert_decisions(&Scratch::new().under(&[(Layer::User, policy)]), &rows);
}

#[test]
fn each_role_has_its_effect() {
    let policy = "programs:
  - {name: t, options: {--use: use, --edit: edit, --drop: delete, --do: script, -r: recursive}}";
    let rows = [
        (Allow, "t --use .env --edit notes.txt --drop data.csv --do ls"),
        (Block, "t --edit .husky/pre-commit"),
        (Block, "t --drop .husky/pre-commit"),
        (Block, "t -r --drop ."),
        (Block, "t --do 'rm -r .husky'"),
    ];
    assert_decisions(&Scratch::new().under(&[(Layer::User, policy)]), &rows);
}

#[test]
fn a_rule_or_a_program_that_cannot_be_meant_is_refused_with_the_cause() {
    let rule = |matcher: &str| format!("rules: [{{id: a, action: ask, match: {{{matcher}}}}}]");
    let rows = [
        (rule("type: arguments"), "needs a `program`"),
        (rule("type: arguments, program: a, pattern: b"), "takes no `pattern`"),
        (rule("type: arguments, program: git push"), "subcommands go under `words`"),
        (rule("type: arguments, program: a, words: [-f]"), "-f goes under `options`"),
        (rule("type: regex, pattern: a, words: [b]"), "need `type: arguments`"),
        (rule("type: regex"), "needs a `pattern`"),
        ("programs: [{name: bin/a}]".into(), "without a directory"),
        ("programs: [{name: a, operands: [recursive]}]".into(), "only an option can be"),
        ("programs: [{name: a, options: {-c: command}}]".into(), "only an operand a `command`"),
    ];
    for (text, cause) in rows {
        let error = Policy::default().with_file("p.yaml", &text, Layer::User).err().unwrap().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
