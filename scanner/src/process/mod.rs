//! All that the evaluator and the programs' models share. The evaluator is a [`Process`] and calls [`Programs`]; the
//! table of programs is `Programs` and calls `Process`. Neither side names the other.

mod conduct;
mod elsewhere;
mod files;
mod programs;
mod shells;
mod streams;
mod surroundings;

pub use conduct::{Circumstance, Conduct, Fate, Manner, Report};
pub use elsewhere::{Elsewhere, Mount, Mounted, OwnDisk};
pub use files::{Adding, Copying, Follow, InGit, Kind, Packed, Property, SecretFiles, Skipping};
pub use programs::{Program, Programs};
pub use shells::{Language, ShellCode, StartedShell, View};
pub use streams::{Channel, Detail, Stream, unusable};
pub use surroundings::{Look, Sensitive, Surroundings, System};

use std::rc::Rc;

use crate::effect::{Change, Reach, Route, Standing};
use crate::loss::Existing;
use crate::path::Resolved;
use crate::text::{Flow, Text};

/// A list of up to this many files is followed word by word.
pub const MOST_WORDS: usize = 1000;

/// Part of what a program does, for [`Process::within`] and [`Process::capture`].
pub type Work<'w, 'a> = &'w mut dyn FnMut(&mut dyn Process<'a>);

/// Gets an entry's path below the top of a walk, its resolved path and its kind. Returns whether to enter it.
pub type Visit<'v, 'a> = &'v mut dyn FnMut(&mut dyn Process<'a>, &str, &Resolved, Kind) -> bool;

/// What a running program can do. Nothing really happens: a change is recorded as an effect, and later calls see it.
///
/// A model works with one value at a time. Where a variable, a file or the directory has several possible values, the
/// evaluator picks one, and runs the model again for each of the others.
pub trait Process<'a> {
    // Streams.

    /// What is on standard input.
    fn input(&mut self, detail: Detail) -> Text;
    /// Leaves this on standard input for the commands that the program starts.
    fn set_input(&mut self, input: Text);
    /// What a standard stream is open on.
    fn channel(&mut self, stream: Stream) -> Channel;
    /// Writes to standard output.
    fn print(&mut self, text: &Text);
    /// Writes to standard error.
    fn print_error(&mut self, text: &Text);
    /// Quotes a word in an error message, which shows a secret that the word was made from.
    fn complain_about(&mut self, word: &Text);
    /// Sends to a host what flows from these files and secrets. `about` is the word to point at.
    fn send(&mut self, route: Route, host: &str, flow: &Flow, about: &Text);
    /// What `work` prints, which then goes nowhere else.
    fn capture(&mut self, work: Work<'_, 'a>) -> Text;

    // Looking at files. Only `read` is an effect.

    /// Opens a file, and returns its content.
    fn read(&mut self, file: &Text, detail: Detail) -> Text;
    /// A file's content, where the program is not said to open it.
    fn peek(&mut self, path: &Resolved, detail: Detail) -> Text;
    /// Where a path leads from the working directory.
    fn resolve(&mut self, path: &str, follow: Follow) -> Resolved;
    /// What is at a path, if anything.
    fn kind(&mut self, path: &Resolved) -> Option<Kind>;
    /// Whether a path has this property.
    fn is(&self, path: &Resolved, property: Property) -> bool;
    /// The sorted names in a directory: all of them, or at least `limit`.
    fn list(&mut self, directory: &Resolved, limit: usize) -> Vec<String>;
    /// Visits a tree breadth first, its top included. Returns whether that saw everything.
    fn walk(&mut self, top: &Resolved, follow: Follow, visit: Visit<'_, 'a>) -> bool;
    /// The paths that a pattern matches, or the word itself if there are none.
    fn glob(&mut self, pattern: &Text) -> Vec<Text>;
    /// The members of an archive that the command itself made.
    fn members(&mut self, archive: &str) -> Option<Rc<[Packed]>>;
    /// The files of a tree that hold a secret, however large it is. Nothing if it passes the file limit.
    fn secrets_under(&mut self, top: &str, skipping: Skipping) -> Option<SecretFiles>;
    /// How git regards a file, if that is in a worktree.
    fn in_git(&mut self, file: &Resolved) -> Option<InGit>;

    // Changing files.

    /// Makes a file, or replaces all that it holds.
    fn write(&mut self, file: &Text, content: &Text);
    /// Makes a file, or changes one and keeps what matters of it.
    fn add_to(&mut self, file: &Text, content: &Text, adding: Adding);
    /// Removes an entry or a tree. A link is not followed.
    fn delete(&mut self, file: &Text, reach: Reach);
    /// Copies, moves or links `source` to exactly `target`.
    fn copy(&mut self, source: &Text, target: &Text, copying: Copying, existing: Existing);
    /// Makes a directory and its parents.
    fn make_directory(&mut self, directory: &Text);
    /// Changes a file in a way that neither loses content nor can be followed. Returns its path, unless it has no name.
    fn change(&mut self, change: Change, file: &Text, follow: Follow, reach: Reach) -> Option<Resolved>;
    /// Tells what becomes of content, where the calls above do not. `about` is the word to point at.
    fn account(&mut self, fate: Fate<'_>, about: &Text);

    // Its own state.

    /// Changes the working directory.
    fn enter(&mut self, directory: &str);
    /// A variable's value, if it is set.
    fn variable(&mut self, name: &str) -> Option<Text>;
    /// Sets or unsets a variable for the commands that the program starts.
    fn set_variable(&mut self, name: &str, value: Option<Text>);
    /// Many variables at once.
    fn environment(&mut self, view: View<'_>) -> Text;

    // Starting others.

    /// Runs a command, as a wrapper does.
    fn run(&mut self, arguments: &[Text]);
    /// Gives text to the shell that the program's row says it starts.
    fn run_in_shell(&mut self, text: &Text);
    /// Runs code as a new shell of this language. The arguments start with `$0`.
    fn start_shell(&mut self, language: Language, code: ShellCode<'_>, arguments: &[Text]);
    /// Opens a file in order to run it. Returns its text, and how far findings in that count.
    fn read_code(&mut self, file: &Text) -> (Text, Standing);
    /// Does `work` in some manner.
    fn within(&mut self, manner: Manner<'_>, work: Work<'_, 'a>);

    // Dealing with the scan.

    /// Reports what the policy must hear of, and no other call shows.
    fn report(&mut self, report: Report<'_>);
    /// Says something about the program that holds for the rest of its run.
    fn declare(&mut self, conduct: Conduct<'_>);
    /// Whether something is so at this point of the command.
    fn holds(&self, circumstance: Circumstance<'_>) -> bool;
    /// The disk, the environment and the policy's paths, as they were before the command.
    fn surroundings(&self) -> Surroundings<'a>;
    /// Pays for work that grows with the input, at about a step for each word. Returns whether to go on.
    fn spend(&mut self, steps: usize) -> bool;
    /// Whether to follow so many numbers one by one. Up to `brief` always are.
    fn counts_to(&mut self, count: usize, brief: usize) -> bool;
    /// The files, or if there are more than `most`, those that may matter and a few words that stand for the rest.
    fn gather(&mut self, files: Vec<Text>, most: usize) -> Vec<Text>;
    /// Each path that a gathered word stands for.
    fn spread(&self, word: &str) -> Vec<String>;
    /// Of the texts that may not really be there, keeps all, none or one. The model is run again for the other ways.
    fn choose_present(&mut self, texts: &mut Vec<Text>);
    /// A name that no file has.
    fn fresh_name(&self) -> String;
}
