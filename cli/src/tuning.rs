//! Finds the narrowest policy lines under which a logged call would pass, by trying them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::Value;
use shellsieve_scanner::{Decision, Layer, Policy, Session, Step, Verdict};

use crate::arguments::Options;
use crate::hook::Action;
use crate::hook::tools::Deed;
use crate::log::Entry;
use crate::project::Project;
use crate::state;

const MOST_TRIED: usize = 200;
/// The effects that a list of paths can lift, and the key of each list.
const LISTS: [(&str, &[&str]); 3] = [
    ("disposable", &["delete", "lose"]),
    ("not_secret", &["show", "commit", "hand", "send"]),
    ("unprotect", &["write", "delete", "metadata", "hand"]),
];

#[derive(strum::Display)]
pub enum Advice {
    #[strum(to_string = "{0}")]
    Lines(String),
    #[strum(to_string = "No policy can allow it.")]
    Fixed,
    #[strum(to_string = "It passes now: the policy or the disk has changed.")]
    Passes,
    #[strum(to_string = "It cannot be tried again: {0}")]
    Unknown(String),
}

/// A key of the policy, and one item of its list.
type Line = (&'static str, String);

struct Trial {
    project: Project,
    policy: Policy,
    deed: Deed,
}

pub fn advise(entry: &Entry) -> Advice {
    Trial::of(entry).map_or_else(|error| Advice::Unknown(format!("{error:#}")), |trial| trial.advice())
}

impl Trial {
    fn of(entry: &Entry) -> Result<Self> {
        let (action, subject) = entry.action.zip(entry.subject.as_ref()).context("the log has no call for it")?;
        let project = Project::find(&Options { cwd: entry.cwd.as_ref().map(PathBuf::from), ..Options::default() })?;
        Ok(Self { policy: project.policy(&Options::default())?, project, deed: Deed::new(action, subject) })
    }

    fn verdict_with(&self, lines: &[Line]) -> Option<Verdict> {
        let policy = self.policy.clone().with_file("", &yaml(lines), Layer::User).ok()?;
        let scanner = self.project.scanner(&Options::default(), policy);
        Some(scanner.scan_call(&Session::default(), self.deed.as_call(), &self.project.cwd).0)
    }

    fn advice(&self) -> Advice {
        let Some(first) = self.verdict_with(&[]).filter(|own| own.verdict != Decision::Allow) else {
            return Advice::Passes;
        };
        let (mut kept, mut left) = (Vec::new(), first.findings.len());
        let whole_rules = first.findings.iter().map(|own| ("rules", format!("{{id: {}, action: allow}}", own.rule_id)));
        for line in self.narrow_lines().into_iter().take(MOST_TRIED).chain(whole_rules) {
            kept.push(line);
            match self.verdict_with(&kept).map(|verdict| verdict.findings.len()) {
                Some(0) => return Advice::Lines(yaml(&kept)),
                Some(fewer) if fewer < left => left = fewer,
                _ => _ = kept.pop(),
            }
        }
        Advice::Fixed
    }

    /// Rules for exactly its commands, and then entries for exactly its paths.
    fn narrow_lines(&self) -> Vec<Line> {
        let scanner = self.project.scanner(&Options::default(), self.policy.clone());
        let steps = if self.deed.action == Action::Run {
            scanner.explain(&self.deed.subject, &self.project.cwd).steps
        } else {
            Vec::new()
        };
        let mut lines: Vec<Line> =
            steps.iter().filter(|step| step.exact && !step.arguments.is_empty()).map(allowing).collect();
        let own_path = self.deed.action.is_on_a_path().then(|| self.project.cwd.join(&self.deed.subject));
        for (key, kinds) in LISTS {
            let effects = steps.iter().flat_map(|step| &step.effects).filter(|effect| kinds.contains(&effect.kind));
            let paths = effects.map(|effect| Path::new(&effect.subject)).chain(own_path.as_deref());
            lines.extend(paths.map(|path| (key, Value::from(pattern_for(path)).to_string())));
        }
        lines.dedup();
        lines
    }
}

fn allowing(step: &Step) -> Line {
    let pattern = escaped(&step.arguments.join(" ")).replace(r"\[redacted]", "*");
    let id = format!("allow-{}", &state::digest(&pattern)[..8]);
    ("rules", format!("{{id: {id}, action: allow, match: {{type: command, pattern: {}}}}}", Value::from(pattern)))
}

/// From the top of the file system, so that it counts in no other project. A variable stays as it is.
fn pattern_for(path: &Path) -> String {
    let text = escaped(&path.to_string_lossy());
    if path.is_absolute() { format!("/{text}") } else { text }
}

fn escaped(text: &str) -> String {
    ['\\', '*', '?', '['].iter().fold(text.into(), |text: String, sign| text.replace(*sign, &format!("\\{sign}")))
}

fn yaml(lines: &[Line]) -> String {
    let mut lists = BTreeMap::<&str, String>::new();
    lines.iter().for_each(|(key, item)| lists.entry(key).or_default().extend(["  - ", item, "\n"]));
    lists.iter().map(|(key, items)| format!("{key}:\n{items}")).collect()
}
