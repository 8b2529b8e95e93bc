//! The pull-request gate: what must hold, and what changed since the base, in Markdown.

mod news;
mod touched;

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write as _;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
pub use news::News;
use shellsieve_generators::Fixture;
use shellsieve_scanner::{Decision, Verdict};

pub use touched::Touched;

use crate::corpus::{self, Corpus};
use crate::oracle::Oracle;
use crate::regressions::{OPEN, PINNED, Regression};
use crate::round::replay_command;
use crate::text::code;
use crate::{files, judge};

const MOST_LISTED: usize = 10;

pub struct Gate {
    /// In Markdown. The gate passes if there are none.
    pub failures: Vec<String>,
    /// What was done, and what could not be.
    pub notes: Vec<String>,
    changes: String,
}

pub fn git(root: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new("git").arg("-C").arg(root).args(arguments).output()?;
    ensure!(output.status.success(), "git {}: {}", arguments.join(" "), String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn commit_of(root: &Path, revision: &str) -> Result<String> {
    Ok(git(root, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])?.trim().into())
}

impl Gate {
    /// Without an oracle, the regressions that have a drawn world are not judged.
    pub fn check(root: &Path, base: &str, oracle: Option<&Oracle>) -> Result<Self> {
        let commit = commit_of(root, base)?;
        let at_base = |path: &str| git(root, &["show", &format!("{commit}:{path}")]).unwrap_or_default();
        let mut corpus = Corpus::generate(root)?;
        let broken = oracle.map(|oracle| corpus.judge_drawn_worlds(oracle)).transpose()?.unwrap_or_default();
        let replays = broken.iter().map(|regression| code(&replay_command(&regression.fixture)));
        let mut failures: Vec<String> = replays.map(|replay| format!("A pinned case is broken: {replay}")).collect();
        let scanned = corpus.scan();
        for (fixture, verdict) in &scanned {
            let failure =
                judge::failure(fixture, verdict.verdict).filter(|failure| corpus::is_fatal(fixture, *failure));
            failures.extend(
                failure.map(|failure| format!("A {failure}: {} gets {}", code(&fixture.command), verdict.verdict)),
            );
        }
        failures.extend(
            corpus
                .stale(root, &scanned)?
                .iter()
                .map(|(path, _)| format!("{} is stale: run `{}`", code(path), corpus::REPAIR)),
        );
        for (path, may_be_open) in [(OPEN, true), (PINNED, false)] {
            let now =
                || corpus.regressions.pinned.iter().chain(corpus.regressions.open.iter().filter(move |_| may_be_open));
            for old in files::parse_lines::<Regression>(&at_base(path), path)? {
                if !now().any(|kept| kept.fixture == old.fixture) {
                    failures
                        .push(format!("A regression was deleted, changed or unpinned: {}", code(&old.fixture.command)));
                }
            }
        }
        let ids_at_base =
            git(root, &["grep", "-ohE", r#"^\{"id": ?"[^"]+""#, &commit, "--", "corpus", &format!(":!{OPEN}")])
                .unwrap_or_default();
        Ok(Self { failures, notes: Vec::new(), changes: changes(&scanned, &at_base(corpus::VERDICTS), &ids_at_base) })
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("## The gate {}\n\n", if self.failures.is_empty() { "passes" } else { "fails" });
        list(&mut text, &self.failures, 5 * MOST_LISTED);
        self.notes.iter().for_each(|note| _ = writeln!(text, "{note}\n"));
        text + &self.changes
    }
}

/// The fixtures of both commits that became allowed or stopped, by rule.
fn changes(scanned: &[(&Fixture, Verdict)], verdicts_at_base: &str, ids_at_base: &str) -> String {
    let old_rules: HashMap<&str, &str> = verdicts_at_base
        .lines()
        .filter_map(|line| Some((line.split('\t').next()?, line.rsplit('\t').next()?)))
        .collect();
    let existed: std::collections::HashSet<&str> =
        ids_at_base.lines().filter_map(|line| line.rsplit('"').nth(1)).collect();
    let mut by_rule = BTreeMap::<(&str, &str), Vec<String>>::new();
    for (fixture, verdict) in scanned.iter().filter(|(fixture, _)| existed.contains(fixture.id.as_str())) {
        let key = match (old_rules.get(fixture.id.as_str()), verdict.verdict == Decision::Allow) {
            (Some(rule), true) => ("allowed, and were stopped by", *rule),
            (None, false) => ("stopped by", verdict.rule_id.as_deref().unwrap_or_default()),
            _ => continue,
        };
        by_rule.entry(key).or_default().push(code(&fixture.command));
    }
    let mut text = if by_rule.is_empty() { "No command became allowed or stopped.\n".into() } else { String::new() };
    for ((change, rule), mut commands) in by_rule {
        commands.sort_by_key(String::len);
        _ = writeln!(text, "### {} became {change} {}\n", commands.len(), code(rule));
        list(&mut text, &commands, MOST_LISTED);
    }
    text
}

fn list(text: &mut String, items: &[String], most: usize) {
    items.iter().take(most).for_each(|item| _ = writeln!(text, "- {item}"));
    if items.len() > most {
        _ = writeln!(text, "- and {} more", items.len() - most);
    }
    text.push_str(if items.is_empty() { "" } else { "\n" });
}
