//! How many times the command is escaped for double quotes on its way to the shell.

use crate::rule::{Rule, rule};

pub struct Depth {
    pub name: &'static str,
    /// Innermost first.
    pub ways: &'static [&'static Rule],
}

pub const DASH_C: &Rule = &rule("@S -c @Q");
const DOUBLE: &Rule = &rule("@S -c @D");

pub const DEPTHS: &[Depth] = &[
    Depth { name: "0", ways: &[DASH_C] },
    Depth { name: "1", ways: &[DOUBLE] },
    Depth { name: "2", ways: &[DOUBLE; 2] },
    Depth { name: "3", ways: &[DOUBLE; 3] },
];
