//! The scanner through its public API, on a real disk.

mod agents;
mod branches;
mod dash;
mod descriptors;
mod effects;
mod errors;
mod languages;
mod library;
mod limits;
mod loss;
mod misreadings;
mod names;
mod numbers;
mod outputs;
mod own_tools;
mod padding;
mod parts;
mod policy;
mod productions;
mod redaction;
mod rights;
mod rooms;
mod secrets;
mod sessions;
mod values;
mod verdicts;
mod widening;

use std::path::PathBuf;
use std::sync::Arc;

use shellsieve_generators::World;
use shellsieve_scanner::{Decision, Layer, Policy, Scanner};

/// The repository world, laid out in a temporary directory.
struct Scratch {
    _directory: tempfile::TempDir,
    top: PathBuf,
}

impl Scratch {
    fn new() -> Self {
        // A glob has to escape the dash.
        let directory = tempfile::Builder::new().prefix("a-b").tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let top = directory.path().canonicalize().unwrap();
        World::Repository.lay_out(&top).unwrap();
        Self { _directory: directory, top }
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.top.join("project").join(relative)
    }

    fn write(&self, relative: &str, content: &str) {
        std::fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        std::fs::write(self.path(relative), content).unwrap();
    }

    fn scanner(&self) -> Scanner {
        self.scanner_at("")
    }

    fn scanner_at(&self, root: &str) -> Scanner {
        let home = ("HOME".to_owned(), self.top.join("home").display().to_string());
        Scanner::on_disk(Arc::new(shellsieve_scanner::SystemDisk), self.path(root), [home])
    }

    fn under(&self, files: &[(Layer, &str)]) -> Scanner {
        self.scanner().with_policy(layered(files))
    }
}

fn layered(files: &[(Layer, &str)]) -> Policy {
    files.iter().fold(Policy::default(), |policy, (layer, text)| policy.with_file("policy.yaml", text, *layer).unwrap())
}

#[track_caller]
fn assert_decisions(scanner: &Scanner, rows: &[(Decision, &str)]) {
    let verdicts = rows.iter().map(|(expected, command)| (expected, command, scanner.scan(command)));
    let wrong = verdicts.filter(|(expected, _, verdict)| verdict.verdict != **expected);
    let wrong: Vec<String> = wrong
        .map(|(expected, command, verdict)| {
            format!("{command:?} should be {expected}, and is {}: {}", verdict.verdict, verdict.reason)
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
