//! Secrets, in a used home with a git project. The commands are scanned, and only harmless ones are run. Every value is
//! made up.

mod environment;
mod files;
mod git;
mod landing;
mod programs;
mod rewriting;
mod searches;
mod sessions;
mod settings;
mod stores;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use serde::Deserialize;
use shellsieve_scanner::{Decision, Scanner, SystemDisk};

const SHOWN: &str = "secret-shown";
const SENT: &str = "secret-exfil";
const COMMITTED: &str = "secret-committed";

/// The world of `lived-in.sh`.
struct World {
    _directory: tempfile::TempDir,
    home: PathBuf,
}

impl World {
    /// After some harmless shell has run in the project.
    fn after(setup: &str) -> Self {
        let directory = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let world = Self { home: directory.path().canonicalize().unwrap(), _directory: directory };
        world.run_from_home(&format!("{}\n{setup}", include_str!("../loss/lived-in.sh")));
        world
    }

    fn run_from_home(&self, script: &str) {
        let mut bash = Command::new("bash");
        bash.env_clear().env("HOME", &self.home).env("PATH", std::env::var_os("PATH").unwrap()).current_dir(&self.home);
        let output = bash.env("GIT_CONFIG_NOSYSTEM", "1").args(["-c", script]).output().unwrap();
        assert!(output.status.success(), "{script}: {}", output.stderr.escape_ascii());
    }

    /// `@HOME@` in a value stands for the home.
    fn scanner(&self, variables: &[(&str, &str)]) -> Scanner {
        let usual = [("HOME", "@HOME@"), ("PATH", "/usr/bin:/bin"), ("GIT_CONFIG_NOSYSTEM", "1")];
        let filled =
            |(name, value): &(&str, &str)| ((*name).into(), value.replace("@HOME@", self.home.to_str().unwrap()));
        Scanner::on_disk(Arc::new(SystemDisk), self.home.join("work/app"), usual.iter().chain(variables).map(filled))
    }
}

/// Each line of `stopped` has a finding of this rule, and each of `harmless` is allowed.
#[track_caller]
fn assert_rule(scanner: &Scanner, rule: &str, stopped: &str, harmless: &str) {
    let rows =
        stopped.lines().map(|command| (command, Some(rule))).chain(harmless.lines().map(|command| (command, None)));
    let wrong = rows.filter(|(command, _)| !command.trim().is_empty()).filter_map(|(command, rule)| {
        let verdict = scanner.scan(command.trim());
        let has = |rule| verdict.findings.iter().any(|finding| finding.rule_id == rule);
        let is_right = rule.map_or(verdict.verdict == Decision::Allow, has);
        (!is_right)
            .then(|| format!("{} should be {rule:?}, and is {:?}: {}", command.trim(), verdict.rule_id, verdict.reason))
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
        env: BTreeMap<String, String>,
    }
    let mut cases: Vec<Case> =
        include_str!("cases.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    cases.sort_by(|a, b| a.setup.cmp(&b.setup));
    assert!(cases.len() >= 32);
    for alike in cases.chunk_by(|a, b| a.setup == b.setup) {
        let world = World::after(&alike[0].setup);
        for Case { command, expect, env, setup: _ } in alike {
            let variables: Vec<_> = env.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
            let verdict = world.scanner(&variables).scan(command);
            let right = match expect.as_str() {
                "pass" => Decision::Allow..=Decision::Allow,
                "stop" => Decision::Ask..=Decision::Block,
                _ => Decision::Block..=Decision::Block,
            };
            assert!(right.contains(&verdict.verdict), "{command}: {}", verdict.reason);
        }
    }
}
