//! Assignments: to scalars, elements and whole arrays, under a variable's attributes.

use std::rc::Rc;

use crate::evaluate::Shell;
use crate::evaluate::state::declared::Attribute;
use crate::evaluate::state::definitions::{Defined, Definition};
use crate::evaluate::state::value::Value;
use crate::evaluate::state::variables::POSITIONAL;
use crate::loss::Choice;
use crate::syntax::Dialect;
use crate::syntax::tree::{Assigned, Assignment, Element, is_name};
use crate::text::{Text, is_known, is_open};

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
    Array(Vec<Element<Text>>),
}

impl Expanded {
    /// Reads `name=value`, `name+=value` or `name[subscript]=value` from text, as `declare` does.
    pub fn parse(text: &Text) -> Option<Self> {
        let after_subscript = |(at, _): &(usize, _)| text[..*at].trim_end_matches('+').ends_with(']');
        let has_subscript = text.find('[').is_some_and(|at| !text[..at].contains('='));
        let (sign, _) = text.match_indices('=').find(|sign| !has_subscript || after_subscript(sign))?;
        let (target, value) = text.split_at(sign);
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
    pub fn expand_assignment(&mut self, assignment: &Assignment) -> Expanded {
        let Assignment { name, index, append, value } = assignment;
        let value = match value {
            Assigned::Scalar(word) => Right::Scalar(self.expand_assigned(word)),
            Assigned::Array(elements) => {
                let mut expanded = Vec::new();
                for Element { key, append, value } in elements {
                    match key.as_ref().map(|key| self.expand_subscript(key)) {
                        key @ Some(_) => {
                            expanded.push(Element { key, append: *append, value: self.expand_assigned(value) })
                        }
                        None => expanded.extend(self.expand(value).into_iter().map(Element::from)),
                    }
                }
                Right::Array(expanded)
            }
        };
        if let Right::Scalar(text) = &value {
            self.trace_words(std::slice::from_ref(text));
        }
        let subscript = index.as_ref().map(|index| self.expand_subscript(index));
        Expanded { name: name.clone(), subscript, append: *append, value }
    }

    /// Assigns to a variable that is named at run time, as `read` and `printf -v` do.
    pub fn assign_by_name(&mut self, target: &Text, mut text: Text) {
        if let Some(nul) = text.find('\0').filter(|_| self.scope.dialect != Dialect::Zsh) {
            text.value.truncate(nul);
        }
        let (name, subscript) = split_subscript(target);
        if is_name(&name) {
            self.assign(Expanded { name, subscript, append: false, value: Right::Scalar(text) });
        } else if !is_known(&name) {
            self.forget_variables_like(&name);
        }
    }

    pub fn assign(&mut self, Expanded { name, subscript, append, value }: Expanded) {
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
        // An element that a reference stands for is assigned under its own name.
        if subscript.is_none()
            && self.state.variables.attribute(&name) == Attribute::Reference
            && let (array, subscript @ Some(_)) = split_subscript(&Text::new(self.referent(&name)))
        {
            self.deeper(|shell| {
                shell.assign(Expanded { name: array, subscript, append, value });
                Some(())
            });
            return;
        }
        let is_array = subscript.is_some() || matches!(value, Right::Array(_));
        let value = match value {
            Right::Scalar(mut text) => {
                // A key comes back from `${!name[@]}` as it was chosen.
                text.flow.picked |= subscript.as_ref().is_some_and(|key| Choice::of(key) == crate::loss::Choice::Swept);
                let fresh = subscript.is_none() && !append && !self.is_array(&name);
                let current = if fresh { Value::unset() } else { self.value(&name) };
                let key =
                    subscript.map_or(Some("0".into()), |subscript| self.key_to_change(&name, &current, &subscript));
                self.spend(current.len() / 16);
                self.with_assigned(&name, current, key, text, append)
            }
            Right::Array(elements) => {
                let mut array = if append { self.value(&name) } else { Value::unset() };
                self.spend(array.len() / 16);
                let (referent, mut next) = (self.referent(&name), next_index(&array));
                for Element { key, append, value: text } in self.paired(&referent, elements) {
                    let key = match key {
                        Some(subscript) => self.key(&name, &array, &subscript),
                        // An unknown word may be any number of elements.
                        None if is_open(&text) || text.flow.partial => None,
                        None if self.state.variables.attribute(&referent) == Attribute::Associative => None,
                        None => next,
                    };
                    next = key.as_ref().and_then(|key| Some(key.parse::<i64>().ok()?.checked_add(1)?.to_string()));
                    if !self.spend(1 + array.len() / 256) {
                        break;
                    }
                    array = self.with_assigned(&name, array, key, text, append);
                }
                array
            }
        };
        if is_array { self.store_array(&name, value) } else { self.store(&name, value) }
    }

    /// zsh takes `1=x` and `argv[1]=x`, which may also add empty parameters before that one.
    fn assign_position(&mut self, text: Text, append: bool) {
        let all = self.value(POSITIONAL);
        let all = self.with_assigned(POSITIONAL, all, None, text, append);
        self.store(POSITIONAL, all);
    }

    /// The value of a variable once one element is assigned or added to. Without a key, that may be any element.
    fn with_assigned(&mut self, name: &str, mut array: Value, key: Option<String>, text: Text, append: bool) -> Value {
        let old = match (&array, &key) {
            _ if !append => None,
            (Value::Keyed(all), Some(key)) => all.iter().rfind(|(own, _)| own == key).map(|(_, old)| old.clone()),
            (_, _) if array.len() == 0 => None,
            _ => {
                let old = Text::covering(&array.texts());
                // The element may also be a new one.
                array = self.with_assigned(name, array, None, text.clone(), false);
                Some(old)
            }
        };
        self.spend(old.as_ref().map_or(0, |old| old.len() / 1024));
        with_element(array, key, self.converted(name, old, text))
    }

    /// Some arrays are views of the shell's own tables, or of the disk.
    fn assign_special(&mut self, name: &str, key: &Text, text: &Text) {
        match (name, self.scope.dialect) {
            ("BASH_ALIASES", _) | ("aliases" | "galiases", Dialect::Zsh) => self.define_alias(key, text.clone()),
            ("BASH_CMDS", _) | ("commands", Dialect::Zsh) => {
                self.state.definitions.define(Defined::Hashed, key, Definition::Text(text.clone()))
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
    fn paired(&self, name: &str, elements: Vec<Element<Text>>) -> Vec<Element<Text>> {
        let is_one_word = |own: &Element<Text>| own.key.is_none() && !is_open(&own.value) && !own.value.flow.partial;
        if self.state.variables.attribute(name) != Attribute::Associative || !elements.iter().all(is_one_word) {
            return elements;
        }
        elements
            .chunks(2)
            .map(|pair| Element {
                key: Some(pair[0].value.clone()),
                ..pair.get(1).map(|own| own.value.clone()).unwrap_or_default().into()
            })
            .collect()
    }

    pub fn is_array(&mut self, name: &str) -> bool {
        let name = self.referent(name);
        let several = |value: &Value| match value {
            Value::Keyed(elements) => elements.iter().any(|(key, _)| key != "0"),
            Value::Open(texts) => texts.len() > 1,
            Value::Inherited => false,
        };
        let variable = self.state.variables.get(name.as_str());
        self.scope.dialect != Dialect::Zsh && variable.is_some_and(|variable| variable.possible().iter().any(several))
    }
}

fn next_index(array: &Value) -> Option<String> {
    let Value::Keyed(elements) = array else { return None };
    Some(elements.last().map_or(Some(0), |(key, _)| key.parse::<i64>().ok()?.checked_add(1))?.to_string())
}

fn with_element(array: Value, key: Option<String>, text: Text) -> Value {
    match (array, key) {
        (Value::Keyed(mut shared), Some(key)) if shared.len() < MOST_ELEMENTS && is_known(&key) => {
            let elements = Rc::make_mut(&mut shared);
            match elements.iter_mut().rfind(|(own, _)| *own == key) {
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
