//! Options that a model looks up. Each is a constant, so a misspelt one does not compile.

use super::Role;

/// One option, or several that mean the same to a model. It is parsed where a row lists it in [`Row::flags`].
///
/// [`Row::flags`]: super::Row::flags
#[derive(Clone, Copy)]
pub struct Flag {
    pub spellings: &'static str,
    pub role: Role,
}

impl Flag {
    /// Spellings are separated by spaces, each with its arity: `-f` takes no value, `-o=` takes one, `-a==` takes two,
    /// and `-i?` takes one only if it is attached. `-out=` is a long option with one dash.
    pub const fn new(spellings: &'static str) -> Self {
        Self { spellings, role: Role::Text }
    }

    /// What is done with it besides what the model does.
    pub const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub fn is_spelled(self, name: &str) -> bool {
        let is_name = |own: &[u8]| matches!(own.strip_prefix(name.as_bytes()), Some([] | [b'=' | b'?', ..]));
        self.spellings.as_bytes().split(|byte| *byte == b' ').any(is_name)
    }
}

/// A flag, or an array of flags that stands for any of them.
pub trait Flags: Copy {
    fn all(&self) -> &[Flag];
}

impl Flags for Flag {
    fn all(&self) -> &[Flag] {
        std::slice::from_ref(self)
    }
}

impl<const COUNT: usize> Flags for [Flag; COUNT] {
    fn all(&self) -> &[Flag] {
        self
    }
}
