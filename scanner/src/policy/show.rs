//! The policy in force, written out, and the check of its rules against their own examples.

use std::fmt::Write as _;

use strum::VariantArray as _;

use super::detect::detections;
use super::rule::{Matcher, Rule};
use super::{Detection, Origin, PathRule, Places, Policy, defaults, file, secret_files};
use crate::effect::Trace;
use crate::programs::Table;
use crate::verdict::Decision;

/// JSON is YAML, and keeps any text on one line.
fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

impl Policy {
    fn rules_in_force(&self) -> Vec<Rule> {
        let kept =
            Detection::VARIANTS.iter().filter(|detection| self.rules.iter().all(|rule| rule.id != detection.id()));
        kept.map(|detection| Rule::built_in(*detection)).chain(self.rules.iter().cloned()).collect()
    }

    /// The whole policy as a policy file, with the origin of each entry. Loading it changes no verdict.
    pub fn to_yaml(&self) -> String {
        let mut yaml = format!("version: {}\nmode: {}\n", file::VERSION, self.mode);
        let mut paths = |key: &str, built_in: &[&'static str], own: &[PathRule]| {
            let built_in =
                built_in.iter().map(|pattern| PathRule { pattern: (*pattern).into(), origin: Origin::Default });
            _ = writeln!(yaml, "{key}:");
            for PathRule { pattern, origin } in built_in.chain(own.iter().cloned()) {
                let note = if defaults::LOCKED.contains(&&*pattern) && key == "protected" {
                    "  # never relaxable"
                } else {
                    ""
                };
                _ = writeln!(yaml, "  - {{path: {}, origin: {origin}}}{note}", json(&pattern));
            }
        };
        paths("protected", &[defaults::LOCKED, defaults::PROTECTED].concat(), &self.protected);
        paths("unprotect", &[], &self.unprotect);
        paths("secrets", secret_files::SECRETS, &self.secrets);
        paths("not_secret", &[], &self.not_secret);
        paths("disposable", &[], &self.disposable);
        _ = writeln!(yaml, "programs:");
        self.programs.iter().for_each(|own| _ = writeln!(yaml, "  - {}", json(&own.declaration)));
        let origin = |set_by: Option<Origin>| set_by.unwrap_or(Origin::Default);
        let wrappers = if self.wrapper_floor.is_some() { "floor" } else { "inspect" };
        _ = writeln!(yaml, "wrappers: {wrappers}  # {}", origin(self.wrapper_floor));
        _ = writeln!(yaml, "sandbox:\n  opaque: {}  # {}", self.sandbox_opaque.is_some(), origin(self.sandbox_opaque));
        _ = writeln!(
            yaml,
            "  network: {}  # {}",
            self.sandbox_has_network(),
            origin(self.sandbox_network.map(|set| set.1))
        );
        _ = writeln!(
            yaml,
            "shim_cache:\n  enabled: {}  # {}\nrules:",
            self.shim_cache_is_enabled(),
            origin(self.shim_cache_off)
        );
        // An untrusted project's rule does not replace its namesake, and under another id it cannot.
        let added = self
            .added_rules
            .iter()
            .map(|rule| Rule { id: format!("{}{}", rule.id, super::decide::ADDED).into(), ..rule.clone() });
        for rule in self.rules_in_force().into_iter().chain(added) {
            _ = writeln!(yaml, "  - id: {}\n    origin: {}", json(&rule.id), rule.origin);
            _ = writeln!(yaml, "    priority: {}\n    action: {}", rule.priority, rule.action);
            rule.reason.iter().for_each(|reason| _ = writeln!(yaml, "    reason: {}", json(reason)));
            rule.remedy.iter().for_each(|remedy| _ = writeln!(yaml, "    remedy: {}", json(remedy)));
            _ = writeln!(yaml, "    match: {}\n    examples: {}", json(&rule.written_match()), json(&rule.examples()));
        }
        yaml
    }

    /// Runs every rule's examples. Returns how many there are, and a sentence for each that is wrong.
    pub(crate) fn test(&self, places: &Places<'_>, trace_of: impl Fn(&str) -> Trace) -> (usize, Vec<String>) {
        let (mut count, mut failures) = (0, Vec::new());
        for rule in self.rules_in_force().iter().chain(&self.added_rules) {
            let examples = rule.examples();
            let all = examples
                .matching
                .iter()
                .map(|command| (command, true))
                .chain(examples.not_match.iter().map(|command| (command, false)));
            for (command, expected) in all {
                let trace = trace_of(command);
                let matched = match &rule.matcher {
                    Matcher::Effect(wanted) => {
                        detections(self, places, &trace).iter().any(|found| found.detection == *wanted)
                    }
                    Matcher::Regex(regex) if rule.action != Decision::Allow => {
                        regex.is_match(command).unwrap_or(!expected)
                    }
                    Matcher::Regex(_) | Matcher::Arguments(_) | Matcher::Command(_) => trace
                        .commands
                        .iter()
                        .any(|command| rule.matches(Table(&self.programs), command).unwrap_or(!expected)),
                };
                count += 1;
                if matched != expected {
                    failures.push(format!(
                        "{} should {}match {command:?}",
                        rule.id,
                        if expected { "" } else { "not " }
                    ));
                }
            }
        }
        (count, failures)
    }
}
