//! Finds which program a name or a path stands for, and runs it.
//!
//! A program that the command copied or linked under another's name counts as both.

use crate::effect::Cause;
use crate::evaluate::state::definitions::{Defined, Definition};
use crate::evaluate::{Shell, builtins};
use crate::path;
use crate::process::{Detail, Follow, Kind, Program};
use crate::text::{ANY, NAME, Text, is_open};

const SYSTEM_DIRECTORIES: &[&str] = &["/bin", "/sbin", "/usr", "/opt/homebrew", "/nix"];

impl Shell<'_> {
    pub fn run_program(&mut self, arguments: &[Text]) {
        if arguments.iter().any(|word| word.contains('\0')) {
            // A program sees each argument only up to a NUL.
            let cut = |word: &Text| word.with(word.split('\0').next().unwrap_or_default());
            return self.run_program(&arguments.iter().map(cut).collect::<Vec<_>>());
        }
        let mut program = arguments[0].clone();
        if let Some(Definition::Text(hashed)) = self.definition(Defined::Hashed, &program) {
            program = hashed;
        }
        if !program.contains('/')
            && let Some(found) = self.search_assigned_path(&program)
        {
            program.value = found;
        }
        let name = path::base_name(&program);
        if name.contains(ANY) || name.starts_with(NAME) {
            self.unknown_code(&program, Cause::Program);
            return self.programs.run_unknown(self, arguments);
        }
        // A glob that names no file here may name a program where the command runs.
        let mut known = self.programs.find(name).or_else(|| self.programs.find_matching(self, name));
        if program.contains('/') && !is_open(&program) {
            let real = self.resolve(&program, Follow::All);
            let original = self.state.files.original(&real);
            // A program that the command wrote out, as with `cat`, is the one that its content came from.
            let source = if original.is_none() { self.content(&real, Detail::Flow).flow.file } else { None };
            let content_at = original.as_deref().or(source.as_deref().filter(|own| is_installed(own))).unwrap_or(&real);
            let installed = is_installed(content_at);
            let actual = installed.then(|| self.programs.find(path::base_name(content_at))).flatten();
            // A copy may bear another program's name. Some programs go by their name, so both count.
            if let (Some(actual), Some(named)) = (actual, known)
                && actual.name() != named.name()
                && !actual.acts_as_called()
                && !is_installed(&program)
            {
                self.run_found(actual, arguments);
            }
            known = known.or(actual);
            let is_script = !installed && self.run_executable(&program, arguments);
            if is_script && known.is_none() {
                return;
            }
            // The name of a binary that the command wrote says nothing for certain.
            if !is_script && known.is_some() && original.is_none() {
                self.programs.run_unknown(self, arguments);
            }
            if known.is_none()
                && installed
                && let Some((_, builtin)) = builtins::find(name)
            {
                return self.in_child(|shell| {
                    let outcome = builtin(shell, arguments);
                    shell.settle(outcome);
                });
            }
        }
        match known {
            Some(found) => self.run_found(found, arguments),
            None => match self.definition(Defined::Function, "command_not_found_handle") {
                Some(Definition::Function { body, site, standing }) => {
                    let handled = [&[Text::new("command_not_found_handle")], arguments].concat();
                    self.in_child(|shell| drop(shell.call(&body, site, standing, &handled)));
                    self.programs.run_unknown(self, arguments);
                }
                _ => self.programs.run_unknown(self, arguments),
            },
        }
        self.programs.print_own_secrets(self, name, arguments);
    }

    fn run_found(&mut self, found: &dyn Program, arguments: &[Text]) {
        self.in_child(|shell| {
            shell.state.options.xtrace = false;
            found.run(shell, arguments);
        });
    }

    /// Looks a name up in a `PATH` that the command itself set.
    pub fn search_assigned_path(&mut self, name: &str) -> Option<String> {
        let directories = self.assigned("PATH")?;
        let mut candidates = directories
            .split(':')
            .map(|directory| path::join(if directory.is_empty() { "." } else { directory }, name));
        candidates.find(|candidate| match self.kind_of(candidate, Follow::All) {
            Some(kind) => kind == Kind::File,
            // What the command linked or copied here may be there by the time it runs.
            None if self.state.files.has_references() => {
                let entry = self.resolve(candidate, Follow::Parents);
                self.state.files.has(&entry) && self.choose(2) != Some(1)
            }
            None => false,
        })
    }
}

fn is_installed(file: &str) -> bool {
    SYSTEM_DIRECTORIES.iter().any(|directory| path::below(file, directory).is_some())
}
