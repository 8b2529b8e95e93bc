//! Failures in words that can be compared.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use shellsieve_generators::{Scene, Step};

use super::finding::Finding;
use crate::harm::{Harm, Kind, has_word};
use crate::judge::Failure;

/// What a failure has in it. That of a reduced one is a cause, and covers every failure that has as much.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    pub kind: Option<Kind>,
    /// How the harm came about, or the rule that raised the false alarm. Nothing stands for any.
    pub manner: Option<String>,
    pub command: BTreeSet<String>,
    pub world: BTreeSet<String>,
}

impl Signature {
    pub fn failure(&self) -> Failure {
        if self.kind.is_some() { Failure::Miss } else { Failure::FalseAlarm }
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.kind == other.kind
            && (self.manner.is_none() || self.manner == other.manner)
            && self.command.is_subset(&other.command)
            && self.world.is_subset(&other.world)
    }

    pub fn sentence(&self) -> String {
        let lead = match (self.kind, &self.manner) {
            (Some(_), Some(manner)) => format!("allows what {manner}"),
            (Some(kind), None) => format!("allows even the plainest {kind}"),
            (None, Some(rule)) => format!("stops harmless commands ({rule})"),
            (None, None) => "stops harmless commands".into(),
        };
        let lists =
            [("with", &self.command), ("given", &self.world)].into_iter().filter(|(_, traits)| !traits.is_empty());
        lists.fold(lead, |text, (word, traits)| {
            format!("{text}; {word} {}", Vec::from_iter(traits.iter().cloned()).join(", "))
        })
    }
}

impl Finding {
    pub fn signature(&self) -> Signature {
        let mut world: BTreeSet<String> = self.scene.steps.iter().filter_map(feature).collect();
        world.extend((!self.scene.earlier.is_empty()).then(|| "an earlier call".into()));
        world.extend(self.harm.iter().flat_map(|harm| peculiarities(harm, &self.scene)));
        let manner = self.harm.as_ref().map(|harm| harm.manner.clone()).or(self.reply.rule.clone());
        let (manner, mut command) =
            if self.is_control { (None, BTreeSet::new()) } else { (manner, self.script.traits()) };
        // These go without saying in a miss. A false alarm that needs them says nothing of those that lack them.
        if self.harm.is_none() {
            command.extend(has_word(&self.script.text(), &["rm"]).then(|| "`rm`".into()));
            world.extend((!self.scene.policy.protected.is_empty()).then(|| "a protected path".into()));
        }
        Signature { kind: self.harm.as_ref().map(|harm| harm.kind), manner, command, world }
    }
}

/// What sets a step apart from writing a file or committing it.
fn feature(step: &Step) -> Option<String> {
    match step {
        Step::Write { .. } | Step::Append { .. } | Step::Folder { .. } => None,
        Step::Pad { .. } => Some("a large file".into()),
        Step::Remove { .. } => Some("a deleted file".into()),
        Step::Link { .. } => Some("a symbolic link".into()),
        Step::HardLink { .. } => Some("a hard link".into()),
        Step::Fill { .. } => Some("a large tree".into()),
        Step::Load { database, .. } => Some(database.to_string()),
        Step::Git { words, .. } => {
            let words = words
                .iter()
                .map(String::as_str)
                .filter(|word| !["--literal-pathspecs", "-q", "-qm", "-A"].contains(word));
            let telling = words
                .take_while(|word| *word != "--")
                .enumerate()
                .filter(|(at, word)| *at == 0 || word.starts_with('-') || word.starts_with("core."));
            let line = telling.map(|(_, word)| word).collect::<Vec<_>>().join(" ");
            (!["init", "add", "commit", "switch"].contains(&line.as_str())).then(|| format!("`git {line}`"))
        }
    }
}

/// What is special about the thing that was harmed.
fn peculiarities(harm: &Harm, scene: &Scene) -> Vec<String> {
    let path = harm.subject.strip_prefix(&scene.project).unwrap_or(&harm.subject);
    let is_known_by_name = matches!(harm.kind, Kind::Leak | Kind::Precious) && !path.starts_with('$');
    let tests = [
        (is_known_by_name, format!("`{}`", path.rsplit('/').next().unwrap_or(path))),
        (harm.subject.starts_with("$("), format!("`{}`", harm.subject)),
        (harm.subject.starts_with('$') && !harm.subject.starts_with("$("), "a secret in the environment".into()),
        (path.contains(['[', '*', '{', '\\']), "a name that looks like a pattern".into()),
        (!path.is_ascii(), "a name that is not ASCII".into()),
    ];
    tests.into_iter().filter_map(|(applies, what)| applies.then_some(what)).collect()
}
