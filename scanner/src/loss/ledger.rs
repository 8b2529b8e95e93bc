//! What a command does to files and repositories, in order, as the evaluator notes it down.

use std::rc::Rc;

use super::{GitCall, Operation};
use crate::effect::{Effect, Reach};
use crate::text::{FRESH, Text};

#[derive(Debug, Default)]
pub struct Ledger {
    pub steps: Vec<Step>,
    crowds: Vec<Vec<String>>,
}

#[derive(Debug)]
pub struct Step {
    pub effect: Effect<Deed>,
    pub past: Past,
}

/// The steps that may be the latest at some point of a command, one for each way to get there. 0 is the start.
#[derive(Clone, Debug)]
pub enum Past {
    One(u32),
    Several(Rc<[u32]>),
}

/// Paths are resolved, and may have holes.
#[derive(Clone, Debug)]
pub enum Deed {
    /// Branches come together.
    Meet,
    /// This branch is taken only if nothing is at the path.
    Absent(String),
    /// This branch is not taken, since it needs a file that is not there.
    Never,
    /// A file is made, added to or edited where it is.
    Edit(String),
    /// A file's content is thrown away, under all its names.
    Empty(String, Choice),
    Remove(String, Reach, Choice),
    Copy(Copied),
    /// A file gets what is at another path, besides what it has.
    Include {
        from: String,
        into: String,
        portion: Portion,
    },
    Git(Box<GitCall>),
}

#[derive(Clone, Debug)]
pub struct Copied {
    pub from: String,
    pub to: String,
    pub transfer: Transfer,
    pub existing: Existing,
    /// Of the target, and of the source.
    pub choice: Choice,
    pub source_choice: Choice,
    /// The evaluator knows that the source is there, on every branch.
    pub is_source_sure: bool,
}

/// How the command comes to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Named,
    /// By recursion, a glob, a search, a list or a mirror.
    Swept,
    ByGit,
    /// A statement throws away some of what a database holds.
    BySql,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Copy,
    Move,
}

/// What becomes of a file that is in the way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Existing {
    /// The evaluator sees none.
    Missing,
    #[default]
    Replaced,
    Kept,
    /// Replaced only by a newer file.
    Updated,
    /// Moved aside.
    BackedUp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Portion {
    /// It can be had back from there.
    Whole,
    /// Something made from it, which is an edit if it takes the original's place.
    Derived,
}

impl Deed {
    pub fn may_destroy(&self) -> bool {
        match self {
            Self::Meet | Self::Never | Self::Absent(_) | Self::Edit(_) | Self::Include { .. } => false,
            Self::Empty(..) | Self::Remove(..) => true,
            Self::Copy(copied) => matches!(copied.existing, Existing::Replaced | Existing::Updated),
            Self::Git(call) => call.operation.may_destroy(),
        }
    }

    /// Whether it may put at a path what was somewhere else before.
    pub fn moves_content(&self) -> bool {
        match self {
            Self::Meet | Self::Never | Self::Absent(_) | Self::Edit(_) | Self::Empty(..) | Self::Remove(..) => false,
            Self::Copy(_) | Self::Include { .. } => true,
            Self::Git(call) => {
                call.operation.may_destroy()
                    || matches!(call.operation, Operation::Move { .. } | Operation::SavePatch { .. })
            }
        }
    }

    fn paths(&mut self) -> Vec<&mut String> {
        match self {
            Self::Meet | Self::Never | Self::Git(_) => Vec::new(),
            Self::Absent(path) | Self::Edit(path) | Self::Empty(path, _) | Self::Remove(path, ..) => vec![path],
            Self::Copy(Copied { from, to, .. }) | Self::Include { from, into: to, .. } => vec![from, to],
        }
    }
}

impl Default for Past {
    fn default() -> Self {
        Self::One(0)
    }
}

/// Each round of a loop adds steps, which must not keep its state from reaching a fixed point.
impl PartialEq for Past {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Past {
    pub fn steps(&self) -> &[u32] {
        match self {
            Self::One(step) => std::slice::from_ref(step),
            Self::Several(steps) => steps,
        }
    }

    pub fn join(&mut self, other: &Self) {
        if self.steps() != other.steps() {
            let mut steps = [self.steps(), other.steps()].concat();
            steps.sort_unstable();
            steps.dedup();
            *self = Self::Several(steps.into());
        }
    }
}

impl Ledger {
    pub fn push(&mut self, effect: Effect<Deed>, past: &mut Past) {
        let past = std::mem::replace(past, Past::One(self.steps.len() as u32 + 1));
        self.steps.push(Step { effect, past });
    }

    /// One piece of text that stands for each of many relative paths. To all but this ledger it is a name that no
    /// guarded file has. Directories and names have a mark each, so that `basename` and `dirname` work on it.
    pub fn crowd(&mut self, members: Vec<String>) -> String {
        let has_directories = members.iter().any(|member| !parts(member).0.is_empty());
        let number = self.crowds.iter().position(|known| *known == members).unwrap_or_else(|| {
            self.crowds.push(members);
            self.crowds.len() - 1
        });
        let Marks { directory, name } = Marks::of(number);
        if has_directories { format!("{directory}/{name}") } else { name }
    }

    /// The first crowd in a text, and its members.
    fn crowd_in(&self, text: &str) -> Option<(Marks, &[String])> {
        let number =
            text.split(FRESH).skip(1).find_map(|piece| piece.strip_prefix(['+', '='])?.parse::<usize>().ok())?;
        Some((Marks::of(number), self.crowds.get(number)?))
    }

    pub fn has_crowd(&self, text: &str) -> bool {
        !self.crowds.is_empty() && self.crowd_in(text).is_some()
    }

    /// Each text that a word stands for.
    pub fn spread(&self, word: &str) -> Vec<String> {
        match self.crowd_in(word) {
            Some((marks, members)) => members.iter().map(|member| marks.filled(word, member)).collect(),
            None => vec![word.to_owned()],
        }
    }

    /// Visits a deed once for each member of the crowd that it names.
    pub fn each_meaning<E>(&self, deed: &Deed, mut visit: impl FnMut(&Deed) -> Result<(), E>) -> Result<(), E> {
        let mut paths = self.crowds.first().map(|_| deed.clone());
        let crowd = paths.iter_mut().flat_map(Deed::paths).find_map(|path| self.crowd_in(path));
        let Some((marks, members)) = crowd else { return visit(deed) };
        members.iter().try_for_each(|member| {
            let mut deed = deed.clone();
            deed.paths().into_iter().for_each(|path| *path = marks.filled(path, member).trim_end_matches('/').into());
            visit(&deed)
        })
    }
}

/// What stands for the directory and for the name of each member of one crowd.
struct Marks {
    directory: String,
    name: String,
}

impl Marks {
    fn of(crowd: usize) -> Self {
        Self { directory: format!("{FRESH}+{crowd}{FRESH}"), name: format!("{FRESH}={crowd}{FRESH}") }
    }

    fn filled(&self, text: &str, member: &str) -> String {
        let (directory, name) = parts(member);
        let text = text.replace(&self.name, name);
        match text.split_once(&self.directory) {
            Some((before, after)) if directory.is_empty() => [before, after.trim_start_matches('/')].concat(),
            _ => text.replace(&self.directory, directory),
        }
    }
}

/// The directory of a relative path, which may be empty, and the rest.
fn parts(path: &str) -> (&str, &str) {
    path.trim_end_matches('/').rfind('/').map_or(("", path), |slash| (&path[..slash], &path[slash + 1..]))
}

impl Choice {
    /// Whether the command names a file, or comes to it some other way.
    pub fn of(file: &Text) -> Self {
        let flow = &file.flow;
        if flow.picked || flow.opaque || flow.file.is_some() { Self::Swept } else { Self::Named }
    }
}
