//! What the scanner knows, listed for its manual and for the tests that check it against real programs.
//! This is no part of the stable API.

use std::fmt;

use strum::VariantArray as _;

use crate::policy::{Detection, Policy};
use crate::programs::declared::Declared;
use crate::programs::parts::{self, Place};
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

/// One spelling of an option of a row, or one of its operands.
#[derive(Clone, Copy)]
pub struct Part(parts::Part);

pub fn parts() -> impl Iterator<Item = Part> {
    parts::all().map(Part)
}

impl Part {
    /// The names of its program.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.0.row.names.split(' ')
    }

    /// Nothing, for an operand.
    pub fn option(self) -> Option<&'static str> {
        match self.0.place {
            Place::Option(own) | Place::OptionOfAVerb(own) => Some(own.trim_end_matches(['=', '?'])),
            Place::Operand(_) | Place::LastOperand => None,
        }
    }

    pub fn has_an_effect(self) -> bool {
        self.0.has_an_effect()
    }

    /// Under this policy, the scanner is as if the row had never had the part.
    pub fn dropped(self) -> Policy {
        Policy::of_one_program(Declared::replacing(self.0.row_without_it()))
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let program = self.0.row.name();
        match self.0.place {
            Place::Option(_) | Place::OptionOfAVerb(_) => write!(f, "{program} {}", self.option().unwrap_or_default()),
            Place::Operand(at) => write!(f, "{program}, operand {}", at + 1),
            Place::LastOperand => write!(f, "{program}, last operand"),
        }
    }
}

/// The patterns that a policy's files list under `protected`, and those of files under `secrets`.
pub fn listed_paths(policy: &Policy) -> [Vec<String>; 2] {
    policy.listed_paths()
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
