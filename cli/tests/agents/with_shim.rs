//! A project with the shim installed, and ways to call it.

use std::fs;
use std::os::unix::fs::PermissionsExt as _;
use std::path::{Path, PathBuf};
use std::process::Command;

use sha2::{Digest as _, Sha256};

use crate::world::{Said, World, read, run, write};

pub const SHIM: &str = ".shellsieve/shim.sh";

impl World {
    pub fn with_shim() -> Self {
        let world = Self::new();
        world.install_binary();
        world.shellsieve(&["init", "--agent", "claude"]).assert_printed(0, "created");
        fs::remove_file(world.home.join("probes")).unwrap();
        // So that no test finds a shellsieve that is installed on this machine.
        world.set_in_shim("system_locations", &format!("'{}/system'", world.top.display()));
        world
    }

    /// Changes one of the shim's constants.
    pub fn set_in_shim(&self, name: &str, value: &str) {
        let text = read(self.project.join(SHIM));
        let old = text.lines().find(|line| line.starts_with(&format!("{name}="))).unwrap();
        write(self.project.join(SHIM), &text.replacen(old, &format!("{name}={value}"), 1));
    }

    pub fn shim(&self, agent: &str) -> Command {
        let mut shell = self.command("/bin/sh");
        shell.args([SHIM, agent]);
        shell
    }

    pub fn through_shim(&self, command: &str) -> Said {
        run(&mut self.shim("claude"), self.shell_call("claude", command))
    }

    pub fn pin(&self, file: &Path) {
        let digest = Sha256::digest(fs::read(file).unwrap());
        write(self.home.join(".config/shellsieve/pin"), &format!("{digest:x}  {}\n", file.display()));
    }

    pub fn cache(&self) -> PathBuf {
        self.temporary.join("shellsieve-cache-tester")
    }
}

pub fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}
