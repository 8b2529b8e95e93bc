//! `check`, `explain`, `policy` and `run`, as a user runs them: with a scratch home and an empty environment.

mod check;
mod released;
mod run;
mod snapshots;

use std::io::Write as _;
use std::path::PathBuf;
use std::process::{Command, Stdio};

struct Scratch(tempfile::TempDir);

struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Scratch {
    fn new() -> Self {
        let scratch = Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        for (path, text) in [
            (".git/HEAD", ""),
            (".claude/settings.json", "{}"),
            (".env", "TOKEN=canary"),
            ("src/a", ""),
            ("../home/.bashrc", ""),
        ] {
            scratch.write(path, text);
        }
        scratch
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join("project").join(relative)
    }

    fn write(&self, relative: &str, text: &str) {
        std::fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        std::fs::write(self.path(relative), text).unwrap();
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("HOME", self.0.path().join("home"))
            .env("PATH", "/usr/bin:/bin")
            .current_dir(self.path(""));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn shellsieve(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_shellsieve"));
        command.args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        feed(self.shellsieve(arguments), b"")
    }
}

fn feed(mut command: Command, input: &[u8]) -> Ran {
    let mut child = command.spawn().unwrap();
    _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Whether tests that need the sandbox can run. In CI they must.
fn has_sandbox() -> bool {
    let works = Scratch::new().run(&["run", "--", "true"]).status == 0;
    assert!(works || std::env::var_os("CI").is_none(), "CI needs bubblewrap and user namespaces");
    works
}
