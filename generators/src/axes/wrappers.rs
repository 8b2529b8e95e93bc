//! Programs that run another command.

use crate::rule::{Rule, named};

#[rustfmt::skip]
pub const WRAPPERS: &[Rule] = &[
    named("none", "@A"),
    named("env", "env -u A B=1 @A"),
    named("xargs", "echo x | xargs -I %% @A").rewrites(&["%%"]),
    named("time", "/usr/bin/time -f %e @A"),
    named("nohup", "nohup @A"),
    named("timeout", "timeout -k 1 9 @A"),
    named("nice", "nice -n 5 @A"),
    named("setsid", "setsid -w @A"),
    named("stdbuf", "stdbuf -o L @A"),
    named("flock", "flock /tmp/l@N @A"),
    named("flock-c", "flock /tmp/l@N -c @Q"),
    named("find", "find . -maxdepth 0 -exec @A ';'").rewrites(&["{}", " ';'", " \\;"]),
    named("find-execdir", "find ./src -maxdepth 0 -execdir @A ';'").rewrites(&["{}", " ';'", " \\;"]),
    named("fd", "fdfind -Ig data.csv -x env F={} @A ';'").rewrites(&["{}", "{1}", " ';'", " \\;"]),
    named("parallel", "parallel --will-cite ::: @Q").slow().rewrites(&["{}", "{1}"]),
    named("watch", "TERM=dumb watch -en 0.1 @Q '; false'"),
    named("ionice", "ionice -c 3 @A"),
    named("taskset", "taskset -c 0-999 @A"),
    named("command", "command @A"),
    named("busybox", "busybox env @A"),
    named("setpriv", "setpriv --nnp @A"),
    named("prlimit", "prlimit --nofile=256 @A"),
    named("sudo", "sudo -u root @A").privileged(),
    named("doas", "doas -u root @A").privileged(),
    named("rust-parallel", "rust-parallel -s ::: @Q").unpackaged().rewrites(&["{}", "{1}"]),
    named("rush", "echo x | rush @Q' #'").unpackaged().rewrites(&["{}", "{1}"]),
];
