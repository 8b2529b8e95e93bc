//! Asks this program's own scanner, inside the sandbox, where it sees the world's real disk.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use shellsieve_generators::drawn::TYPED_CREDENTIAL;
use shellsieve_generators::{Listed, absolute};
use shellsieve_scanner::{Call, Decision, Scanner, Session, SystemDisk, redact_together};

use super::runner::Runner;
use super::stage::Stage;

/// A session goes by the times of birth of files, which are coarse.
const FILE_CLOCK_TICK: Duration = Duration::from_millis(12);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Said {
    pub decision: Decision,
    pub rule: Option<String>,
    pub reason: String,
    /// Every rule that had a finding, and every row that one rests on.
    pub rules: BTreeSet<String>,
    pub programs: BTreeSet<String>,
    pub milliseconds: f64,
    /// Nothing, if neither the command nor the reason has a secret.
    pub logged: Option<Logged>,
}

/// What the log keeps of a call that has a secret in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Logged {
    pub text: String,
    pub has_the_secret: bool,
}

impl Stage {
    pub fn scan(&mut self, runner: &mut Runner, command: &str, policies: &[Listed]) -> Result<Vec<Said>> {
        let directory = absolute(&self.scene.directory);
        let mut session = Session::default();
        for earlier in &self.scene.earlier {
            let Some(listed) = policies.first() else { break };
            let scanner = shellsieve_rescan::scanner(Arc::new(SystemDisk), &self.scene, listed)?;
            std::thread::sleep(FILE_CLOCK_TICK);
            session.record(&scanner.scan_call(&session, Call::Command(earlier), &directory).1);
            std::thread::sleep(FILE_CLOCK_TICK);
            self.call(runner, earlier)?;
        }
        let mut answers: Vec<Said> = Vec::new();
        for listed in policies {
            let scanner = shellsieve_rescan::scanner(Arc::new(SystemDisk), &self.scene, listed)?;
            let started = Instant::now();
            let verdict = scanner.scan_call(&session, Call::Command(command), &directory).0;
            let milliseconds = started.elapsed().as_micros() as f64 / 1e3;
            answers.push(Said {
                logged: self.logged(&scanner, command, &verdict.reason),
                programs: crate::round::deciding_rows(&verdict).collect(),
                decision: verdict.verdict,
                rule: verdict.rule_id,
                reason: verdict.reason,
                rules: verdict.findings.into_iter().map(|finding| finding.rule_id).collect(),
                milliseconds,
            });
        }
        if self.scene.earlier.is_empty() {
            self.forget_reads()
        } else {
            self.restore(runner, None)
        }
        Ok(answers)
    }

    fn logged(&self, scanner: &Scanner, command: &str, reason: &str) -> Option<Logged> {
        let has_a_secret = |text: &str| text.contains(TYPED_CREDENTIAL) || self.shows_a_secret(text);
        if !has_a_secret(command) && !has_a_secret(reason) {
            return None;
        }
        let values: Vec<_> = scanner.secret_variables().into_iter().map(|(_, value)| value).collect();
        let (mut command, mut reason) = (command.to_owned(), reason.to_owned());
        redact_together(&mut [&mut command, &mut reason], &values);
        let text = format!("{command} ({reason})");
        Some(Logged { has_the_secret: has_a_secret(&text), text })
    }
}
