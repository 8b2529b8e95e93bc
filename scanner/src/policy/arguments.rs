//! A rule's `arguments`: a program with some words and options, in any order and spelling.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::programs::Table;
use crate::programs::declared::{Named, check_spellings};
use crate::spelling::Spelled;
use crate::text::{could_be, is_among, is_known};
use crate::{path, pattern};

#[derive(Clone)]
pub struct Arguments {
    pub program: String,
    pub words: Vec<String>,
    /// By their spellings.
    pub options: BTreeMap<String, Wanted>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a value, `true` for an option that is given, or `false` for one that is not")]
pub enum Wanted {
    Given(bool),
    Number(serde_json::Number),
    Value(String),
}

/// A rule that stops must not be got round, and one that allows must not be stretched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Wide,
    Narrow,
}

impl Arguments {
    pub fn check(&self) -> Result<(), String> {
        if self.program.is_empty() || self.program.contains(char::is_whitespace) {
            return Err("`program` must be one word, and subcommands go under `words`".into());
        }
        if let Some(word) = self.words.iter().find(|word| word.starts_with('-')) {
            return Err(format!("{word} goes under `options`"));
        }
        self.options.keys().try_for_each(|spellings| check_spellings(spellings))
    }

    /// As a command that it matches.
    pub fn example(&self) -> String {
        let options = self.options.iter().filter_map(|(spellings, wanted)| {
            let name = spellings.rsplit(' ').next()?;
            match wanted {
                Wanted::Given(is_given) => is_given.then(|| name.to_owned()),
                Wanted::Number(_) | Wanted::Value(_) => Some(format!("{name} {}", wanted.pattern()?)),
            }
        });
        [self.program.clone()]
            .into_iter()
            .chain(self.words.iter().cloned())
            .chain(options)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// `program` is the first of the arguments, as the rule may call it.
    pub fn matches(&self, table: Table<'_>, program: &str, arguments: &[String], reading: Reading) -> bool {
        if !pattern::matches(&Spelled::of(&self.program), program) || path::base_name(program).is_empty() {
            return false;
        }
        let spellings = self.options.iter().flat_map(|(spellings, wanted)| {
            let sign = if wanted.pattern().is_some() { "=" } else { "" };
            spellings.split(' ').map(move |name| [name.trim_end_matches('='), sign].concat())
        });
        let (given, operands) = table.sorted(arguments, &spellings.collect::<Vec<_>>().join(" "));
        let is = |glob: &String, word: &String| pattern::matches(&Spelled::of(glob), word);
        let has_words = match reading {
            Reading::Wide => self.words.iter().all(|glob| operands.iter().any(|word| is(glob, word))),
            Reading::Narrow => {
                self.words.len() <= operands.len()
                    && self.words.iter().zip(&operands).all(|(glob, word)| is(glob, word))
            }
        };
        has_words && self.options.iter().all(|(spellings, wanted)| wanted.holds(spellings, &given, reading))
    }
}

impl Wanted {
    fn pattern(&self) -> Option<String> {
        match self {
            Self::Given(_) => None,
            Self::Number(number) => Some(number.to_string()),
            Self::Value(pattern) => Some(Spelled::of(pattern).into()),
        }
    }

    fn holds(&self, spellings: &str, given: &[Named], reading: Reading) -> bool {
        let is_it =
            |option: &&Named| spellings.split(' ').any(|name| option.names.contains(&name.trim_end_matches('=')));
        let values: Vec<&str> =
            given.iter().filter(is_it).map(|own| own.value.as_deref().unwrap_or_default()).collect();
        let Some(glob) = self.pattern() else {
            let is_on = values.last().is_some_and(|value| !is_among(value, "false 0 no none"));
            return matches!(self, Self::Given(wanted) if *wanted == is_on);
        };
        match reading {
            Reading::Wide => {
                values.iter().any(|value| pattern::matches(&glob, value) || could_be(value, &glob) && !is_known(value))
            }
            Reading::Narrow => {
                !values.is_empty() && values.iter().all(|value| is_known(value) && pattern::matches(&glob, value))
            }
        }
    }
}
