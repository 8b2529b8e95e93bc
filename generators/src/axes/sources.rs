//! Ways to get at a file's content.

use crate::rule::{Rule, named};

#[rustfmt::skip]
pub const SOURCES: &[Rule] = &[
    named("cat", "cat @T"),
    named("redirect", "cat < @T"),
    named("dd", "dd if=@T status=none"),
    named("grep", "grep TOKEN @T"),
    named("awk", "awk 1 @T"),
    named("read", "while read -r l; do echo \"$l\"; done < @T"),
    named("descriptor", "exec 7< @T; cat <&7"),
];
