//! The variables that a command has touched. The positional parameters are the array `@`.

use std::collections::BTreeMap;
use std::rc::Rc;

use imbl::ordmap::DiffItem;

use super::declared::{Attribute, Declared};
use super::joining::{MOST_VALUES, OrdMap, Precision, join_maps, union};
use super::value::Value;
use crate::text::Text;

pub const POSITIONAL: &str = "@";

/// A variable that a local one or a command's own assignment hides for a while.
pub type Hidden = (Rc<str>, Option<Rc<Variable>>);

/// A name that is not here has what the shell or the scanner's environment gives it. One that is here has at least one
/// possible value, and joins and assignments put a shape in place of more than [`MOST_VALUES`].
#[derive(Clone, Default, PartialEq)]
pub struct Variables(OrdMap<Rc<str>, Rc<Variable>>);

#[derive(Clone, PartialEq)]
pub struct Variable {
    possible: Vec<Value>,
    declared: Declared,
    /// What another branch made of it.
    or_declared: Option<Declared>,
    export: Export,
    readonly: bool,
    /// A trap may give it one of its earlier values again at any time.
    is_trapped: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Export {
    No,
    Yes,
    Perhaps,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Variable> {
        self.0.get(name).map(|variable| &**variable)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Variable)> {
        self.0.iter().map(|(name, variable)| (&**name, &**variable))
    }

    pub fn attribute(&self, name: &str) -> Attribute {
        self.get(name).map_or(Attribute::Plain, |variable| variable.declared.attribute)
    }

    /// The variable, to be changed. One that the command has not touched starts out as `environment` has it.
    pub fn edit(&mut self, name: &str, environment: &BTreeMap<String, String>) -> &mut Variable {
        let untouched = || {
            let export = if environment.contains_key(name) { Export::Yes } else { Export::No };
            Rc::new(Variable { export, ..Variable::inherited() })
        };
        Rc::make_mut(self.0.entry(name.into()).or_insert_with(untouched))
    }

    /// Gives the variable back to the shell or the environment.
    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn hide(&self, name: &str) -> Hidden {
        (name.into(), self.0.get(name).cloned())
    }

    pub fn reveal(&mut self, hidden: &[Hidden]) {
        for (name, variable) in hidden.iter().rev() {
            match variable {
                Some(variable) => self.0.insert(name.clone(), variable.clone()),
                None => self.0.remove(name),
            };
        }
    }

    /// Keeps only what a new process would inherit.
    pub fn keep_exported(&mut self, environment: &BTreeMap<String, String>) {
        for (name, variable) in self.0.clone() {
            match variable.export {
                _ if matches!(&*name, "IFS" | "PWD" | POSITIONAL) => self.remove(&name),
                Export::No if environment.contains_key(&*name) => self.edit(&name, environment).unset(),
                Export::No => self.remove(&name),
                Export::Perhaps => self.edit(&name, environment).may_also_be(&[Value::unset()]),
                Export::Yes => {
                    let inherited = self.edit(&name, environment);
                    (inherited.readonly, inherited.declared, inherited.or_declared) =
                        (false, Declared::default(), None);
                }
            }
        }
    }

    /// Marks what a trap's action has changed since `before`, which it may change again at any time.
    pub fn mark_trapped(&mut self, before: &Self) {
        for change in before.0.diff(&self.0.clone()) {
            if let DiffItem::Add(name, variable) | DiffItem::Update { new: (name, variable), .. } = change {
                self.0.insert(name.clone(), Rc::new(Variable { is_trapped: true, ..(**variable).clone() }));
            }
        }
    }

    /// Whether nothing was edited since the one was copied from the other. This compares no values.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }

    pub fn join(&mut self, other: &Self, precision: Precision) {
        join_maps(&mut self.0, &other.0, |mine, theirs| Variable::join(mine, theirs, precision));
    }
}

impl Variable {
    fn inherited() -> Self {
        Self {
            possible: vec![Value::Inherited],
            declared: Declared::default(),
            or_declared: None,
            export: Export::No,
            readonly: false,
            is_trapped: false,
        }
    }

    pub fn exported(text: Text) -> Self {
        Self { possible: vec![Value::scalar(text)], export: Export::Yes, ..Self::inherited() }
    }

    pub fn possible(&self) -> &[Value] {
        &self.possible
    }

    pub fn declared(&self) -> Declared {
        self.declared
    }

    /// What another branch declared it to be.
    pub fn or_declared(&self) -> Option<Declared> {
        self.or_declared
    }

    pub fn export(&self) -> Export {
        self.export
    }

    /// An assignment fails on a read-only variable, and on references that lead in a circle.
    pub fn may_refuse(&self) -> bool {
        self.readonly || self.declared.attribute == Attribute::Reference
    }

    pub fn assign(&mut self, value: Value) {
        if self.declared.attribute == Attribute::Indexed {
            self.declared.attribute = Attribute::Plain;
        }
        // Assigning to a read-only variable fails, unless it only may be one.
        let was_alone = self.possible.len() == 1;
        self.possible.retain(|old| self.is_trapped || (self.readonly && (was_alone || *old != Value::Inherited)));
        self.may_also_be(&[value]);
        if self.possible.len() > MOST_VALUES {
            self.possible = vec![Value::covering(&self.possible, Precision::Shape)];
        }
    }

    pub fn unset(&mut self) {
        if self.readonly {
            self.may_also_be(&[Value::unset()]);
        } else {
            *self = Self { possible: vec![Value::unset()], ..Self::inherited() };
        }
    }

    /// Leaves one value, whatever the variable's attributes say.
    pub fn settle_on(&mut self, value: Value) {
        self.possible = vec![value];
    }

    pub fn may_also_be(&mut self, values: &[Value]) {
        self.possible = union(&self.possible, values);
    }

    /// Leaves one declaration.
    pub fn settle_declaration(&mut self, declared: Declared) {
        (self.declared, self.or_declared) = (declared, None);
    }

    /// Changes the declaration of every branch.
    pub fn declare(&mut self, change: impl Fn(&mut Declared)) {
        [&mut self.declared].into_iter().chain(&mut self.or_declared).for_each(change);
        self.or_declared.take_if(|other| *other == self.declared);
    }

    pub fn set_attribute(&mut self, attribute: Attribute) {
        self.declared.attribute = attribute;
    }

    pub fn set_export(&mut self, export: Export) {
        self.export = export;
    }

    pub fn make_readonly(&mut self) {
        self.readonly = true;
    }

    pub fn join(mine: Option<&Self>, theirs: Option<&Self>, precision: Precision) -> Self {
        let inherited = Self::inherited();
        let export = match (mine, theirs) {
            (Some(mine), Some(theirs)) if mine.export != theirs.export => Export::Perhaps,
            _ => mine.or(theirs).map_or(Export::No, |variable| variable.export),
        };
        let (mine, theirs) = (mine.unwrap_or(&inherited), theirs.unwrap_or(&inherited));
        let mut possible = union(&mine.possible, &theirs.possible);
        if possible.len() > mine.possible.len() && (precision != Precision::Values || possible.len() > MOST_VALUES) {
            let is_set = |value: &Value| value.len() > 0;
            let (set, unset): (Vec<_>, Vec<_>) = possible.into_iter().partition(is_set);
            possible = [Value::covering(&set, precision)].into_iter().chain(unset).collect();
        }
        let (declared, or_declared) =
            Declared::join([Some(mine.declared), mine.or_declared, Some(theirs.declared), theirs.or_declared]);
        Self {
            possible,
            declared,
            or_declared,
            export,
            readonly: mine.readonly || theirs.readonly,
            is_trapped: mine.is_trapped || theirs.is_trapped,
        }
    }
}
