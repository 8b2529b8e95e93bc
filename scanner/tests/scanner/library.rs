//! What the library offers a guard besides a scan.

use shellsieve_scanner::Decision::{Allow, Ask, Block, Sandbox};
use shellsieve_scanner::{Layer, Policy, Protection, Refusal, Verdict};

use crate::{Scratch, assert_decisions, layered};

#[test]
fn the_audit_mode_keeps_the_fixed_rules_and_is_the_users_alone() {
    let rows = [(Allow, "cat .env"), (Allow, "rm .husky/pre-commit"), (Block, "rm ~/.config/shellsieve/policy.yaml")];
    assert_decisions(&Scratch::new().scanner().only_fixed_rules(), &rows);
    assert!(layered(&[(Layer::User, "mode: audit")]).is_auditing() && !Policy::default().is_auditing());
    assert!(Policy::default().with_file("p.yaml", "mode: audit", Layer::Project).is_err());
}

#[test]
fn a_locked_file_stays_and_so_does_a_link_to_it() {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink("notes.txt", scratch.path("link")).unwrap();
    let rows = [(Block, "rm link"), (Block, "echo > notes.txt"), (Allow, "echo > data.csv")];
    assert_decisions(&scratch.scanner().locking(scratch.path("link")), &rows);
}

#[test]
fn a_path_is_protected_or_above_one_that_is_or_free() {
    let scanner = Scratch::new().scanner();
    let protections = [".husky/new", ".github", "src"].map(|path| scanner.protection(path));
    assert_eq!(protections, [Protection::Protected, Protection::Above, Protection::None]);
}

#[test]
fn a_policys_meaning_leaves_out_its_comments_and_order() {
    let meaning = |text| Policy::meaning_of(text).unwrap();
    assert_eq!(meaning("protected: [a]\nsecrets: [b]"), meaning("\u{feff}# why\nsecrets:\n  - b\nprotected: ['a']\n"));
    assert_ne!(meaning("protected: [a]"), meaning("protected: [b]"));
    assert_eq!(Policy::meaning_of("protected: ["), None);
}

#[test]
fn without_a_sandbox_its_verdict_asks_and_the_others_stay() {
    let scratch = Scratch::new();
    let scanner = scratch.under(&[(Layer::User, "sandbox: {opaque: true}")]);
    assert_eq!(scanner.scan("./build").verdict, Sandbox);
    let verdicts = ["./build", "ls", "rm -r .husky"].map(|command| scanner.scan(command).without_sandbox().verdict);
    assert_eq!(verdicts, [Ask, Allow, Block]);
}

#[test]
fn a_refusal_blocks_under_its_own_rule() {
    let rows =
        [(Refusal::BadInput, "bad-input"), (Refusal::BrokenPolicy, "broken-policy"), (Refusal::Halted, "halted")];
    for (refusal, rule) in rows {
        let verdict = Verdict::refusal(refusal, "why");
        assert_eq!((verdict.verdict, verdict.rule_id.as_deref()), (Block, Some(rule)));
    }
    assert_eq!(Scratch::new().scanner().scan("ls\0").rule_id.as_deref(), Some("bad-input"));
}

#[test]
fn a_policy_lists_its_paths_and_not_its_variables() {
    let policy = crate::layered(&[(Layer::User, "protected: [kept]\nsecrets: [hidden, $NAME]")]);
    let [protected, secrets] = shellsieve_scanner::catalogue::listed_paths(&policy);
    let has = |list: &[String], pattern: &str| list.iter().any(|own| own == pattern);
    assert!(has(&protected, "kept") && has(&secrets, "hidden"), "{protected:?} {secrets:?}");
    assert!(!has(&protected, "hidden") && !has(&secrets, "$NAME"), "{protected:?} {secrets:?}");
}

#[test]
fn a_new_scanner_looks_at_the_real_disk() {
    let scratch = Scratch::new();
    let scanner = shellsieve_scanner::Scanner::new(scratch.path(""));
    assert_decisions(&scanner, &[(Block, "rm to.claude/settings.json"), (Allow, "rm tobuild/settings.json")]);
}
