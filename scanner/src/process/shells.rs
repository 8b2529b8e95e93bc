//! The terms in which a program starts a shell, and sees its environment.

use crate::syntax::Dialect;
use crate::text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    One(Dialect),
    /// `sh` may be bash or a POSIX shell, so it gets both readings.
    Sh,
    /// The dash on the scanner's `PATH`, whose version can be looked up.
    InstalledDash,
    /// As `Sh`, but it is this machine's, which settles where a quote ends.
    InstalledSh,
}

impl Default for Language {
    fn default() -> Self {
        Self::One(Dialect::default())
    }
}

/// The shell to which a program gives shell text.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum StartedShell {
    #[default]
    Any,
    /// `/bin/sh`, as `system(3)` does.
    System,
    /// The `sh` on `PATH`.
    OnPath,
    /// `$SHELL`, or else `/bin/sh`.
    Users,
    /// Any, and under this program even the name `sh` may mean another than the installed one.
    Own,
}

#[derive(Clone, Copy)]
pub enum ShellCode<'c> {
    /// As after `sh -c`.
    Text(&'c Text),
    File(&'c Text),
}

#[derive(Clone, Copy)]
pub enum View<'v> {
    /// As `env` prints them.
    Listing,
    /// What some process was started with, as `/proc` has it.
    AtStart,
    /// One value of inline code, which may be handed on and not shown.
    OneValue,
    /// Any one variable whose name fits this shape.
    NamedLike(&'v str),
}
