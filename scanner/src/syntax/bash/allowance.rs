//! Bounds how much of a text is read more than once. Every reader of the text and of its parts draws on the same
//! allowance, or each level of nesting would multiply the work.

use std::cell::Cell;

use crate::limits::Limit;
use crate::syntax::SyntaxError;

pub struct Allowance {
    length: usize,
    drawn: Cell<usize>,
}

impl Allowance {
    pub fn new(text: &str) -> Self {
        Self { length: text.len(), drawn: Cell::new(0) }
    }

    pub fn draw(&self, bytes: usize) -> Result<(), SyntaxError> {
        self.drawn.update(|drawn| drawn + bytes);
        if self.drawn.get() > (16 << 10) + 4 * self.length { Err(SyntaxError::Limit(Limit::Nesting)) } else { Ok(()) }
    }

    /// What was drawn beyond the two further readings that an ordinary text may need.
    pub fn excess(&self) -> usize {
        self.drawn.get().saturating_sub(2 * self.length)
    }
}
