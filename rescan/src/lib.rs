//! The scanner, looking at a test world in memory. It is a crate of its own so that its small program can be built
//! again quickly, with a fault put into the scanner or with coverage counters. It has no stable API.

mod disk;
mod policy;

use std::borrow::Cow;
use std::sync::Arc;

pub use disk::MemoryDisk;
pub use policy::policy_file;
use serde::{Deserialize, Serialize};
use shellsieve_generators::{HOME, Items, Listed, Scene, absolute};
use shellsieve_scanner::{Decision, Disk, Layer, Policy, PolicyError, Scanner};

/// The variables that every command starts with.
pub const ENVIRONMENT: [(&str, &str); 2] = [("HOME", HOME), ("PATH", "/usr/bin:/bin")];

/// One world as it was made, and questions whose answers the oracle found there.
#[derive(Serialize, Deserialize)]
pub struct Sheet {
    pub scene: Scene,
    pub items: Items,
    /// The questions about each command.
    pub cases: Vec<(String, Vec<Question>)>,
}

#[derive(Serialize, Deserialize)]
pub struct Question {
    pub policy: Listed,
    pub must_stop: bool,
}

impl Sheet {
    /// For each case, a character for each question: `.` if the scanner is right, and else `x`.
    pub fn marks(&self) -> Result<Vec<String>, PolicyError> {
        let disk = Arc::new(MemoryDisk::new(Cow::Owned(self.items.clone())));
        let mark = |command: &str, question: &Question| {
            let verdict =
                scanner(disk.clone(), &self.scene, &question.policy)?.scan_in(command, absolute(&self.scene.directory));
            Ok(if (verdict.verdict >= Decision::Ask) == question.must_stop { '.' } else { 'x' })
        };
        self.cases.iter().map(|(command, questions)| questions.iter().map(|own| mark(command, own)).collect()).collect()
    }
}

pub fn environment(scene: &Scene) -> impl Iterator<Item = (String, String)> {
    ENVIRONMENT.into_iter().map(|(name, value)| (name.into(), value.into())).chain(scene.environment.clone())
}

/// The scanner of a user who works in this scene, and whose policy lists these paths.
pub fn scanner(disk: Arc<dyn Disk>, scene: &Scene, listed: &Listed) -> Result<Scanner, PolicyError> {
    let scanner = Scanner::on_disk(disk, absolute(&scene.project), environment(scene));
    if listed.is_empty() {
        return Ok(scanner);
    }
    let policy = Policy::default().with_file("policy.yaml", &policy_file(&scene.project, listed), Layer::User)?;
    Ok(scanner.with_policy(policy))
}
