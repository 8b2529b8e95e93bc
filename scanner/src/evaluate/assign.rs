//! Assignments: to scalars, elements and whole arrays, under a variable's attributes.

use std::rc::Rc;

use super::Shell;
use super::state::{Defined, Definition};
use super::variables::{Attribute, POSITIONAL, Value};
use crate::syntax::Dialect;
use crate::syntax::tree::{Assigned, Assignment, is_name};
use crate::text::{NUMBER, Text, is_known, is_open};

/// A longer array keeps only the shape of its elements, so that appending stays cheap.
const MOST_ELEMENTS: usize = 1024;

/// An assignment with its words expanded.
pub struct Expanded {
    pub name: String,
    pub subscript: Option<Text>,
    pub append: bool,
    pub value: Right,
}

pub enum Right {
    Scalar(Text),
    Array(Vec<(Option<Text>, Text)>),
}

impl Expanded {
    /// Reads `name=value`, `name+=value` or `name[subscript]=value` from text, as `declare` does.
    pub fn parse(text: &Text) -> Option<Self> {
        let subscript_end = text.find('[').filter(|at| !text[..*at].contains('=')).and_then(|_| text.find("]="));
        let (target, value) = text.split_at(subscript_end.map(|at| at + 1).or_else(|| text.find('='))?);
        let (name, subscript) = split_subscript(&text.with(target.strip_suffix('+').unwrap_or(target)));
        Some(Self { name, subscript, append: target.ends_with('+'), value: Right::Scalar(text.with(&value[1..])) })
    }
}

pub fn is_position(name: &str) -> bool {
    name.parse::<u32>().is_ok_and(|position| position > 0)
}

pub fn split_subscript(target: &Text) -> (String, Option<Text>) {
    match target.strip_suffix(']').and_then(|target| target.split_once('[')) {
        Some((name, subscript)) => (name.into(), Some(target.with(subscript))),
        None => (target.value.clone(), None),
    }
}

impl Shell<'_> {
    pub(super) fn expand_assignment(&mut self, assignment: &Assignment) -> Expanded {
        let Assignment { name, index, append, value } = assignment;
        let value = match value {
            Assigned::Scalar(word) => Right::Scalar(self.expand_assigned(word)),
            Assigned::Array(elements) => {
                let mut expanded = Vec::new();
                for (key, word) in elements {
                    match key {
                        Some(key) => expanded.push((Some(self.expand_one(key)), self.expand_one(word))),
                        None => expanded.extend(self.expand(word).into_iter().map(|text| (None, text))),
                    }
                }
                Right::Array(expanded)
            }
        };
        if let Right::Scalar(text) = &value {
            self.trace_words(std::slice::from_ref(text));
        }
        let subscript = index.as_ref().map(|index| self.expand_one(index));
        Expanded { name: name.clone(), subscript, append: *append, value }
    }

    /// Assigns to a variable that is named at run time, as `read` and `printf -v` do.
    pub(super) fn assign_by_name(&mut self, target: &Text, text: Text) {
        let (name, subscript) = split_subscript(target);
        if is_name(&name) {
            self.assign(Expanded { name, subscript, append: false, value: Right::Scalar(text) });
        } else if is_open(&name) {
            self.forget_variables();
        }
    }

    pub(super) fn assign(&mut self, Expanded { name, subscript, append, value }: Expanded) {
        if subscript.is_some() && matches!(value, Right::Array(_)) {
            self.may_abandon();
        }
        if name == "PS4"
            && let Right::Scalar(prompt) = &value
        {
            // Under `set -x` this is expanded before every command.
            self.in_child(|shell| drop(shell.expand_again(prompt)));
        }
        if self.scope.dialect == Dialect::Zsh
            && (is_position(&name) || name == "argv" && subscript.is_some())
            && let Right::Scalar(text) = value
        {
            return self.assign_position(text, append);
        }
        if let (Some(key), Right::Scalar(text)) = (&subscript, &value) {
            self.assign_special(&name, key, text);
        }
        let is_array = subscript.is_some() || matches!(value, Right::Array(_));
        let value = match value {
            Right::Scalar(text) => {
                let fresh = subscript.is_none() && !append && !self.is_array(&name);
                let current = if fresh { Value::unset() } else { self.value(&name) };
                let key =
                    subscript.map_or(Some("0".into()), |subscript| self.key_to_change(&name, &current, &subscript));
                self.spend(current.len() / 16);
                let text = self.converted(&name, text);
                with_element(current, key, text, append)
            }
            Right::Array(elements) => {
                let mut array = if append { self.value(&name) } else { Value::unset() };
                self.spend(array.len() / 16);
                for (subscript, text) in self.paired(&name, elements) {
                    let key = match subscript {
                        Some(subscript) => self.key(&name, &array, &subscript),
                        // An unknown word may be any number of elements.
                        None if is_open(&text) || text.flow.partial => None,
                        None if self.attribute(&name) == Attribute::Associative => None,
                        None => next_index(&array),
                    };
                    if !self.spend(1 + array.len() / 256) {
                        break;
                    }
                    array = with_element(array, key, self.converted(&name, text), false);
                }
                array
            }
        };
        if is_array { self.store_array(&name, value) } else { self.store(&name, value) }
    }

    /// zsh takes `1=x` and `argv[1]=x`, which may also add empty parameters before that one.
    fn assign_position(&mut self, text: Text, append: bool) {
        let all = self.value(POSITIONAL);
        self.store(POSITIONAL, with_element(all, None, text, append));
    }

    /// Some arrays are views of the shell's own tables, or of the disk.
    fn assign_special(&mut self, name: &str, key: &Text, text: &Text) {
        match (name, self.scope.dialect) {
            ("BASH_ALIASES", _) | ("aliases" | "galiases", Dialect::Zsh) => self.define_alias(key, text.clone()),
            ("BASH_CMDS", _) | ("commands", Dialect::Zsh) => {
                self.define(Defined::Hashed, key, Definition::Text(text.clone()))
            }
            ("functions", Dialect::Zsh) => {
                let outcome = self.eval(&text.with(format!("{}() {{\n{}\n}}", key.value, text.value)));
                self.settle(outcome);
            }
            ("mapfile", Dialect::Zsh) => self.write(key, text),
            _ => {}
        }
    }

    /// An associative array takes a plain list as keys and values in turn.
    fn paired(&self, name: &str, elements: Vec<(Option<Text>, Text)>) -> Vec<(Option<Text>, Text)> {
        let is_one_word = |(key, text): &(Option<Text>, Text)| key.is_none() && !is_open(text) && !text.flow.partial;
        if self.attribute(name) != Attribute::Associative || !elements.iter().all(is_one_word) {
            return elements;
        }
        elements
            .chunks(2)
            .map(|pair| (Some(pair[0].1.clone()), pair.get(1).map(|(_, text)| text.clone()).unwrap_or_default()))
            .collect()
    }

    pub(super) fn is_array(&mut self, name: &str) -> bool {
        let name = self.referent(name);
        let several = |value: &Value| matches!(value, Value::Keyed(elements) if elements.iter().any(|e| e.0 != "0"));
        let variable = self.state.variables.get(name.as_str());
        self.scope.dialect != Dialect::Zsh && variable.is_some_and(|variable| variable.possible.iter().any(several))
    }

    fn converted(&mut self, name: &str, text: Text) -> Text {
        let name = self.referent(name);
        match self.attribute(&name) {
            Attribute::Plain | Attribute::Indexed | Attribute::Associative | Attribute::Reference => text,
            Attribute::Lower => text.with(text.to_lowercase()),
            Attribute::Upper => text.with(text.to_uppercase()),
            Attribute::Integer => {
                // The attribute may hold on only some of the branches that lead here.
                self.may_be_skipped(|shell| shell.arithmetic_in_word(&text));
                Text::new(NUMBER)
            }
        }
    }
}

fn next_index(array: &Value) -> Option<String> {
    let Value::Keyed(elements) = array else { return None };
    Some(elements.last().map_or(Some(0), |(key, _)| key.parse::<i64>().ok()?.checked_add(1))?.to_string())
}

fn with_element(array: Value, key: Option<String>, mut text: Text, append: bool) -> Value {
    match (array, key) {
        (Value::Keyed(mut shared), Some(key)) if shared.len() < MOST_ELEMENTS && is_known(&key) => {
            let elements = Rc::make_mut(&mut shared);
            match elements.iter_mut().rfind(|(own, _)| *own == key) {
                Some((_, existing)) if append => existing.push(&text),
                Some((_, existing)) => *existing = text,
                None => {
                    let index = key.parse::<i64>().ok();
                    elements.insert(elements.partition_point(|(own, _)| own.parse().ok() <= index), (key, text));
                }
            }
            Value::Keyed(shared)
        }
        (array, _) => {
            let mut texts = match array {
                Value::Open(texts) => Rc::unwrap_or_clone(texts),
                keyed => keyed.texts(),
            };
            if append && !texts.is_empty() {
                text = Text::join(&[Text::covering(&texts), text], "");
            }
            if !texts.contains(&text) {
                texts.push(text);
            }
            if texts.len() >= MOST_ELEMENTS {
                texts = vec![Text::covering(&texts)];
            }
            Value::Open(Rc::new(texts))
        }
    }
}
