//! How sharp the instrument was: what of the scanner it never reached, and which known faults it finds again.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};
use shellsieve_scanner::{Verdict, catalogue};

use crate::files;
use crate::text::percent;

pub const CALIBRATION: &str = "reports/calibration.json";

#[derive(Clone, Serialize, Deserialize)]
pub struct Reach {
    pub total: usize,
    pub not_reached: Vec<String>,
}

/// The scanner's lines of code, by file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    pub total: usize,
    pub not_reached: BTreeMap<String, BTreeSet<u32>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Calibration {
    pub commit: String,
    pub seed: u64,
    pub cases: u64,
    pub faults: Vec<PutBack>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PutBack {
    pub fault: String,
    /// The commit that fixed it, or the row that lost an option.
    pub origin: String,
    pub found_after: Option<u64>,
    pub found_by: Option<String>,
}

/// The name of the program row that a command word belongs to.
fn row_of(program: &str) -> Option<&'static str> {
    static ROWS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        catalogue::programs()
            .flat_map(|row| row.names.clone().into_iter().map(move |name| (name, row.names[0])))
            .collect()
    });
    let name = program.rsplit('/').next()?;
    ROWS.get(name).or_else(|| ROWS.get(name.split('.').next()?.trim_end_matches(|c: char| c.is_ascii_digit()))).copied()
}

/// The rows that a verdict's findings rest on: the program that does the harm, and those that it runs under.
pub fn deciding_rows(verdict: &Verdict) -> impl Iterator<Item = String> {
    let programs = verdict.findings.iter().flat_map(|finding| finding.chain.iter().chain(&finding.detected_form));
    programs.filter_map(|program| row_of(program)).map(str::to_owned)
}

impl Reach {
    pub fn new(all: Vec<&str>, reached: &BTreeSet<String>) -> Self {
        let not_reached = all.iter().filter(|name| !reached.contains(**name)).map(|name| name.to_string()).collect();
        Self { total: all.len(), not_reached }
    }

    pub fn of(rules: &BTreeSet<String>, programs: &BTreeSet<String>) -> BTreeMap<String, Self> {
        BTreeMap::from([
            ("program rows".into(), Self::new(catalogue::programs().map(|row| row.names[0]).collect(), programs)),
            ("rules".into(), Self::new(catalogue::rules().map(|rule| rule.id).collect(), rules)),
        ])
    }

    pub fn missed(&self) -> String {
        format!("{} of {}", self.not_reached.len(), self.total)
    }
}

impl Lines {
    /// What neither of two runs reached.
    pub fn merged(mut self, other: &Self) -> Self {
        for (file, lines) in &mut self.not_reached {
            lines.retain(|line| other.not_reached.get(file).is_some_and(|theirs| theirs.contains(line)));
        }
        self
    }

    /// Each file that has lines which were never reached, with their number.
    pub fn reach(&self) -> LinesReached {
        let counts = self.not_reached.iter().filter(|(_, lines)| !lines.is_empty());
        LinesReached {
            total: self.total,
            not_reached: counts.map(|(file, lines)| (file.clone(), lines.len())).collect(),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LinesReached {
    pub total: usize,
    pub not_reached: BTreeMap<String, usize>,
}

impl LinesReached {
    pub fn missed(&self) -> String {
        let count: usize = self.not_reached.values().sum();
        format!("{} ({count} of {})", percent(count as u64, self.total as u64), self.total)
    }
}

impl Calibration {
    pub fn last(root: &Path) -> Result<Option<Self>> {
        let text = files::read(&root.join(CALIBRATION))?;
        (!text.is_empty())
            .then(|| serde_json::from_str(&text).with_context(|| format!("cannot read {CALIBRATION}")))
            .transpose()
    }

    pub fn save(&self, root: &Path) -> Result<()> {
        files::write(&root.join(CALIBRATION), &(serde_json::to_string_pretty(self)? + "\n"))
    }

    pub fn found(&self) -> usize {
        self.faults.iter().filter(|fault| fault.found_after.is_some()).count()
    }

    pub fn summary(&self) -> String {
        format!(
            "{} of {} faults found again in {} cases, at {}",
            self.found(),
            self.faults.len(),
            self.cases,
            self.commit
        )
    }
}
