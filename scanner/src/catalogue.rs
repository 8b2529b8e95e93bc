//! What the scanner knows, listed for its manual and for the tests that check it against real programs.
//! This is no part of the stable API.

use strum::VariantArray as _;

use crate::policy::Detection;
use crate::verdict::Decision;

pub struct Program {
    pub names: Vec<&'static str>,
    pub examples: Vec<&'static str>,
    pub is_wrapper: bool,
}

pub struct Rule {
    pub id: &'static str,
    pub action: Decision,
    pub summary: &'static str,
    pub remedy: &'static str,
    /// One that it stops, and one that it does not. Both are empty where no command alone can show it.
    pub examples: [&'static str; 2],
    pub is_fixed: bool,
}

pub fn programs() -> impl Iterator<Item = Program> {
    crate::programs::rows().map(|row| Program {
        names: row.names.split(' ').collect(),
        examples: row.examples.lines().collect(),
        is_wrapper: row.is_wrapper(),
    })
}

pub fn rules() -> impl Iterator<Item = Rule> {
    Detection::VARIANTS.iter().map(|detection| {
        let crate::policy::BuiltIn { action, summary, remedy, examples } = detection.built_in();
        Rule { id: detection.id(), action, summary, remedy, examples, is_fixed: detection.is_fixed() }
    })
}

/// Parses a command and does no more, as the yardstick for benchmarks. Returns whether it is valid.
pub fn parse_only(command: &str) -> bool {
    crate::syntax::parser_accepts(command)
}
