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
