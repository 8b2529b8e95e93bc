//! How what two branches leave behind becomes one, and what that costs.

use std::cell::Cell;
use std::rc::Rc;

use imbl::ordmap::DiffItem;

use crate::text::{ANY, Flow, Text};

/// More possible values than this become one shape.
pub const MOST_VALUES: usize = 32;

/// Joining this many entries takes about as long as one step.
const ENTRIES_PER_STEP: usize = 2;

thread_local! {
    /// Entries that were joined and not yet paid for. States are joined in many places that have no shell at hand.
    static JOINED: Cell<usize> = const { Cell::new(0) };
}

pub type OrdMap<K, V> = imbl::GenericOrdMap<K, V, imbl::shared_ptr::RcK>;

/// How much a join may keep apart. Loops lower it until their state stops changing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    Values,
    Shape,
    Unknown,
}

pub fn count_joined(entries: usize) {
    JOINED.set(JOINED.get() + entries);
}

/// What the joins since the last call cost. A state that gathers many others comes to differ from each in everything.
pub fn take_join_steps() -> usize {
    JOINED.take() / ENTRIES_PER_STEP
}

pub fn join_maps<K: Ord + Clone, V: PartialEq>(
    mine: &mut OrdMap<K, Rc<V>>,
    theirs: &OrdMap<K, Rc<V>>,
    join: impl Fn(Option<&V>, Option<&V>) -> V,
) {
    if (mine.is_empty() && theirs.is_empty()) || mine.ptr_eq(theirs) {
        return;
    }
    // Built on theirs, a state that gathers others shares its entries with the latest, and need not compare them again.
    for difference in std::mem::replace(mine, theirs.clone()).diff(theirs) {
        let (key, joined) = match difference {
            DiffItem::Remove(key, only_mine) => (key, join(Some(only_mine), None)),
            DiffItem::Add(key, only_theirs) => (key, join(None, Some(only_theirs))),
            DiffItem::Update { old: (key, old), new: (_, new) } => (key, join(Some(old), Some(new))),
        };
        mine.insert(key.clone(), Rc::new(joined));
        count_joined(1);
    }
}

pub fn union<T: Clone + PartialEq>(mine: &[T], theirs: &[T]) -> Vec<T> {
    mine.iter().chain(theirs.iter().filter(|value| !mine.contains(value))).cloned().collect()
}

pub fn join_texts(mine: &[Text], theirs: &[Text], precision: Precision) -> Vec<Text> {
    let all = union(mine, theirs);
    match precision {
        _ if all.len() == mine.len() => all,
        Precision::Values if all.len() <= MOST_VALUES => all,
        Precision::Values | Precision::Shape => vec![Text::covering(&all)],
        Precision::Unknown => vec![Text::flowing(ANY, Flow::of(&all))],
    }
}
