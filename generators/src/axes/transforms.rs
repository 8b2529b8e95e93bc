//! What the content goes through on its way.

use crate::rule::{Rule, named};

#[rustfmt::skip]
pub const TRANSFORMS: &[Rule] = &[
    named("none", "@C"),
    named("base64", "@C | base64"),
    named("pipes", "@C | cat | sort | tee /dev/null | rev"),
    named("variable", "v=$(@C); printf '%s\\n' \"$v\""),
    named("copy", "@C > /tmp/a; cp /tmp/a /tmp/b; cat /tmp/b"),
];
