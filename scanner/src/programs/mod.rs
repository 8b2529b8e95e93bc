//! What programs do with their arguments. Most are a row of the [`table`], read by [`roles`]. One that needs code has
//! a file in [`models`]. All of them see only a [`Process`].

mod common;
pub mod declared;
mod flag;
mod inline;
mod models;
mod options;
pub mod parts;
mod roles;
mod row;
mod secrets;
mod sql;
mod table;
mod tasks;
mod unknown;
mod verbs;

use crate::effect::Form;
use crate::path;
use crate::pattern::Pattern;
use crate::process::{Conduct, Manner, Process, Program, Programs, StartedShell, System};
use crate::text::Text;
use declared::Declared;
use flag::Flag;
use options::Call;
use row::{Role, Row};

pub use common::files::note_added_text;
pub use models::apply_patch::apply_patch_text;
pub use models::rg::search_as_ripgrep;

/// Every program that the scanner knows, and these that a policy declares.
#[derive(Clone, Copy)]
pub struct Table<'t>(pub &'t [Declared]);

impl Table<'_> {
    fn row(self, name: &str) -> Option<&'static Row> {
        self.0.iter().rev().find_map(|declared| declared.row_named(name)).or_else(|| find(name))
    }
}

pub fn rows() -> impl Iterator<Item = &'static Row> {
    table::TABLES.iter().copied().flatten()
}

fn find(name: &str) -> Option<&'static Row> {
    use table::index::row_named as exact;
    // python3.12 and mkfs.ext4 go by their stem, and macOS finds `RM` as `rm`.
    let unversioned = || exact(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
    exact(name)
        .or_else(unversioned)
        .or_else(|| exact(name.split_once('.').filter(|(stem, _)| *stem == "mkfs")?.0))
        .or_else(|| models::git::by_own_name(name))
        .or_else(|| name.contains(char::is_uppercase).then(|| exact(&name.to_lowercase())).flatten())
}

impl Programs for Table<'_> {
    fn find(&self, name: &str) -> Option<&'static dyn Program> {
        Some(self.row(name)?)
    }

    fn find_matching(&self, process: &mut dyn Process<'_>, glob: &str) -> Option<&'static dyn Program> {
        let is_glob = glob.len() < 32 && glob.contains(['*', '?', '[']) && glob.contains(char::is_alphabetic);
        let pattern = (is_glob && process.spend(rows().count() / 8)).then(|| Pattern::new(glob))?;
        Some(rows().find(|row| pattern.matches(row.name()))?)
    }

    fn run_unknown(&self, process: &mut dyn Process<'_>, arguments: &[Text]) {
        secrets::run_unknown(process, arguments);
    }

    fn print_own_secrets(&self, process: &mut dyn Process<'_>, name: &str, arguments: &[Text]) {
        secrets::print_own(process, name, arguments);
    }

    fn only_filters(&self, name: &str) -> bool {
        matches!(
            name,
            "head" | "tail" | "grep" | "rg" | "sort" | "uniq" | "wc" | "cat" | "nl" | "cut" | "less" | "column"
        )
    }
}

impl Program for Row {
    fn name(&self) -> &'static str {
        self.name()
    }

    fn acts_as_called(&self) -> bool {
        self.goes_by_name
    }

    fn run(&self, process: &mut dyn Process<'_>, arguments: &[Text]) {
        // GNU's tools are installed there under names such as `gsed`.
        if let Some(row) = self.on_macos
            && process.surroundings().system == System::MacOs
            && !path::base_name(&arguments[0]).starts_with('g')
        {
            return row.run(process, arguments);
        }
        if let Some(own) = self.is_declared.then(|| find(path::base_name(&arguments[0]))).flatten() {
            process.within(Manner::Child, &mut |process| own.run(process, arguments));
        }
        let options = arguments.iter().filter(|word| word.starts_with('-')).count();
        // Models look through the options for each argument.
        if !process.spend(options + options * arguments.len() / 1024)
            || matches!(arguments, [_, only] if matches!(&**only, "--help" | "--version"))
        {
            return;
        }
        let call = Call::parse(self, arguments);
        let starts = if call.has_role(Role::ChoosesShell) { StartedShell::Own } else { self.starts };
        process.declare(Conduct::Form(Form::Program(self.name())));
        process.declare(Conduct::Starts(starts));
        roles::complain(process, &call);
        roles::apply(process, &call);
    }
}
