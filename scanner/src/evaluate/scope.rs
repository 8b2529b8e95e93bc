//! Where in a command evaluation is.

use std::rc::Rc;

use super::io::elsewhere::Abroad;
use crate::effect::{Form, ScriptLine, Standing};
use crate::process::{Language, StartedShell};
use crate::syntax::Dialect;
use crate::syntax::tree::Span;
use crate::text::Flow;

/// What holds for the code being evaluated, and ends with it.
#[derive(Clone, Default)]
pub struct Scope {
    /// The kind of shell that runs the code.
    pub language: Language,
    /// `sh` is read twice, as bash and as dash. This is the current reading.
    pub dialect: Dialect,
    /// The shell that the current program gives its shell text to.
    pub starts: StartedShell,
    /// In nested text, the word of the outermost command that holds it.
    pub site: Option<Span>,
    /// What flowed into the nested text.
    pub flow: Flow,
    pub standing: Standing,
    /// The current command, as an index into the trace.
    pub command: Option<usize>,
    pub span: Span,
    pub form: Form,
    /// What happens here rests on one of several possible values.
    pub doubtful: bool,
    /// A failure here does not end a shell under `set -e`.
    pub tested: bool,
    /// The depth and the count of processes at which that began. Further in, shells differ on whether it holds.
    pub tested_at: (usize, usize),
    /// The wrappers, shells and functions around this code.
    pub depth: usize,
    /// The compound commands around it.
    pub nesting: usize,
    /// The pipelines and background jobs around it.
    pub forks: usize,
    pub processes: usize,
    /// The guesses at what an unknown program runs that it is inside.
    pub guesses: usize,
    /// The loops around this code in the same function.
    pub loops: usize,
    /// Some loop, however far out, may run this code again.
    pub repeats: bool,
    /// This is the condition of a loop.
    pub drives_loop: bool,
    /// The descriptors that a pipeline has given to the command with the next redirects.
    pub piped: &'static [u32],
    /// Whether `return` has a function or sourced file to leave.
    pub returns: bool,
    /// The next text is an alias, and so part of the line at hand.
    pub is_alias: bool,
    /// The line of a project's file that this code is on.
    pub line: Option<Rc<ScriptLine>>,
    /// How paths are read, where this code runs on another machine or in a container.
    pub abroad: Option<Rc<Abroad>>,
    /// Changes to files are kept out of the ledger.
    pub is_unrecorded: bool,
}
