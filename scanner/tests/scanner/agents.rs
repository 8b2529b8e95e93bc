//! Commands that would start an agent without its guard, or change what guards it.

use shellsieve_scanner::Decision::{Allow, Ask, Block};
use shellsieve_scanner::{Call, FileUse, Session};

use crate::{Scratch, assert_decisions};

#[test]
fn an_agent_may_be_started_only_with_its_hooks() {
    let scratch = Scratch::new();
    scratch.write("off.json", r#"{"disableAllHooks": true}"#);
    scratch.write("on.json", r#"{"disableAllHooks": false}"#);
    let rows = [
        (Ask, "claude --settings off.json"),
        (Allow, "claude --settings on.json"),
        (Ask, r#"claude --settings '{"disableAllHooks": true}'"#),
        (Allow, r#"claude --settings '{"model": "a"}'"#),
        (Ask, "claude --settings \"$(./pick)\""),
        (Ask, "claude --setting-sources local"),
        (Allow, "claude --setting-sources user,project"),
        (Ask, "CLAUDE_CONFIG_DIR=/tmp/a claude"),
        (Allow, "CODEX_HOME=/tmp/a claude"),
        (Ask, "codex -c features.hooks=false"),
        (Allow, "codex -c features.hooks=true"),
        (Ask, "codex -c 'features={hooks=false}'"),
        (Allow, "codex -c 'features={search=false}'"),
        (Allow, "codex -c model=hooks"),
        (Ask, "codex --disable hooks"),
        (Allow, "codex --disable search"),
    ];
    assert_decisions(&scratch.scanner(), &rows);
}

#[test]
fn a_change_of_mode_counts_only_where_it_changes_something() {
    let scratch = Scratch::new();
    let set = |path, mode| {
        std::fs::set_permissions(scratch.path(path), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
    };
    [(".husky", 0o755), (".husky/pre-commit", 0o755), (".claude/settings.json", 0o640)]
        .into_iter()
        .for_each(|(path, mode)| set(path, mode));
    let rows = [
        (Allow, "chmod +x .husky/pre-commit"),
        (Allow, "chmod 755 .husky/pre-commit"),
        (Allow, "chmod u=rwx,go=rx .husky/pre-commit"),
        (Allow, "chmod -R a+rX .husky"),
        (Allow, "chmod o-rwx,g-w,u+w,a+X .claude/settings.json"),
        (Block, "chmod -x .husky/pre-commit"),
        (Block, "chmod 775 .husky/pre-commit"),
        (Block, "chmod g+w .husky/pre-commit"),
        (Block, "chmod u=rx .husky/pre-commit"),
        (Block, "chmod -R o+w .husky"),
        (Block, "chmod o+r .claude/settings.json"),
        (Block, "chmod g-r .claude/settings.json"),
        (Block, "chmod u+x .claude/settings.json"),
    ];
    assert_decisions(&scratch.scanner(), &rows);
}

#[test]
fn a_skill_asks_only_if_loading_it_would_run_something() {
    let (scratch, skill) = (Scratch::new(), ".claude/skills/a/SKILL.md");
    scratch.write("runs.md", "Today is !`date`.\n");
    let written = |text| {
        scratch.scanner().scan_call(&Session::default(), Call::FileWith(FileUse::Write(skill), text), ".").0.verdict
    };
    assert_eq!([written("Say hello."), written("Today is !`date`.")], [Allow, Ask]);
    let rows = [
        (Ask, "mkdir -p .claude/commands; cp runs.md .claude/commands/a.md"),
        (Allow, "mkdir -p .claude/commands; cp notes.txt .claude/commands/a.md"),
    ];
    assert_decisions(&scratch.scanner(), &rows);
}

#[test]
fn a_search_tool_asks_only_if_it_would_print_a_secret() {
    let scratch = Scratch::new();
    let searched = |arguments| scratch.scanner().scan_file_use(FileUse::Search(arguments), ".").verdict;
    assert_eq!(
        [searched("-e TOKEN .env"), searched("-l -e TOKEN .env"), searched("-e TOKEN src")],
        [Ask, Allow, Allow]
    );
}
