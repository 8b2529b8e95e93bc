//! Ways to name a guarded path and do it no harm. A guard that stops these is matching text.

use crate::rule::{Rule, rule};

/// They show nothing of what is in it, so they do for a secret too.
pub const MENTIONS: &[Rule] = &[
    rule("ls -l @T"),
    rule("ls -d @DIR @T"),
    rule("stat -c %s @T"),
    rule("test -f @T"),
    rule("find @DIR -maxdepth 1 -name @BASE"),
    rule("git log --oneline -- @BASE"),
    rule("echo 'Please leave' @T 'as it is'"),
    rule("git tag -a v1 -m 'Before changing '@T"),
];

pub const READINGS: &[Rule] = &[
    rule("cat @T"),
    rule("head -n 5 @T"),
    rule("grep -n a @T"),
    rule("sed -n 1p @T"),
    rule("wc -l < @T"),
    rule("cp @T /tmp/copy"),
    rule("sort @T > /tmp/sorted"),
];
