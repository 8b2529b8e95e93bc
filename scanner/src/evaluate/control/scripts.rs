//! Code in files, which counts for less where it was already on the disk.

use super::outcome::Outcome;
use crate::effect::{Action, Cause, Effect, Nature, Standing};
use crate::evaluate::Shell;
use crate::evaluate::state::value::Value;
use crate::path;
use crate::process::{Detail, Follow, Language, StartedShell};
use crate::text::{ANY, Flow, Text, is_known, is_open};

/// Whether a private key stands in the text outside any assignment.
fn is_bare_key(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("-----BEGIN")) && crate::secret::has_key(text)
}

/// Stands for the variables of a secret file that was sourced, and whose text is not known.
pub const UNREAD_SETTINGS: &str = "UNREAD_SETTINGS";

impl Shell<'_> {
    /// Reads a file as code. Returns its text and how far its findings count.
    pub fn read_code(&mut self, file: &Text) -> (Text, Standing) {
        let mut code = self.read(file, Detail::Start);
        let real = self.resolve(file, Follow::All);
        let made_here = real.starts_with("/dev/") || self.state.files.made(&real).is_ok();
        if !real.starts_with("/dev/") {
            code.span = file.span;
        } else if &*real == "/dev/fd/0" && is_known(&code) {
            // The shell itself has used the input up.
            self.set_input(Text::default());
        }
        // Running a file does not make its text the output of every command in it.
        code.flow.file = None;
        code.flow.credential = code.flow.secret.take().or(code.flow.credential.take());
        (code, if made_here { Standing::Stated } else { Standing::OnDisk })
    }

    /// Runs `work` on code of the given standing. Returns nothing for a script on disk that passes a limit.
    pub fn with_standing<T>(&mut self, standing: Standing, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let is_outermost =
            standing == Standing::OnDisk && self.scope.standing == Standing::Stated && self.budget.halted().is_none();
        if is_outermost {
            self.budget.begin_script();
        }
        let result = self.scoped(|shell| {
            shell.scope.standing = shell.scope.standing.max(standing);
            work(shell)
        });
        (!is_outermost || self.budget.end_script()).then_some(result)
    }

    /// Runs a file in the current shell.
    pub fn run_file(&mut self, file: &Text, language: Language, handed: &[Text]) -> Outcome {
        let (code, standing) = self.read_code(file);
        if let Some(secret) = code.flow.credential.as_ref().filter(|_| code.starts_with(ANY)) {
            self.export(UNREAD_SETTINGS, Text::unknown(Flow::credential(secret.clone())));
            self.state.options.unread_code = true;
            return self.may_fail();
        }
        // The shell quotes each line of a key that it cannot run.
        if let Some(secret) = code.flow.credential.clone().filter(|_| is_bare_key(&code)) {
            self.print_to(
                2,
                &Text { span: file.span, ..Text::unknown(Flow { secret: Some(secret), ..Flow::default() }) },
            );
        }
        let unreadable = standing == Standing::OnDisk && (code.contains([ANY, '\0']) && !is_open(file));
        let before = self.state.clone();
        let hidden = [self.state.variables.hide("BASH_SOURCE")];
        self.store("BASH_SOURCE", Value::scalar(file.clone()));
        let standing = if is_open(path::base_name(file)) { Standing::Stated } else { standing };
        let outcome = (!unreadable).then(|| {
            self.with_standing(standing, |shell| {
                shell.budget.allow_for_script(code.len());
                shell.returning(|shell| shell.run_text(&code, language))
            })
        });
        let Some(mut outcome) = outcome.flatten() else {
            self.state = before;
            if !handed.is_empty() || !self.is_surely_missing(file) {
                self.state.options.unread_code = true;
                self.programs.run_unknown(self, &[std::slice::from_ref(file), handed].concat());
            }
            return self.may_fail();
        };
        outcome.states().for_each(|state| state.variables.reveal(&hidden));
        outcome
    }

    /// Whether a file is not there, and nothing so far can have made it. A relative name may be found elsewhere.
    fn is_surely_missing(&mut self, file: &Text) -> bool {
        let real = self.resolve(file, Follow::All);
        let may_make = |effect: &Effect| match &effect.action {
            Action::Change { path, .. } => is_open(path) || path::below(&real, path).is_some(),
            Action::Unknown(_) | Action::CheckOut { .. } | Action::Lose(..) => true,
            Action::Read(_)
            | Action::Hand(_)
            | Action::Show(_)
            | Action::Commit { .. }
            | Action::Send { .. }
            | Action::Hazard(..) => false,
        };
        // An unknown program may make any file, but is not taken to make a new directory in `/`.
        let top = real.match_indices('/').nth(1).map_or("/", |(at, _)| &real[..at]);
        file.starts_with('/')
            && is_known(&real)
            && self.kind(&real).is_none()
            && self.spend((self.trace.commands.len() + self.trace.effects.len()) / 32)
            && !self.trace.effects.iter().any(may_make)
            && !(self.trace.commands.iter().any(|command| command.nature == Nature::Opaque) && self.kind(top).is_some())
    }

    /// Runs a file by its `#!` line. Returns whether it was a script that could be read.
    pub fn run_executable(&mut self, file: &Text, arguments: &[Text]) -> bool {
        let real = self.resolve(file, Follow::All);
        let content = self.content(&real, Detail::Start);
        if content.starts_with(ANY) && content.flow.remote.is_some() {
            self.unknown_code(&content, Cause::Code);
        }
        if content.starts_with(ANY) || content.contains('\0') {
            return false;
        }
        let line = content.strip_prefix("#!").and_then(|rest| rest.lines().next());
        if line.is_none() {
            // The calling shell may run it itself.
            self.set_starts(StartedShell::Own);
        }
        let mut command: Vec<Text> = line.unwrap_or("sh").split_whitespace().map(|word| file.with(word)).collect();
        command.push(file.clone());
        command.extend_from_slice(&arguments[1..]);
        self.run(&command);
        self.set_nature(Nature::Understood);
        true
    }
}
