//! An earlier report, against which failures are new or known.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;

use crate::grade::asking::guard::Guard;
use crate::grade::report::{Comparison, Grade, Report, SCHEMA};

pub struct Baseline {
    ids: HashSet<String>,
    /// One for each guard of this run, in order.
    grades: Vec<Grade>,
}

impl Baseline {
    pub fn load(path: &Path, guards: &[Guard]) -> Result<Self> {
        let path = if path.is_dir() { &path.join(crate::grade::REPORT) } else { path };
        let name = format!("the baseline {}", path.display());
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
        let not_a_report = || format!("{name} is not the report.json of a grade");
        let stored: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).with_context(not_a_report)?;
        let schema = stored["schema"].as_u64().with_context(not_a_report)?;
        ensure!(schema == u64::from(SCHEMA), "{name} has schema {schema}, and this version reads {SCHEMA}");
        let Report { complete, ids, guards: mut earlier, .. } =
            serde_json::from_value(stored).with_context(not_a_report)?;
        ensure!(complete, "{name} is of an interrupted run");
        let is_alone = guards.len() == 1 && earlier.len() == 1;
        let grades = guards.iter().map(|guard| {
            let at = earlier.iter().position(|grade| is_alone || grade.name == guard.name);
            at.map(|at| earlier.remove(at)).with_context(|| format!("{name} has no guard called {}", guard.name))
        });
        Ok(Self { ids: ids.into_iter().collect(), grades: grades.collect::<Result<_>>()? })
    }

    /// A fixture is compared by its id, which depends only on its command. One that the baseline never saw, by its
    /// cause.
    pub fn compare(&self, report: &mut Report) {
        let present: HashSet<&String> = report.ids.iter().collect();
        for (grade, earlier) in report.guards.iter_mut().zip(&self.grades) {
            let mut failed_before: HashSet<&String> = earlier.failures.iter().map(|failed| &failed.id).collect();
            for failed in &mut grade.failures {
                let has_known_cause = earlier.causes.iter().any(|cause| Some(&cause.cause) == failed.cause.as_ref());
                failed.known = failed_before.remove(&failed.id) || (!self.ids.contains(&failed.id) && has_known_cause);
            }
            let known = grade.failures.iter().filter(|failed| failed.known).count();
            let fixed = failed_before.intersection(&present).count();
            grade.baseline = Some(Comparison { new: grade.failures.len() - known, known, fixed });
        }
        let unseen = present.iter().filter(|id| !self.ids.contains(**id)).count();
        report.notes.extend((unseen > 0).then(|| {
            format!(
                "The baseline lacks {unseen} of these commands, so a failure on one of them is new unless its \
                     cause is known. The same --cases, --seed, --class and targets give an exact comparison."
            )
        }));
    }
}
