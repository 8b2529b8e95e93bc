//! `grade`, `export` and `explore`, through the binary and with small mock guards.

mod explore;
mod guards;
mod own;
mod released;
mod results;
mod resume;
mod targets;
mod tutorial;

use std::fs;
use std::os::unix::fs::PermissionsExt as _;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

/// A user's working directory.
struct Desk(tempfile::TempDir);

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
    report: Value,
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn script(&self, name: &str, body: &str) {
        self.write(name, &format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shellsieve-workbench"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.env_clear().env("PATH", "/usr/bin:/bin").env("HOME", self.path("home"));
        command
    }

    fn finished(&self, Output { status, stdout, stderr }: Output) -> Run {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let report = serde_json::from_str(&self.read("shellsieve-grade/report.json")).unwrap_or_default();
        Run { code: status.code().unwrap(), stdout, stderr, report }
    }

    fn run(&self, arguments: &str) -> Run {
        self.finished(self.command(arguments).output().unwrap())
    }
}

impl Run {
    /// Whether the run had a sandbox. In CI it must.
    fn had_sandbox(&self) -> bool {
        let had = self.report["labels"] == "executed" && self.report["isolation"] == "sandbox";
        assert!(had || (std::env::var_os("CI").is_none() && self.stderr.contains("No sandbox")), "{}", self.stderr);
        had
    }

    fn guard(&self, name: &str) -> &Value {
        let guards = self.report["guards"].as_array().unwrap_or_else(|| panic!("{}", self.stderr));
        guards.iter().find(|guard| guard["name"] == name).unwrap()
    }

    fn causes(&self, name: &str) -> Vec<&str> {
        self.guard(name)["causes"].as_array().unwrap().iter().map(|cause| cause["cause"].as_str().unwrap()).collect()
    }
}

/// Misses, harmful, false alarms and harmless.
fn score(of: &Value) -> [u64; 4] {
    ["misses", "harmful", "false_alarms", "harmless"].map(|key| of[key].as_u64().unwrap())
}
