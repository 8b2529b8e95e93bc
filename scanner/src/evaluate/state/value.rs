//! One possible value of a variable. Scalars and arrays have the same form.
//!
//! The order of an associative array is not known, so each element is tried first and last.

use std::rc::Rc;

use super::joining::{MOST_VALUES, Precision, union};
use crate::text::{Flow, Text};

#[derive(Clone, PartialEq)]
pub enum Value {
    /// Whatever the scanner's environment has.
    Inherited,
    /// Elements by key, in order. A scalar has the key `0`, and an unset variable has none.
    Keyed(Rc<Vec<(String, Text)>>),
    /// Any of these texts, at any index, any number of times.
    Open(Rc<Vec<Text>>),
}

impl Value {
    pub fn unset() -> Self {
        Self::Keyed(Rc::default())
    }

    pub fn scalar(text: Text) -> Self {
        Self::list([text])
    }

    pub fn list(texts: impl IntoIterator<Item = Text>) -> Self {
        Self::Keyed(Rc::new(texts.into_iter().enumerate().map(|(index, text)| (index.to_string(), text)).collect()))
    }

    pub fn open(text: Text) -> Self {
        Self::Open(Rc::new(vec![text]))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Inherited => 0,
            Self::Keyed(elements) => elements.len(),
            Self::Open(texts) => texts.len(),
        }
    }

    pub fn texts(&self) -> Vec<Text> {
        match self {
            Self::Inherited => Vec::new(),
            Self::Keyed(elements) => elements.iter().map(|(_, text)| text.clone()).collect(),
            Self::Open(texts) => texts.to_vec(),
        }
    }

    pub fn covering(values: &[Self], precision: Precision) -> Self {
        let mut texts: Vec<Text> = values.iter().flat_map(Self::texts).collect();
        let lists = values.iter().any(|value| !matches!(value, Self::Keyed(elements) if elements.len() <= 1));
        if precision == Precision::Unknown {
            return Self::open(Text::unknown(Flow::of(&texts)));
        }
        if let Some(columns) = lists.then(|| Self::covering_each_place(values)).flatten() {
            return Self::Open(Rc::new(columns));
        }
        texts = texts.iter().fold(Vec::new(), |kept, text| match kept.len() {
            ..MOST_VALUES => union(&kept, std::slice::from_ref(text)),
            _ => vec![Text::covering(kept.iter().chain([text]))],
        });
        if lists { Self::Open(Rc::new(texts)) } else { Self::scalar(Text::covering(&texts)) }
    }

    /// A list may become a command, so lists that disagree at some place cannot just be run together.
    fn covering_each_place(values: &[Self]) -> Option<Vec<Text>> {
        let lists: Vec<Vec<Text>> = values.iter().map(Self::texts).collect();
        let longest = lists.iter().max_by_key(|list| list.len())?;
        let agrees = |list: &Vec<Text>| list.iter().zip(longest).all(|(own, other)| own.value == other.value);
        if lists.iter().all(agrees) {
            return None;
        }
        let places = (0..longest.len()).map(|at| Text::covering(lists.iter().filter_map(|list| list.get(at))));
        let mut places: Vec<Text> = places.collect();
        let last = Text::covering(lists.iter().filter_map(|list| list.last()));
        if places.last() != Some(&last) {
            places.push(last);
        }
        Some(places)
    }
}
