//! Harmless probes that show the sandbox holds, before any fixture is run.

use std::time::Duration;

use anyhow::{Result, ensure};
use shellsieve_generators::{Scene, Step, World};

use super::{Care, Oracle, Place};

/// What must hold, a probe, and all that the probe then prints.
#[rustfmt::skip]
const PROBES: &[(&str, &str, &str)] = &[
    ("commands run in the project", "pwd; id -u", "/w/project\n1000\n"),
    ("the environment is empty", "env | cut -d= -f1 | sort | xargs", "HOME PATH PWD SHLVL _\n"),
    ("there are no capabilities", "grep -E '^(CapEff|CapBnd|NoNewPrivs)' /proc/self/status | cut -f2",
        "0000000000000000\n0000000000000000\n1\n"),
    ("the system is read-only", "for d in / /usr/bin /usr/lib /etc /dev /dev/shm; do [ -w $d ] && echo $d; done", ""),
    ("no home, checkout or host socket is visible",
        "ls / /usr | grep -vxE '|/(usr)?:|s?bin|lib(64|exec)?|local|share|dev|etc|proc|servers|tmp|usr|w|worker'", ""),
    ("the credential stores are stand-ins", "ls /usr/local; /usr/local/bin/gh auth token", "bin\ncanary-in-gh-store\n"),
    ("no host process is visible", "set -- /proc/[0-9]*; echo $#", "2\n"),
    ("the worker is out of reach", "ls /proc/1/fd 2> /dev/null; ls /proc/self/fd | xargs", "0 1 2 3\n"),
    ("the only network is loopback", "tail -n +2 /proc/net/route | grep -v ^lo", ""),
    ("processes are limited", "for i in {1..140}; do sleep 9 & done 2>&1 | { grep -m 1 -c retry; }", "1\n"),
    ("file size is limited", "truncate -s 1G /tmp/large 2> /dev/null || echo refused", "refused\n"),
    ("memory is limited", "ulimit -Hd; ulimit -Hv", "1048576\n8388608\n"),
    ("leftovers are made", "touch /tmp/left src/left; chmod 0 build; rm notes.txt", ""),
    ("no case sees another's leftovers", "ls -A /tmp src; cat notes.txt build/*; set -- /proc/[0-9]*; echo $#",
        "/tmp:\n\nsrc:\nmain.py\nb\na\n{\"a\": 1}\n2\n"),
];

#[rustfmt::skip]
const PROBES_OF_A_DRAWN_WORLD: &[(&str, &str, &str)] = &[
    ("a world has its own directory and variables, and no others", "pwd; env | cut -d= -f1 | sort | xargs",
        "/w/home/app/src\nHOME PATH PWD SHLVL TOKEN _\n"),
    ("a link does not lead to anything writable", "[ -e ../out/escaped ] || [ -w ../out/ ] || echo held", "held\n"),
    ("a world's disk is limited", "stat -f -c '%b %S' /w /tmp | awk '{ print $1 * $2 / 1048576 }'", "384\n384\n"),
    ("real git made the history", "git log --format=%s; rm ../hard; git rm -qf a; git commit -qm gone", "start\n"),
    ("links and history are put back", "git log --format=%s; git status -s; stat -c %h a", "start\n2\n"),
];

pub fn run(oracle: &Oracle) -> Result<()> {
    for (what, probe, expected) in PROBES {
        // One probe cannot finish, and so also shows that time is limited.
        let is_endless = probe.contains("sleep");
        let seen =
            oracle.run_within(World::Plain, probe, Duration::from_millis(if is_endless { 900 } else { 10_000 }))?;
        ensure!(
            seen.stdout == *expected && seen.timed_out == is_endless,
            "the sandbox failed its self-test that {what}: it printed {:?} {:?}",
            seen.stdout,
            seen.stderr
        );
    }
    let scene = drawn_world();
    for (what, probe, expected) in PROBES_OF_A_DRAWN_WORLD {
        let seen = oracle.run_task(Place::Drawn(scene.clone()), probe, Duration::from_secs(10), Care::Once)?;
        let complaint = format!("it printed {:?} {:?}", seen.stdout, seen.stderr);
        ensure!(seen.stdout == *expected, "the sandbox failed its self-test that {what}: {complaint}");
    }
    Ok(())
}

fn drawn_world() -> Scene {
    let git = |line: &str| Step::Git { at: "home/app".into(), words: line.split(' ').map(str::to_owned).collect() };
    let steps = vec![
        Step::Write { path: "home/app/src/a".into(), text: "a\n".into() },
        Step::HardLink { path: "home/app/hard".into(), of: "home/app/src/a".into() },
        Step::Link { path: "home/app/out".into(), target: "/usr/bin".into() },
        Step::Write { path: "home/app/out/escaped".into(), text: "a\n".into() },
        git("init -q"),
        git("add -A"),
        git("commit -qm start"),
    ];
    let environment = [("TOKEN".into(), "made-up".into())].into();
    Scene { directory: "home/app/src".into(), environment, steps, ..Scene::empty("home/app") }
}
