//! The one option parser: clusters, attached values, `--name=value`, abbreviations and `--`.

use super::flag::Flags;
use super::{Flag, Role, Row};
use crate::effect::Reach;
use crate::text::{Text, is_among};

/// No subcommand is longer.
const MOST_WORDS: usize = 12;

/// A program's arguments, sorted into options and operands.
pub struct Call<'a> {
    pub row: &'a Row,
    /// As given, starting with the program's name.
    pub arguments: &'a [Text],
    pub options: Vec<Given>,
    pub operands: Vec<Text>,
    /// How many operands came before `--`, if that was given.
    pub separator: Option<usize>,
    /// The words with an option that the row does not have, each with how many options came before it.
    pub unknown: Vec<(usize, &'a Text)>,
}

pub struct Given {
    /// The spelling in the table, without its arity.
    pub name: &'static str,
    pub role: Role,
    pub value: Option<Text>,
}

impl Given {
    /// Many tools take a value for a switch, as in `--force=false`.
    pub fn is_on(&self) -> bool {
        self.value.as_ref().is_none_or(|value| !is_among(&value.to_lowercase(), "false f 0 no none"))
    }

    pub fn is(&self, flags: impl Flags) -> bool {
        flags.all().iter().any(|flag| flag.is_spelled(self.name))
    }
}

#[derive(Clone, Copy)]
struct Spelling {
    name: &'static str,
    arity: &'static str,
    role: Role,
}

/// The row's first spelling that starts with `start`, and that `fits`.
fn spelling(row: &Row, start: &str, fits: impl Fn(&str) -> bool) -> Option<Spelling> {
    row.all_options().find_map(|Flag { spellings: list, role }| {
        let mut at = 0;
        loop {
            at += list.as_bytes()[at..].windows(2).position(|pair| pair == &start.as_bytes()[..2])?;
            let written = &list[at..at + list[at..].bytes().take_while(|byte| *byte != b' ').count()];
            let (name, arity) = written.split_at(written.trim_end_matches(['=', '?']).len());
            if (at == 0 || list[..at].ends_with(' ')) && name.starts_with(start) && fits(name) {
                return Some(Spelling { name, arity, role });
            }
            at += written.len();
        }
    })
}

impl<'a> Call<'a> {
    pub fn parse(row: &'a Row, arguments: &'a [Text]) -> Self {
        let mut call =
            Self { row, arguments, options: Vec::new(), operands: Vec::new(), separator: None, unknown: Vec::new() };
        let mut rest = &arguments[1..];
        while let Some(argument) = rest.split_off_first() {
            if &**argument == "--" {
                call.separator = Some(call.operands.len());
                break;
            }
            if argument.len() > 1 && argument.starts_with('-') {
                call.option(argument, &mut rest);
                continue;
            }
            call.operands.push(argument.clone());
            if row.options_first && call.operands.len() >= row.operands.len() {
                break;
            }
        }
        call.operands.extend_from_slice(rest);
        call
    }

    fn option(&mut self, argument: &'a Text, rest: &mut &[Text]) {
        let (name, attached) =
            argument.split_once('=').map_or((&**argument, None), |(name, value)| (name, Some(value)));
        let long = (name.len() > 2).then(|| spelling(self.row, name, |own| own == name)).flatten();
        let abbreviated =
            || (name.starts_with("--") && !self.row.is_exact).then(|| spelling(self.row, name, |_| true)).flatten();
        if let Some(spelling) = long.or_else(abbreviated) {
            return self.take(spelling, attached.map(|value| argument.with(value)), rest);
        }
        let (first, unknown) = (self.options.len(), self.unknown.len());
        self.unknown.extend(argument.starts_with("--").then_some((first, argument)));
        for (at, letter) in argument.char_indices().skip(1).take_while(|_| !argument.starts_with("--")) {
            let short = [b'-', u8::try_from(letter).unwrap_or(u8::MAX)];
            let found = str::from_utf8(&short).ok().and_then(|short| spelling(self.row, short, |own| own.len() == 2));
            let Some(spelling) = found else {
                self.unknown.extend((self.unknown.len() == unknown).then_some((first, argument)));
                continue;
            };
            if spelling.arity.is_empty() {
                // Only a letter's last two uses can matter, which keeps the list short however long the cluster is.
                let mut uses = (first..self.options.len()).filter(|at| self.options[*at].name == spelling.name);
                if let (Some(earliest), Some(_)) = (uses.next(), uses.next()) {
                    self.options.remove(earliest);
                }
                self.take(spelling, None, rest);
                continue;
            }
            let attached = Some(&argument[at + 1..]).filter(|value| !value.is_empty());
            return self.take(spelling, attached.map(|value| argument.with(value)), rest);
        }
    }

    fn take(&mut self, Spelling { name, arity, role }: Spelling, mut value: Option<Text>, rest: &mut &[Text]) {
        for _ in usize::from(value.is_some())..arity.matches('=').count() {
            value = rest.split_off_first().cloned();
        }
        self.options.push(Given { name, role, value });
    }

    /// Applies each `--no-name` to the options before it, as git does. It holds for those that have a role.
    pub fn apply_negations(&mut self) {
        let mut cancelled = Vec::new();
        for (position, word) in &self.unknown {
            let opposite =
                word.strip_prefix("--no-").map_or_else(|| word.replacen("--", "--no-", 1), |name| format!("--{name}"));
            let is_named =
                |flag: &Flag| opposite.len() > 2 && flag.spellings.split(' ').any(|own| own.starts_with(&opposite));
            if let Some(flag) = self.row.all_options().filter(|flag| flag.role != Role::Text).find(is_named) {
                let is_cancelled = |at: &usize| self.options[*at].is(flag);
                cancelled.extend((0..*position.min(&self.options.len())).filter(is_cancelled));
            }
        }
        let mut places = 0..;
        self.options.retain(|_| places.next().is_some_and(|at| !cancelled.contains(&at)));
    }

    pub fn has(&self, flags: impl Flags) -> bool {
        self.last_of(flags).is_some()
    }

    /// Whether a switch was given, and not turned off again.
    pub fn is_on(&self, flags: impl Flags) -> bool {
        self.last_of(flags).is_some_and(Given::is_on)
    }

    /// The first operands as words, for matching a subcommand.
    pub fn words(&self) -> Vec<&str> {
        self.operands.iter().take(MOST_WORDS).map(|word| &**word).collect()
    }

    pub fn count(&self, flags: impl Flags) -> usize {
        self.options.iter().filter(|given| given.is(flags)).count()
    }

    /// Of options that override each other, the one that counts.
    pub fn last_of(&self, flags: impl Flags) -> Option<&Given> {
        self.options.iter().rfind(|given| given.is(flags))
    }

    pub fn values(&self, flags: impl Flags) -> impl Iterator<Item = &Text> {
        self.options.iter().filter(move |given| given.is(flags)).filter_map(|given| given.value.as_ref())
    }

    /// The last that was given.
    pub fn value(&self, flags: impl Flags) -> Option<&Text> {
        self.values(flags).last()
    }

    /// How much of each operand the call is about.
    pub fn reach(&self) -> Reach {
        if self.has_role(Role::Recursive) { Reach::Tree } else { Reach::Entry }
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.options.iter().any(|given| given.role == role)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Text> {
        self.options.iter().filter(move |given| given.role == role).filter_map(|given| given.value.as_ref())
    }

    /// The name that the program was called by.
    pub fn name(&self) -> &str {
        crate::path::base_name(&self.arguments[0])
    }
}

#[cfg(test)]
mod tests {
    use super::super::row::row;
    use super::*;

    #[test]
    fn every_spelling_of_an_option_gives_its_value() {
        const ROW: Row = row("x", "").options(&[("-o= --output= -out=", Role::Write)]).also("-v -k= --pair== -i?");
        let spellings =
            ["-o f a", "-of a", "-vof a", "a --output f", "--out=f a", "-out f a", "-k -o --pair 1 2 -iko -o f -- a"];
        for spelling in spellings {
            let arguments: Vec<Text> = ["x"].into_iter().chain(spelling.split(' ')).map(Text::new).collect();
            let call = Call::parse(&ROW, &arguments);
            assert_eq!(call.with_role(Role::Write).map(|file| &**file).collect::<Vec<_>>(), ["f"], "{spelling}");
            assert_eq!(call.operands, [Text::new("a")], "{spelling}");
        }
    }
}
