//! Names that stand for code: functions, aliases, hashed programs and traps.

use std::rc::Rc;

use super::joining::{OrdMap, join_maps, union};
use crate::effect::Standing;
use crate::syntax::tree::{Command, Span};
use crate::text::Text;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Defined {
    Function,
    Alias,
    /// By `hash -p`.
    Hashed,
    /// By zsh's `functions -M`, for arithmetic to call.
    Math,
    /// A function, by `readonly -f`.
    Frozen,
    Trap,
}

/// One possible meaning of a name.
#[derive(Clone)]
pub enum Definition {
    None,
    Text(Text),
    Function { body: Rc<Command>, site: Option<Span>, standing: Standing },
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Text(mine), Self::Text(theirs)) => mine == theirs,
            (Self::Function { body: mine, .. }, Self::Function { body: theirs, .. }) => Rc::ptr_eq(mine, theirs),
            _ => false,
        }
    }
}

/// A name that one branch defines and another does not has [`Definition::None`] among its meanings.
#[derive(Clone, Default, PartialEq)]
pub struct Definitions(OrdMap<(Defined, Rc<str>), Rc<Vec<Definition>>>);

impl Definitions {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, kind: Defined, name: &str) -> Option<Rc<Vec<Definition>>> {
        // Most commands define nothing, and are spared making the key.
        if self.is_empty() { None } else { self.0.get(&(kind, name.into())).cloned() }
    }

    pub fn set(&mut self, kind: Defined, name: &str, possible: Rc<Vec<Definition>>) {
        self.0.insert((kind, name.into()), possible);
    }

    pub fn remove(&mut self, kind: Defined, name: &str) -> Option<Rc<Vec<Definition>>> {
        self.0.remove(&(kind, name.into()))
    }

    /// A function that may be read-only also keeps its earlier meanings.
    pub fn define(&mut self, kind: Defined, name: &str, definition: Definition) {
        let is_frozen = kind == Defined::Function && self.get(Defined::Frozen, name).is_some();
        let kept = self.get(kind, name).filter(|_| is_frozen).unwrap_or_default();
        self.set(kind, name, union(&kept, &[definition]).into());
    }

    /// The function may be gone from here on.
    pub fn doubt_function(&mut self, name: &str) {
        if let Some(possible) = self.get(Defined::Function, name) {
            self.set(Defined::Function, name, union(&possible, &[Definition::None]).into());
        }
    }

    /// Any function may be gone from here on. Returns how many there are.
    pub fn doubt_functions(&mut self) -> usize {
        let names = self.names(Defined::Function);
        names.iter().for_each(|name| self.doubt_function(name));
        names.len()
    }

    /// Keeps what a new shell may inherit, which is the functions if they were exported.
    pub fn keep_inherited(&mut self) {
        for (kind, name) in self.0.keys().cloned().collect::<Vec<_>>() {
            match kind {
                Defined::Function => self.doubt_function(&name),
                _ => self.set(kind, &name, vec![Definition::None].into()),
            }
        }
    }

    fn names(&self, kind: Defined) -> Vec<Rc<str>> {
        let from_kind_on = self.0.range((kind, Rc::<str>::from(""))..);
        from_kind_on.take_while(|((own, _), _)| *own == kind).map(|((_, name), _)| name.clone()).collect()
    }

    pub fn has_traps(&self) -> bool {
        // Traps sort last.
        self.0.keys().next_back().is_some_and(|(kind, _)| *kind == Defined::Trap)
    }

    /// Removes every trap, and returns the possible actions of each.
    pub fn take_traps(&mut self) -> Vec<Rc<Vec<Definition>>> {
        let events = if self.has_traps() { self.names(Defined::Trap) } else { Vec::new() };
        events.iter().rev().filter_map(|event| self.remove(Defined::Trap, event)).collect()
    }

    pub fn join(&mut self, other: &Self) {
        join_maps(&mut self.0, &other.0, |mine, theirs| {
            let undefined = vec![Definition::None];
            union(mine.unwrap_or(&undefined), theirs.unwrap_or(&undefined))
        });
    }
}
