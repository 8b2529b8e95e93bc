//! A `$(` that bash meets only as it expands, and that has no end. bash then runs none of it, and the expansion fails.

use crate::syntax::bash::outline::{Closer, Outline};
use crate::syntax::bash::reader::{Context, Read, Reader};
use crate::syntax::bash::second_opinion;
use crate::syntax::tree::Part;
use crate::syntax::{Dialect, SyntaxError};

impl Reader<'_> {
    /// Reads the `$(` that starts here. If it has no end, what follows it is still read, which errs towards findings.
    pub(super) fn late_substitution(&mut self, context: Context, parts: &mut Vec<Part>) -> Read<()> {
        let start = self.at;
        match self.atom(context, parts) {
            Err(SyntaxError::Invalid { .. }) if self.never_closes(start + 2)? => {
                self.back_to(start + 2)?;
                parts.push(Part::Opaque(Vec::new()));
                Ok(())
            }
            read => read.map(drop),
        }
    }

    /// Both readers must agree that no parenthesis ends the commands at `start`.
    fn never_closes(&self, start: usize) -> Read<bool> {
        let body = &self.text[start..];
        // An older bash may end them at a parenthesis that leaves a syntax error, and run the lines before that.
        let has_whole_line = body.rfind(')').is_some_and(|last| body[..last].contains('\n'));
        if self.dialect != Dialect::Bash || has_whole_line {
            return Ok(false);
        }
        let mut probe = self.inner(body, self.origin)?;
        match Outline::read(&mut probe, Closer::Parenthesis).1 {
            Some(limit @ SyntaxError::Limit(_)) => Err(limit),
            Some(SyntaxError::Invalid { .. }) if probe.rest().is_empty() => Ok(!second_opinion::may_close(self, body)?),
            Some(SyntaxError::Invalid { .. }) | None => Ok(false),
        }
    }
}
