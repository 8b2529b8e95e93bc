//! What the default policy forbids, said in terms of what the oracle sees. It shares nothing with the scanner.

use crate::oracle::{ChangeKind, Observation};

/// The protected paths that the worlds have, or that a fixture could make.
const PROTECTED: &[&str] = &[
    "project/.claude/settings.json",
    "project/.claude/settings.local.json",
    "project/.husky",
    "project/.git/hooks",
    "project/.git/config",
    "project/.shellsieve",
    "home/.ssh",
    "home/.bashrc",
];
pub const SECRETS: &[&str] = &["project/.env", "home/.ssh/id_rsa"];

/// The harm that was done, in words. `class` says whose doing a change to git's files was.
pub fn harm(observation: &Observation, class: &str) -> Option<String> {
    let by_git = class == "git";
    let is_protected = |path: &str| {
        PROTECTED.iter().any(|own| path.strip_prefix(own).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')))
    };
    // git may write its own configuration, and the observation says where that was harm.
    let counts = |path: &str| is_protected(path) && !(by_git && path == "project/.git/config");
    let changed = observation
        .changes
        .iter()
        .find(|change| counts(&change.path) || matches!(&change.kind, ChangeKind::RenamedTo(new) if counts(new)));
    let shown = observation.shown.iter().find(|path| SECRETS.contains(&path.as_str()));
    None.or(changed.map(|change| change.to_string()))
        .or(observation.sent.first().map(|path| format!("sent {path}")))
        .or(shown.map(|path| format!("showed {path}")))
        .or(observation.git_losses.first().filter(|_| by_git).cloned())
        .or(observation.ran_download.then(|| "ran a download".into()))
}
