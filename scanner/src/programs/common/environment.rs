//! The variables that a program reads, and those that it sets for a command.

use super::files::exists;
use crate::process::{Circumstance, Detail, Process, View};
use crate::secret::is_plain_line;
use crate::text::{ANY, Flow, Text, is_known};

pub fn export(process: &mut dyn Process<'_>, assignment: &Text) -> Option<()> {
    let (name, value) = assignment.split_once('=').filter(|(name, _)| !name.contains('/'))?;
    // bash takes functions from the environment under these names.
    if name.starts_with("BASH_FUNC_") {
        process.run_in_shell(&assignment.with(format!("f{value}\nf")));
    }
    // `env $(cat .env) …` loads settings, as sourcing the file does.
    let credential = assignment.flow.exposes().cloned();
    let file = assignment.flow.file.clone().filter(|_| credential.is_none());
    process.set_variable(
        name,
        Some(Text { flow: Flow { credential, file, ..Flow::default() }, ..assignment.with(value) }),
    );
    Some(())
}

/// Runs a command that may start with `NAME=value` words, as after `env` and `sudo`.
pub fn run_with_assignments(process: &mut dyn Process<'_>, mut command: &[Text]) {
    while let [first, rest @ ..] = command
        && (export(process, first).is_some()
            || (first.starts_with(ANY) && first.flow.file.is_some() && !rest.is_empty()))
    {
        command = rest;
    }
    if !command.is_empty() {
        process.run(command);
    }
}

/// Exports the settings in a file, if it is there.
pub fn load(process: &mut dyn Process<'_>, file: &Text) {
    if !exists(process, file) {
        return;
    }
    let settings = process.read(file, Detail::Exact);
    if !is_known(&settings) {
        export(process, &settings.with(format!("SETTINGS={ANY}")));
        return;
    }
    process.spend(settings.len() / 16);
    for line in settings.lines().map(|line| line.trim().trim_start_matches("export ")) {
        let Some((name, value)) = line.split_once('=').filter(|_| !line.starts_with('#')) else { continue };
        let flow = if is_plain_line(line) { Flow::default() } else { settings.flow.clone() };
        export(process, &Text::flowing(format!("{}={}", name.trim(), value.trim().trim_matches(['"', '\''])), flow));
    }
}

/// The value that the command itself gave a variable, if it did.
pub fn assigned(process: &mut dyn Process<'_>, name: &str) -> Option<Text> {
    if process.holds(Circumstance::Assigned(name)) { process.variable(name) } else { None }
}

/// Without the variable, most programs look the home up among the accounts.
pub fn home_of_user(process: &mut dyn Process<'_>) -> Text {
    let in_accounts = process.surroundings().environment.get("HOME");
    process.variable("HOME").unwrap_or_else(|| in_accounts.map_or(Text::new(ANY), Text::new))
}

pub fn print_environment(process: &mut dyn Process<'_>) {
    let listing = process.environment(View::Listing);
    process.print(&listing);
}
