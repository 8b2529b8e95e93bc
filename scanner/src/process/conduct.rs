//! What a model can tell the scan, and ask of it.

use std::rc::Rc;

use super::{Elsewhere, Follow, StartedShell};
use crate::effect::{Cause, Form, Hazard, Nature, Standing};
use crate::limits::Limit;
use crate::loss::{Deed, Existing, Transfer};
use crate::path::Resolved;
use crate::text::Text;

/// How part of a program's work is done.
#[derive(Clone, Copy)]
pub enum Manner<'m> {
    /// In a process of its own: only what it does to files and pipes outlasts it.
    Child,
    /// It may be no command at all. What it would destroy is judged, and it changes nothing.
    Guess,
    /// It is done for a file that may not really be there.
    Doubtful,
    /// Its changes to files may fail, so what was there stays in view.
    MayFail,
    /// It may be left undone whatever the program's status, so it saves no content for sure.
    Optional,
    /// It loses no content, or the model accounts for that in its own terms.
    Unrecorded,
    /// Its findings are put down to this form.
    As(Form),
    /// It runs code of this standing. What is on the disk is given up at a limit of its own.
    Code(Standing),
    /// It is on this line of a project's file, which its findings then name.
    FromLine(&'m Resolved, usize),
    /// It runs on another machine or in a container.
    Elsewhere(&'m Elsewhere),
    /// It goes through so many entries of a tree, and is paid for as a listing of them is.
    Entries(usize),
}

/// What becomes of content.
pub enum Fate<'f> {
    /// The file's content is thrown away, under all its names.
    Emptied(&'f Resolved),
    /// `source` is copied or moved to the word that this is about.
    Copied {
        source: &'f Text,
        from: &'f Resolved,
        to: &'f Resolved,
        transfer: Transfer,
        existing: Existing,
    },
    /// All that is at the word can be had back from this file.
    Included {
        follow: Follow,
        into: &'f Resolved,
    },
    Done(Deed),
    /// It counts only where the shell goes on after the program's success.
    Attempted(Deed),
}

pub enum Report<'r> {
    /// With what is at stake, for the reason.
    Hazard(Hazard, &'r str),
    /// Code that cannot be read gets this path, from this word.
    Hand(String, &'r Text),
    /// This secret gets into a repository.
    Commit(Rc<str>),
    /// This file gets into a repository, with any secret that it holds.
    Stage(&'r Resolved),
    /// A database, a table or a volume is made, and so is the agent's to destroy.
    Made(String),
    /// Text that is not known is run.
    UnknownCode(&'r Text, Cause),
    /// The input passes a limit, so the scan ends.
    Limit(Limit),
}

pub enum Conduct<'c> {
    Nature(Nature),
    /// Its findings are put down to this form.
    Form(Form),
    /// It gives shell text to this shell.
    Starts(StartedShell),
    /// It turns an option on or off in the shell that it starts.
    ShellOption(&'c str, bool),
    /// The commands that it starts inherit no variable.
    ClearsEnvironment,
    /// It takes some of its input, and may leave the rest to the next reader.
    LeavesInput,
    /// Its user may lose the right to write or enter at or below this path.
    Restricts(Resolved),
    /// It takes this name if it is free. Where a directory there may be gone, the model is run for both ways.
    Claims(&'c Resolved),
}

#[derive(Clone, Copy)]
pub enum Circumstance<'c> {
    /// Something depends on the exact text of standard output. Otherwise it need not be worked out.
    OutputMatters,
    /// The program is run by a script that was already on disk, where only what is definite counts.
    InScriptOnDisk,
    /// Something has run that may have made files which are not in view.
    UnseenFiles,
    /// The command itself has touched this variable.
    Assigned(&'c str),
    /// The command or the session has made what has this name.
    Made(&'c str),
    /// The shell has a builtin of this name.
    Builtin(&'c str),
    /// `program` is this machine's shell of that name.
    InstalledShell { program: &'c str, name: &'c str },
}
