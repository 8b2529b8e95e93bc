//! What the evaluator asks of the table of programs.

use super::Process;
use crate::text::Text;

pub trait Programs {
    /// The program that is installed under this file name.
    fn find(&self, name: &str) -> Option<&'static dyn Program>;
    /// A program whose name a glob matches.
    fn find_matching(&self, process: &mut dyn Process<'_>, glob: &str) -> Option<&'static dyn Program>;
    /// Does what a program may do with these arguments when nothing is known of it.
    fn run_unknown(&self, process: &mut dyn Process<'_>, arguments: &[Text]);
    /// Prints the secrets that a program comes by itself, whether or not it was found.
    fn print_own_secrets(&self, process: &mut dyn Process<'_>, name: &str, arguments: &[Text]);
    /// Whether the program does nothing with its input but filter it.
    fn only_filters(&self, name: &str) -> bool;
}

pub trait Program {
    /// As verdicts call it.
    fn name(&self) -> &'static str;
    /// Whether it is many programs in one, and acts as whichever it is called.
    fn acts_as_called(&self) -> bool;
    /// The arguments start with the name that it was called by.
    fn run(&self, process: &mut dyn Process<'_>, arguments: &[Text]);
}
