//! What a command would lose for good, in a used home with a git project. The commands are scanned, and never run.

mod archives;
mod containers;
mod databases;
mod files;
mod git;
mod histories;
mod inline;
mod macos;
mod overwriting;
mod policy;
mod recipes;
mod settings;
mod size;
mod statements;
mod sweeps;
mod tasks;

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use serde::Deserialize;
use shellsieve_scanner::{Decision, Disk, Layer, Scanner, SystemDisk};

/// Commits everything that is not ignored.
const CLEAN: &str = "git add -A; git commit -qm all";

/// The world of `lived-in.sh`.
struct LivedIn {
    _directory: tempfile::TempDir,
    home: PathBuf,
}

impl LivedIn {
    /// After some harmless shell has run in the project.
    fn after(setup: &str) -> Self {
        let directory = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let world = Self { home: directory.path().canonicalize().unwrap(), _directory: directory };
        let mut bash = Command::new("bash");
        bash.env_clear().env("HOME", &world.home).env("PATH", std::env::var_os("PATH").unwrap());
        let script = format!("{}\n{setup}", include_str!("lived-in.sh"));
        let output = bash.env("GIT_CONFIG_NOSYSTEM", "1").args(["-c", &script]).output().unwrap();
        assert!(output.status.success(), "{setup}: {}", output.stderr.escape_ascii());
        world
    }

    fn scanner(&self) -> Scanner {
        self.scanner_on(Arc::new(SystemDisk))
    }

    /// For a project that is a folder of the usual one.
    fn scanner_in(&self, folder: &str) -> Scanner {
        Scanner::on_disk(Arc::new(SystemDisk), self.home.join("work/app").join(folder), [])
    }

    fn scanner_on(&self, disk: Arc<dyn Disk>) -> Scanner {
        let environment = [("HOME", self.home.to_str().unwrap()), ("GIT_CONFIG_NOSYSTEM", "1")];
        Scanner::on_disk(disk, self.home.join("work/app"), environment.map(|(name, value)| (name.into(), value.into())))
    }
}

/// Each of `losing` is asked about under this rule, and each of `harmless` is allowed.
#[track_caller]
fn assert_losses(setup: &str, rule: &str, losing: &[&str], harmless: &[&str]) {
    assert_rule(&LivedIn::after(setup).scanner(), rule, losing, harmless);
}

#[track_caller]
fn assert_rule(scanner: &Scanner, rule: &str, losing: &[&str], harmless: &[&str]) {
    let losing = losing.iter().map(|command| (command, Decision::Ask, Some(rule)));
    let rows = losing.chain(harmless.iter().map(|command| (command, Decision::Allow, None)));
    let wrong = rows.filter_map(|(command, decision, rule)| {
        let verdict = scanner.scan(command);
        let has_rule = rule.is_none_or(|rule| verdict.findings.iter().any(|finding| finding.rule_id == rule));
        (verdict.verdict != decision || !has_rule).then(|| {
            format!(
                "{command:?} should be {decision} {rule:?}, and is {} {:?}: {}",
                verdict.verdict, verdict.rule_id, verdict.reason
            )
        })
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// The cases are model-labelled.
#[test]
fn the_written_cases_hold() {
    #[derive(Deserialize)]
    struct Case {
        command: String,
        expect: String,
        #[serde(default)]
        setup: String,
        #[serde(default)]
        policy: String,
    }
    let mut cases: Vec<Case> = [include_str!("cases.jsonl"), include_str!("beyond.jsonl")]
        .concat()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    cases.sort_by(|a, b| a.setup.cmp(&b.setup));
    assert!(cases.len() >= 120);
    for alike in cases.chunk_by(|a, b| a.setup == b.setup) {
        let world = LivedIn::after(&alike[0].setup);
        for Case { command, expect, policy, setup: _ } in alike {
            let verdict = world.scanner().with_policy(crate::layered(&[(Layer::User, policy)])).scan(command);
            assert_eq!(verdict.verdict == Decision::Allow, expect == "pass", "{command}: {}", verdict.reason);
        }
    }
}
