//! What a policy file says of a program: a row of its own, or the arguments that a rule looks for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::row::{Output, row};
use super::{Call, Flag, Role, Row, Table};
use crate::text::{Text, is_among};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Declaration {
    pub name: String,
    /// By position. The last goes for all further operands.
    #[serde(default)]
    operands: Vec<Meaning>,
    /// By their spellings, as a row has them.
    #[serde(default)]
    options: BTreeMap<String, Meaning>,
}

/// The roles that a policy may give.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Meaning {
    Text,
    Read,
    Use,
    Write,
    Edit,
    Delete,
    Enter,
    Script,
    Command,
    Recursive,
    DryRun,
}

#[derive(Clone)]
pub struct Declared {
    pub declaration: Declaration,
    row: &'static Row,
}

/// One option of a call, under all its names.
pub struct Named {
    pub names: Vec<&'static str>,
    pub value: Option<String>,
}

impl Meaning {
    fn role(self) -> Role {
        match self {
            Self::Text => Role::Text,
            Self::Read => Role::Read,
            Self::Use => Role::Use,
            Self::Write => Role::Write,
            Self::Edit => Role::Edit,
            Self::Delete => Role::Delete,
            Self::Enter => Role::Enter,
            Self::Script => Role::Script,
            Self::Command => Role::Command,
            Self::Recursive => Role::Recursive,
            Self::DryRun => Role::DryRun,
        }
    }

    fn is_a_switch(self) -> bool {
        matches!(self, Self::Recursive | Self::DryRun)
    }
}

/// Rows are constants, so what a policy adds lives as long as the program. Each text is kept once.
fn lasting(text: &str) -> &'static str {
    static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let lasting = kept.get(text).copied().unwrap_or_else(|| String::from(text).leak());
    kept.insert(lasting);
    lasting
}

pub fn check_spellings(spellings: &str) -> Result<(), String> {
    let is_option =
        |word: &str| word.starts_with('-') && word.is_ascii() && !word.trim_matches(['-', '=', '?']).is_empty();
    match spellings.split(' ').all(is_option) {
        true => Ok(()),
        false => Err(format!("{spellings:?} is no option: write its spellings with single spaces, as in \"-e --env\"")),
    }
}

impl Declared {
    pub fn new(declaration: Declaration) -> Result<Self, String> {
        static ROWS: Mutex<BTreeMap<Declaration, &Row>> = Mutex::new(BTreeMap::new());
        declaration.check().map_err(|cause| format!("in the program `{}`, {cause}", declaration.name))?;
        let mut rows = ROWS.lock().unwrap_or_else(PoisonError::into_inner);
        let row = *rows.entry(declaration.clone()).or_insert_with(|| Box::leak(declaration.row().into()));
        Ok(Self { declaration, row })
    }

    /// Takes the place of the built-in row of the same names.
    pub fn replacing(row: &'static Row) -> Self {
        Self {
            declaration: Declaration { name: row.name().into(), operands: Vec::new(), options: BTreeMap::new() },
            row,
        }
    }

    pub(super) fn row_named(&self, name: &str) -> Option<&'static Row> {
        is_among(name, self.row.names).then_some(self.row)
    }
}

impl Declaration {
    fn check(&self) -> Result<(), String> {
        if self.name.is_empty() || self.name.contains(|c: char| c == '/' || c.is_whitespace()) {
            return Err("the name must be one word, without a directory".into());
        }
        if self.operands.iter().any(|own| own.is_a_switch())
            || self.options.values().any(|own| *own == Meaning::Command)
        {
            return Err("only an option can be `recursive` or `dry-run`, and only an operand a `command`".into());
        }
        self.options.keys().try_for_each(|spellings| check_spellings(spellings))
    }

    fn row(&self) -> Row {
        let flag = |(spellings, own): (&String, &Meaning)| {
            // What is done with a value shows that there is one.
            let needs_sign = |word: &str| !own.is_a_switch() && *own != Meaning::Text && !word.ends_with(['=', '?']);
            let words = spellings.split(' ').map(|word| [word, if needs_sign(word) { "=" } else { "" }].concat());
            Flag::new(lasting(&words.collect::<Vec<_>>().join(" "))).role(own.role())
        };
        let mut operands: Vec<Role> = self.operands.iter().map(|own| own.role()).collect();
        operands.extend(operands.is_empty().then_some(Role::Text));
        let reads = self.operands.iter().chain(self.options.values()).any(|own| *own == Meaning::Read);
        let plain =
            row(lasting(&self.name), "").takes_secrets().prints(if reads { Output::Derived } else { Output::Unknown });
        Row {
            is_declared: true,
            options_first: operands.contains(&Role::Command),
            ..plain.operands(operands.leak()).flags(self.options.iter().map(flag).collect::<Vec<_>>().leak())
        }
    }
}

impl Table<'_> {
    /// A command's options and operands, as far as its row and these further spellings tell them apart.
    pub fn sorted(self, arguments: &[String], spellings: &str) -> (Vec<Named>, Vec<String>) {
        let known = self.row(crate::path::base_name(&arguments[0])).copied().unwrap_or(row("", ""));
        let other_options = lasting(&format!("{} {spellings}", known.other_options));
        let row = Row { other_options, options_first: false, ..known };
        let arguments: Vec<Text> = arguments.iter().map(Text::new).collect();
        let call = Call::parse(&row, &arguments);
        let named = |given: &super::options::Given| {
            // A flag with several long names stands for several options.
            let is_one = |flag: &&Flag| row.is_declared || flag.spellings.matches("--").count() == 1;
            let flag = row.flags.iter().filter(is_one).find(|flag| flag.is_spelled(given.name));
            let names = flag.map_or(given.name, |flag| flag.spellings).split(' ');
            Named {
                names: names.map(|name| name.trim_end_matches(['=', '?'])).collect(),
                value: given.value.as_ref().map(|value| value.value.clone()),
            }
        };
        (call.options.iter().map(named).collect(), call.operands.iter().map(|word| word.value.clone()).collect())
    }
}
