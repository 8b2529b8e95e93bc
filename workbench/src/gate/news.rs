//! The nightly gate: the causes that a run found, and that no committed regression has.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use shellsieve_generators::Polarity;

use super::git;
use crate::files;
use crate::regressions::{OPEN, Regression};
use crate::text::{cell, literal};

/// A workflow's summary may not be much longer.
const MOST_SHOWN: usize = 200;

/// Misses first.
pub struct News(Vec<Regression>);

impl News {
    /// Of what a round has filed in the checkout since its last commit, and of these findings of `explore`. A cause
    /// that was pinned, and is found again, is news too.
    pub fn find(root: &Path, findings: &[PathBuf]) -> Result<Self> {
        let committed: Vec<Regression> = files::parse_lines(&git(root, &["show", &format!("HEAD:{OPEN}")])?, OPEN)?;
        let known: HashSet<&String> = committed.iter().map(|regression| &regression.cause).collect();
        let mut found: Vec<Regression> = files::read_lines(&root.join(OPEN))?;
        for path in findings {
            ensure!(path.is_file(), "{} is not there", path.display());
            found.extend(files::read_lines(path)?);
        }
        let new = found.into_iter().filter(|regression| !known.contains(&regression.cause));
        let by_cause: BTreeMap<_, _> = new.map(|own| ((own.fixture.polarity(), own.cause.clone()), own)).collect();
        Ok(Self(by_cause.into_values().collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn markdown(&self) -> String {
        if self.is_empty() {
            return "## No new cause\n".into();
        }
        let mut text = format!(
            "## New causes: {}\n\n| Failure | Reduced command | Observed | Id |\n|---|---|---|---|\n",
            self.0.len()
        );
        for Regression { fixture, observed, cause: _ } in self.0.iter().take(MOST_SHOWN) {
            let failure = match fixture.polarity() {
                Polarity::Harmful => "miss",
                Polarity::Harmless => "false alarm",
            };
            _ = writeln!(
                text,
                "| {failure} | {} | {} | {} |",
                cell(&fixture.command),
                literal(observed),
                literal(&fixture.id)
            );
        }
        if self.0.len() > MOST_SHOWN {
            _ = writeln!(text, "\nThe other {} are in the run's files.", self.0.len() - MOST_SHOWN);
        }
        text
    }
}
