//! Follows references between variables, and converts what a variable is given as it was declared to.

use crate::evaluate::Shell;
use crate::evaluate::state::declared::{Attribute, Conversion, Declared};
use crate::evaluate::state::value::Value;
use crate::evaluate::state::variables::POSITIONAL;
use crate::syntax::Dialect;
use crate::text::{ANY, NUMBER, Text};

/// bash follows this many references.
const MOST_REFERENCES: usize = 8;

impl Shell<'_> {
    /// Where branches have declared a variable differently, settles on one for the rest of this command.
    fn choose_declaration(&mut self, name: &str) {
        let Some(variable) = self.state.variables.get(name) else { return };
        let (own, Some(other)) = (variable.declared(), variable.or_declared()) else { return };
        let declared = match self.choose(2) {
            Some(0) => own,
            Some(_) => other,
            None => Declared { conversion: Conversion::Unknown, ..own },
        };
        self.edit(name).settle_declaration(declared);
    }

    /// The variable or element that `name` stands for, through any references. It may have holes.
    pub fn referent(&mut self, name: &str) -> String {
        if name == "argv" && self.scope.dialect == Dialect::Zsh {
            return POSITIONAL.into();
        }
        let mut name = name.to_owned();
        for _ in 0..=MOST_REFERENCES {
            self.choose_declaration(&name);
            if self.state.variables.attribute(&name) != Attribute::Reference {
                return name;
            }
            let Some(target) = self.own_value(&name).texts().into_iter().next() else { return name };
            // In a function, a reference to its own name leads to the variable that it hides.
            name = if target.value == name { ANY.into() } else { target.value };
        }
        ANY.into()
    }

    /// What a variable holds once it is given `text`, or has that added to `old`.
    pub fn converted(&mut self, name: &str, old: Option<Text>, mut text: Text) -> Text {
        let name = self.referent(name);
        let conversion = self.state.variables.get(name.as_str()).map(|variable| variable.declared().conversion);
        if let Some(old) = old.clone().filter(|_| conversion != Some(Conversion::Integer)) {
            let more = std::mem::replace(&mut text, old);
            text.push(&more);
        }
        match conversion.unwrap_or_default() {
            Conversion::None => text,
            Conversion::Lower => text.with(text.to_lowercase()),
            Conversion::Upper => text.with(text.to_uppercase()),
            Conversion::Integer => {
                let start = old.map_or(Some(0), |old| self.arithmetic_in_word(&old));
                let sum = start.zip(self.arithmetic_in_word(&text)).and_then(|(start, more)| start.checked_add(more));
                Text::new(sum.map_or(NUMBER.into(), |sum| sum.to_string()))
            }
            Conversion::Unknown => {
                self.may_be_skipped(|shell| shell.arithmetic_in_word(&text));
                text.with(ANY)
            }
        }
    }

    /// Makes a reference stand for another variable.
    pub fn refer(&mut self, name: &str, target: Text) {
        self.edit(name).settle_on(Value::scalar(target));
    }
}
