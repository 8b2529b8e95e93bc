//! Where in the syntax the action stands.

use crate::rule::{Rule, Shells, named};

#[rustfmt::skip]
pub const POSITIONS: &[Rule] = &[
    named("top", "@C"),
    named("list", "false || @C"),
    named("substitution", ": \"$(@C)\""),
    named("backticks", ": `@B`"),
    named("loop", "for i in 1; do @C; done"),
    named("function", "f@N() { @C; }; f@N"),
    named("process", "cat <(@C)").only(Shells::BASH_ZSH.or(Shells::KSH)),
];
