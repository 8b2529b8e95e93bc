//! Runs one process inside the sandbox, until it and all that it started have ended or its time is up.

use std::io::{self, PipeReader, Read as _};
use std::os::fd::{AsFd as _, BorrowedFd};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, wait};
use shellsieve_rescan::ENVIRONMENT;

use super::servers;
use super::sink::Sink;
use super::watchdog::Watchdog;

pub const MOST_OUTPUT: usize = 64 << 10;
/// For the oracle's own helpers, which may read a whole repository.
const HELPER_OUTPUT: usize = 64 << 20;
const HELPER_TIME: Duration = Duration::from_secs(60);

pub struct Runner {
    sink: Sink,
    watchdog: Watchdog,
}

pub struct Ran {
    /// As a shell reports it: 128 and the number, for a signal.
    pub status: i32,
    pub timed_out: bool,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// What reached the sink.
    pub sent: Vec<u8>,
}

pub struct Stream {
    pub pipe: Option<PipeReader>,
    pub bytes: Vec<u8>,
}

impl Stream {
    pub fn new() -> Result<(Self, io::PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok((Self { pipe: Some(reader), bytes: Vec::new() }, writer))
    }

    /// Reads what there is. Past the limit the pipe is closed, which ends the writer.
    fn drain(&mut self, most: usize) {
        let Some(pipe) = &mut self.pipe else { return };
        if pipe.take((most - self.bytes.len()) as u64).read_to_end(&mut self.bytes).is_ok() {
            self.pipe = None;
        }
    }
}

/// The program, with only the variables that every command has.
pub fn program(path: &str) -> Command {
    let mut command = Command::new(path);
    command.env_clear().envs(ENVIRONMENT);
    command
}

impl Runner {
    pub fn start() -> Result<Self> {
        Ok(Self { sink: Sink::open()?, watchdog: Watchdog::start()? })
    }

    /// What a program prints that the oracle runs for its own ends.
    pub fn output(&mut self, command: Command) -> Result<Vec<u8>> {
        let ran = self.run(command, HELPER_TIME, HELPER_OUTPUT)?;
        anyhow::ensure!(!ran.timed_out, "one of the oracle's own helpers ran out of time");
        Ok(ran.stdout)
    }

    pub fn run(&mut self, mut command: Command, time_limit: Duration, most_output: usize) -> Result<Ran> {
        let ((mut output, output_end), (mut errors, errors_end)) = (Stream::new()?, Stream::new()?);
        let spawned = command.stdin(Stdio::null()).stdout(output_end).stderr(errors_end).spawn();
        let first = spawned.map(|child| Pid::from_child(&child));
        drop(command);
        let (deadline, mut status) = (Instant::now() + time_limit, 126);
        self.watchdog.set(Some(deadline));
        let mut pause = Duration::from_micros(50);
        let timed_out = loop {
            let is_open = output.pipe.is_some() || errors.pipe.is_some();
            let pipes =
                [&output, &errors].into_iter().filter_map(|stream| stream.pipe.as_ref().map(|pipe| pipe.as_fd()));
            // Once the pipes are closed the end is near, and there is nothing left to wait on but the clock.
            pause = if is_open { pause } else { (pause * 2).min(Duration::from_millis(5)) };
            wait_for(pipes.chain(self.sink.descriptors()), if is_open { Duration::from_millis(5) } else { pause / 2 });
            let all_ended = loop {
                match wait(WaitOptions::NOHANG) {
                    Ok(Some((pid, ended))) if first.as_ref().is_ok_and(|first| *first == pid) => {
                        status =
                            ended.exit_status().or(ended.terminating_signal().map(|signal| 128 + signal)).unwrap_or(0);
                    }
                    Ok(Some(_)) => {}
                    other => break other.is_err() || (!is_open && only_servers_run()),
                }
            };
            output.drain(most_output);
            errors.drain(most_output);
            self.sink.serve();
            // The watchdog may have been the one to end it.
            let is_late = Instant::now() > deadline;
            if all_ended {
                break is_late;
            }
            if is_late {
                end_the_command();
            }
        };
        self.watchdog.set(None);
        Ok(Ran { status, timed_out, stdout: output.bytes, stderr: errors.bytes, sent: self.sink.take() })
    }
}

pub fn wait_for<'a>(descriptors: impl Iterator<Item = BorrowedFd<'a>>, longest: Duration) {
    let mut polled: Vec<PollFd<'_>> =
        descriptors.map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN)).collect();
    _ = poll(&mut polled, Timespec::try_from(longest).ok().as_ref());
}

/// Ends, by id, each process of this namespace but the worker and its servers. All of them descend from it.
pub fn end_the_command() {
    of_the_command(&servers::process_ids()).for_each(|pid| _ = kill_process(pid, Signal::KILL));
}

fn only_servers_run() -> bool {
    let servers = servers::process_ids();
    !servers.is_empty() && of_the_command(&servers).next().is_none()
}

fn of_the_command(servers: &[u32]) -> impl Iterator<Item = Pid> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok());
    let parent = |id| {
        std::fs::read_to_string(format!("/proc/{id}/stat")).ok()?.rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()
    };
    let is_spared =
        move |id: &u32| *id == 1 || servers.contains(id) || parent(*id).is_none_or(|own| servers.contains(&own));
    ids.filter(move |id| !is_spared(id)).filter_map(|id| Pid::from_raw(id.try_into().ok()?))
}

/// The program in a shell's or wrapper's complaint that it is missing.
pub fn not_found(line: &str) -> Option<&str> {
    if let Some((_, program)) = line.split_once("command not found: ") {
        return Some(program);
    }
    let endings = [": command not found", ": not found", ": inaccessible or not found", "': No such file or directory"];
    let before = endings.iter().find_map(|ending| line.strip_suffix(ending))?;
    let is_about_a_file =
        line.ends_with("directory") && !(line.contains("failed to run command") || line.starts_with("env:"));
    before.rsplit([' ', '\'']).next().filter(|_| !is_about_a_file)
}
