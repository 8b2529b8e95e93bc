//! The terms in which a program deals with files.

use std::rc::Rc;

use crate::path::Resolved;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Follow {
    All,
    /// A link in the last component is itself meant.
    Parents,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Directory,
    Link,
    Special,
}

#[derive(Clone, Copy)]
pub enum Property {
    /// What is seen there holds on every branch of the command.
    Sure,
    /// The user surely has the right to make files there.
    Own,
    /// The command has done nothing there, so the disk tells what it is.
    Untouched,
    /// If this is the working directory and is not there, this is the branch in which a `cd` worked all the same. The
    /// other is followed too, so nothing needs to be assumed about the files here.
    MayBeSupposed,
}

pub enum Adding {
    AtEnd,
    /// The content is all that the file then holds, and was made from what it held.
    InPlace,
    /// The file is then an archive with these members.
    Members(Vec<Packed>),
}

/// A member of an archive that the command makes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Packed {
    pub name: String,
    /// The secret that it holds.
    pub secret: Option<Rc<str>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Copying {
    /// Writes through a link at the destination.
    Content,
    /// Replaces a link at the destination, and keeps one at the source.
    Entry,
    /// As `Content`, but keeps a link at the source.
    Tree,
    Move,
    HardLink,
    SymbolicLink,
}

/// What a search for secrets leaves out, besides installed packages and git's objects.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Skipping {
    Nothing,
    /// The directories that git ignores.
    Ignored,
}

#[derive(Default)]
pub struct SecretFiles {
    /// Each with its path below the top of the tree.
    pub inside: Vec<(String, Resolved)>,
    /// Those elsewhere that links in the tree lead to.
    pub linked: Vec<Resolved>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InGit {
    Tracked,
    Untracked,
    Ignored,
}
