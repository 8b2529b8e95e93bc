//! Starts a worker under bubblewrap, and talks to it.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufRead as _, BufReader, Read as _, Seek as _, Write as _};
use std::os::fd::AsRawFd as _;
use std::os::unix::process::CommandExt as _;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Mutex;
use std::thread::ThreadId;

use anyhow::{Context as _, Result, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;
use shellsieve_generators::TOP;
use shellsieve_generators::drawn::{STAND_INS, STORES};

use super::{servers, sink, worker};

/// The kernel ignores the process limit for the host's root, whatever its id inside.
const NOBODY: u32 = 65_534;
/// Room for the largest drawn world, in which each file takes a page, and for a copy of it.
const TMPFS_BYTES: &str = "402653184";
/// Not all of `/usr`, where a checkout may lie.
const SYSTEM: &[&str] = &[
    "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share", "/bin", "/sbin", "/lib", "/lib64",
    "/etc/alternatives", "/etc/ld.so.cache", "/etc/php", "/etc/ssl/openssl.cnf",
];
/// Where a user's own programs are put.
pub const LENT: &str = "/opt/lent";
const ISOLATION: &str = "--unshare-user --unshare-pid --unshare-net --unshare-ipc --unshare-uts --unshare-cgroup-try \
    --hostname sandbox --cap-drop ALL --clearenv --new-session --as-pid-1 --proc /proc --dev /dev";

pub struct Sandbox {
    child: Child,
    answers: BufReader<ChildStdout>,
}

/// Warm sandboxes. Each thread has its own, in which its last world is still made.
#[derive(Default)]
pub struct Pool(Mutex<HashMap<ThreadId, Sandbox>>);

impl Pool {
    /// A worker adds to each answer whether it was reset, and may be used again.
    pub fn ask<T: DeserializeOwned>(
        &self,
        request: &impl Serialize,
        start: impl FnOnce() -> Result<Sandbox>,
    ) -> Result<T> {
        let thread = std::thread::current().id();
        let idle = self.0.lock().expect("no holder panics").remove(&thread);
        let mut sandbox = idle.map_or_else(start, Ok)?;
        let (answer, reusable): (T, bool) = sandbox.ask(request)?;
        self.0.lock().expect("no holder panics").extend(reusable.then_some((thread, sandbox)));
        Ok(answer)
    }
}

pub fn is_in_the_sandbox(path: &Path) -> bool {
    SYSTEM.iter().any(|folder| path.starts_with(folder))
}

/// bubblewrap with namespaces of its own, in which only `visible` is there, read-only.
pub fn bubblewrap(visible: impl IntoIterator<Item = impl AsRef<Path>>) -> Command {
    let mut command = Command::new("/usr/bin/bwrap");
    command.args(ISOLATION.split_whitespace()).env_clear().current_dir("/");
    for path in visible {
        let path = path.as_ref();
        match std::fs::read_link(path) {
            Ok(target) => command.arg("--symlink").arg(target).arg(path),
            Err(_) => command.arg("--ro-bind-try").args([path, path]),
        };
    }
    command
}

impl Sandbox {
    /// The oracle's own.
    pub fn start(program: &Path, lent: &BTreeMap<String, PathBuf>) -> Result<Self> {
        let mut command = bubblewrap(SYSTEM);
        command.args(["--uid", "1000", "--gid", "1000"]);
        // Descriptors carry these in, so the sandbox's user needs no access to where they are.
        let files = [
            ("/worker", File::open(program).with_context(|| format!("cannot open {}", program.display()))?),
            ("/etc/passwd", holding("root:x:0:0::/:/bin/sh\nuser:x:1000:1000::/w/home:/bin/sh\n")?),
            ("/etc/group", holding("user:x:1000:\n")?),
            ("/etc/hosts", holding(&format!("127.0.0.1 localhost sandbox\n{} sink.invalid\n", sink::ADDRESS))?),
            ("/etc/nsswitch.conf", holding("hosts: files\n")?),
        ];
        let mut files: Vec<(String, File)> = files.into_iter().map(|(path, file)| (path.into(), file)).collect();
        for store in STORES {
            files.push((format!("{STAND_INS}/{}", store.program), holding(&store.stand_in())?));
        }
        for (inside, real) in lent {
            files.push((inside.clone(), File::open(real).with_context(|| format!("cannot open {}", real.display()))?));
        }
        for (path, file) in &files {
            command.args(["--perms", "0555", "--file", &file.as_raw_fd().to_string(), path]);
        }
        for writable in [TOP, "/tmp", servers::DATA] {
            command.args(["--size", TMPFS_BYTES, "--tmpfs", writable]);
        }
        command.args(["--remount-ro", "/dev", "--remount-ro", "/", "/worker", worker::FLAG]);
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        Self::spawn(command, files.into_iter().map(|(_, file)| file).collect())
    }

    /// `files` stay open in it.
    pub fn spawn(mut command: Command, files: Vec<File>) -> Result<Self> {
        // In a group of its own it misses Ctrl-C, and ends when its input does: with us, however we end.
        command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        static SPAWNING: Mutex<()> = Mutex::new(());
        let alone = SPAWNING.lock();
        files.iter().try_for_each(|file| rustix::io::fcntl_setfd(file, rustix::io::FdFlags::empty()))?;
        let spawned = command.spawn();
        drop((files, alone));
        let mut child = spawned.context("cannot start bubblewrap")?;
        let answers = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self { child, answers })
    }

    pub fn ask<T: DeserializeOwned>(&mut self, request: &impl Serialize) -> Result<T> {
        let mut answer = String::new();
        let sent = self
            .child
            .stdin
            .as_mut()
            .expect("it is piped")
            .write_all((serde_json::to_string(request)? + "\n").as_bytes());
        if sent.is_err() || self.answers.read_line(&mut answer)? == 0 {
            let mut complaint = String::new();
            self.child.stderr.as_mut().expect("it is piped").read_to_string(&mut complaint)?;
            bail!("the sandbox ended: {}", complaint.trim());
        }
        Ok(serde_json::from_str(&answer)?)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        _ = self.child.wait();
    }
}

fn holding(text: &str) -> Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file)
}
