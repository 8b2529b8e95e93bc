//! What `declare` can make of a variable: an array, a reference to another, or one that converts what it is given.

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Attribute {
    #[default]
    Plain,
    /// Only zsh tells an array of one element from a scalar.
    Indexed,
    Associative,
    Reference,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Conversion {
    #[default]
    None,
    Integer,
    Lower,
    Upper,
    /// One that is not followed, such as zsh's padding.
    Unknown,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Declared {
    pub attribute: Attribute,
    pub conversion: Conversion,
}

impl Declared {
    /// One or two that stand for all of these.
    pub fn join(all: [Option<Self>; 4]) -> (Self, Option<Self>) {
        let mut all = all.into_iter().flatten();
        let (mut first, mut second) = (all.next().unwrap_or_default(), None);
        for next in all {
            let is_scalar_or_list = |own: Self| matches!(own.attribute, Attribute::Plain | Attribute::Indexed);
            if is_scalar_or_list(first) && is_scalar_or_list(next) && first.conversion == next.conversion {
                first = if next.attribute == Attribute::Indexed { next } else { first };
            } else if next != first && *second.get_or_insert(next) != next {
                first.conversion = Conversion::Unknown;
            }
        }
        (first, second)
    }
}
