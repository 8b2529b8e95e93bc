//! The scripts that a project keeps in `package.json`, a Makefile or a justfile. They are code on the disk: only what
//! is definite in them counts, and what cannot be followed leaves their runner an unknown program.

pub mod justfile;
pub mod makefile;
pub mod package;

use crate::effect::Standing;
use crate::path::Resolved;
use crate::process::{Detail, Follow, Kind, Manner, Process, Work};
use crate::text::{Text, is_known};

pub struct TaskFile {
    pub path: Resolved,
    pub text: String,
}

impl TaskFile {
    /// Nothing for a file whose text is not known, or is secret.
    pub fn at(process: &mut dyn Process<'_>, name: &str) -> Option<Self> {
        let path = process.resolve(name, Follow::All);
        let content = match process.kind(&path) {
            _ if &*path == "/dev/fd/0" => process.input(Detail::Exact),
            Some(Kind::File) => process.peek(&path, Detail::Exact),
            _ => return None,
        };
        let is_readable = is_known(&content) && content.flow.secret.is_none() && process.spend(content.len() / 64);
        is_readable.then(|| Self { path, text: content.trim_start_matches('\u{feff}').replace("\r\n", "\n") })
    }

    /// The first of these names in the working directory, or in the nearest one above it that has any.
    pub fn nearest(process: &mut dyn Process<'_>, names: &[&str]) -> Option<Self> {
        let here = process.resolve(".", Follow::All);
        let mut candidates = here.ancestors().flat_map(|directory| names.iter().map(move |name| directory.join(name)));
        let found = candidates.find(|path| process.kind(path).is_some())?;
        Self::at(process, &found)
    }
}

/// Does `work` in a process of its own, as code on the disk.
pub fn follow<'a>(process: &mut dyn Process<'a>, work: Work<'_, 'a>) {
    process.within(Manner::Child, &mut |process| process.within(Manner::Code(Standing::OnDisk), work));
}

/// Gives one line of a file to a shell.
pub fn run_line(process: &mut dyn Process<'_>, file: &Resolved, number: usize, command: &str) {
    process.within(Manner::FromLine(file, number), &mut |process| process.run_in_shell(&Text::new(command)));
}
