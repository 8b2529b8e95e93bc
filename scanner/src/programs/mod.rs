//! What programs do with their arguments. Most are a row of the [`table`], read by [`roles`]. One that needs code has
//! a file in [`models`]. All of them see only a [`Process`].

mod common;
mod flag;
mod inline;
mod models;
mod options;
mod roles;
mod row;
mod secrets;
mod table;
mod unknown;

use flag::Flag;
pub use models::apply_patch::apply_patch_text;
use options::Call;
use row::{Role, Row};

use crate::effect::Form;
use crate::pattern::Pattern;
use crate::process::{Conduct, Process, Program, Programs, StartedShell};
use crate::text::Text;

/// Every program that the scanner knows.
pub struct Table;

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

impl Programs for Table {
    fn find(&self, name: &str) -> Option<&'static dyn Program> {
        Some(find(name)?)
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
