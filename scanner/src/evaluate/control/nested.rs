//! Code inside code: child processes, nested shells and `eval`.

use std::borrow::Cow;

use super::frames::Frames;
use super::outcome::Outcome;
use crate::effect::{Action, Cause, Effect, Form, Hazard};
use crate::evaluate::Shell;
use crate::evaluate::state::State;
use crate::evaluate::state::definitions::Definition;
use crate::evaluate::state::joining::Precision;
use crate::evaluate::state::value::Value;
use crate::evaluate::state::variables::POSITIONAL;
use crate::limits::{Limit, with_stack};
use crate::process::Language;
use crate::syntax::tree::name_length;
use crate::syntax::{self, Dialect, Reading, SyntaxError};
use crate::text::{ANY, Flow, NAME, NUMBER, Remote, Text, WORD, is_known};

impl Shell<'_> {
    /// Runs `work` one level further down, unless that passes the depth limit.
    pub fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.scope.depth >= Limit::Depth.value() {
            self.halt(Limit::Depth);
        }
        if !self.spend(1) {
            return None;
        }
        self.scoped(|shell| {
            shell.scope.depth += 1;
            with_stack(192 << 10, || work(shell))
        })
    }

    /// Runs `work` in a process of its own: only what it does to files and pipes outlasts it.
    pub fn in_child(&mut self, work: impl FnOnce(&mut Self)) {
        let parent = self.state.clone();
        let (jumps, locals) = (std::mem::take(&mut self.jumps), self.frames.local_count());
        self.take_traps();
        self.scoped(|shell| {
            (shell.scope.loops, shell.scope.drives_loop) = (0, false);
            shell.scope.processes += 1;
            work(shell);
            shell.run_traps();
        });
        self.jumps = jumps;
        self.frames.keep_locals(locals);
        let State { files, restricted, past, .. } = std::mem::replace(&mut self.state, parent);
        (self.state.files, self.state.restricted, self.state.past) = (files, restricted, past);
    }

    fn take_traps(&mut self) -> Vec<Definition> {
        let traps = self.state.definitions.take_traps();
        if !traps.is_empty() {
            self.spend(traps.len());
        }
        traps.iter().flat_map(|actions| actions.to_vec()).collect()
    }

    /// Gathers every way in which this process can end, and runs its traps from there.
    fn run_traps(&mut self) {
        let (exited, ended) = self.jumps.take_exits();
        for state in exited.iter().chain(self.jumps.local_states().map(|state| &*state)) {
            self.state.join(state, Precision::Values);
        }
        for trap in self.take_traps() {
            self.jumps = Default::default();
            if let Definition::Text(action) = trap {
                let outcome = self.run_text(&action, self.scope.language);
                self.settle(outcome);
            }
        }
        ended.inspect(|ended| self.state.join(ended, Precision::Values));
    }

    pub fn run_outermost(&mut self, command: &str, language: Language) {
        self.scope.language = language;
        let outcome = self.read_and_run(command, language);
        self.settle(outcome);
    }

    fn readings(&mut self, text: &str, language: Language) -> Vec<(Dialect, Reading)> {
        if let Some(reading) = self.old_dash_reading(text) {
            return vec![(Dialect::Posix, reading)];
        }
        let dialects = match &language {
            Language::One(dialect) => std::slice::from_ref(dialect),
            Language::Sh | Language::InstalledSh => &[Dialect::Bash, Dialect::Posix],
            Language::InstalledDash => &[Dialect::Posix],
        };
        let of = |&dialect| syntax::parse(text, dialect).into_iter().map(move |reading| (dialect, reading));
        dialects.iter().flat_map(of).collect()
    }

    fn read_and_run(&mut self, text: &str, language: Language) -> Outcome {
        // The POSIX parser is the slower one.
        let is_quick = matches!(language, Language::One(dialect) if dialect != Dialect::Posix);
        let steps = if is_quick { 4 + text.len() / 16 } else { 48 + text.len() / 6 };
        if !self.spend(steps * usize::from(self.scope.depth > 0)) {
            return Outcome::default();
        }
        let readings = self.readings(text, language);
        for (_, Reading { repairs, reread, .. }) in &readings {
            self.spend((repairs * text.len() + (repairs + 1) * reread) / 2);
        }
        let limit = readings.iter().find(|(_, reading)| matches!(reading.error, Some(SyntaxError::Limit(_))));
        let all_failed = readings.iter().all(|(_, reading)| reading.error.is_some());
        if let Some(error) = limit.or(readings.first().filter(|_| all_failed)).and_then(|(_, r)| r.error.clone()) {
            self.syntax_error(error, text);
        }
        let (start, mut outcome) = (self.state.clone(), Outcome::default());
        let (first, mut one_is_sound) = (self.trace.effects.len(), false);
        for (dialect, reading) in &readings {
            // Where another kind of shell accepts the text, the error is real, and no shell runs what follows it.
            let script = if all_failed { &reading.script } else { reading.before_error() };
            let (own, error) = (self.trace.effects.len(), &reading.error);
            if error.is_some() && script.is_empty() && !all_failed {
                continue;
            }
            outcome.join(self.from(Some(start.clone()), |shell| {
                shell.scope.dialect = *dialect;
                shell.lines(script, if *dialect == Dialect::Bash { &reading.line_starts } else { &[] })
            }));
            one_is_sound |=
                readings.len() > 1 && error.is_none() && !self.trace.effects[own..].iter().any(Effect::is_bad_syntax);
        }
        // Only the failure of every reading is a failure, however deep in the text it shows.
        if one_is_sound {
            self.trace.effects.extract_if(first.., |effect| effect.is_bad_syntax()).for_each(drop);
        }
        outcome
    }

    fn syntax_error(&mut self, error: SyntaxError, text: &str) {
        match error {
            SyntaxError::Limit(limit) => self.halt(limit),
            SyntaxError::Invalid { message, span } => {
                let cause = if is_known(text) { Cause::ParseFailure(message) } else { Cause::Code };
                self.effect(Action::Unknown(cause), &Text { span: self.located(span), ..Text::default() });
            }
        }
    }

    /// Makes `text` the source of what is evaluated from here on.
    pub fn enter_text(&mut self, text: &Text) {
        let span = if text.span == Default::default() { self.scope.span } else { text.span };
        self.scope.site = Some(self.scope.site.unwrap_or(span));
        self.scope.doubtful |= text.flow.partial;
        self.scope.flow.add(&Flow { partial: false, settings: false, remote: None, ..text.flow.clone() });
    }

    /// Reports text that is run as code, where it is not known.
    pub fn unknown_code(&mut self, code: &Text, cause: Cause) {
        match code.flow.remote {
            Some(Remote::Socket) => self.hazard(Hazard::RemoteShell, ""),
            Some(Remote::Download) => self.hazard(Hazard::DownloadedCode, ""),
            None => self.effect(Action::Unknown(cause), code),
        }
    }

    pub fn run_text(&mut self, text: &Text, language: Language) -> Outcome {
        if text.flow.settings && text.trim().chars().all(|c| c == ANY) {
            self.state.options.unread_code = true;
            return self.may_fail();
        }
        if text.trim_start().starts_with(ANY) && text.trim().chars().all(|c| c == ANY) {
            self.unknown_code(text, Cause::Code);
            self.forget_variables();
            return self.may_fail();
        }
        if text.flow.remote.is_some() && text.contains(ANY) && !text.contains(char::is_alphabetic) {
            self.unknown_code(text, Cause::Code);
        }
        let outcome = self.deeper(|shell| {
            // A shell that reads a script leaves out each NUL.
            let text =
                &if text.contains('\0') { Cow::Owned(text.with(text.replace('\0', ""))) } else { Cow::Borrowed(text) };
            shell.enter_text(text);
            shell.scope.form = Form::Syntax;
            Some(shell.read_and_run(&with_unknown_parameters(text), language))
        });
        outcome.unwrap_or_default()
    }

    /// Runs text in the current shell.
    pub fn eval(&mut self, text: &Text) -> Outcome {
        self.run_text(text, self.current_language())
    }

    /// The language of the reading at hand.
    pub fn current_language(&self) -> Language {
        Language::One(self.scope.dialect)
    }

    /// Runs text that the current program gives to a shell.
    pub fn run_in_shell(&mut self, text: &Text) {
        self.in_new_shell(self.started_language(), &[], |shell, language| shell.run_text(text, language));
    }

    /// The arguments start with `$0`.
    pub fn in_new_shell(
        &mut self,
        language: Language,
        arguments: &[Text],
        work: impl Fn(&mut Self, Language) -> Outcome,
    ) {
        self.in_child(|shell| {
            shell.spend(shell.state.variables.len() + shell.state.definitions.len());
            shell.state.variables.keep_exported(shell.around.environment);
            shell.may_restore_home();
            // What is only possibly on stays so, since the new shell's own command line may have asked for it.
            shell.state.options = shell.state.options.doubted();
            shell.state.definitions.keep_inherited();
            (shell.scope.tested, shell.scope.returns, shell.scope.language) = (false, false, language);
            if let [zero, rest @ ..] = arguments {
                shell.store("0", Value::scalar(zero.clone()));
                shell.store(POSITIONAL, Value::list(rest.iter().cloned()));
            }
            let run = |shell: &mut Self| {
                if let Some(startup) = shell.assigned("BASH_ENV").filter(|file| !file.is_empty()) {
                    shell.edit("BASH_ENV").unset();
                    let startup = shell.expand_again(&startup);
                    let outcome = shell.run_file(&startup, language, &[]);
                    shell.settle(outcome);
                }
                work(shell, language)
            };
            let outcome = Frames::apart(shell, |shell| shell.each_choice(run));
            shell.settle(outcome);
        });
    }
}

/// A hole in a parameter's name may make it any parameter, whose value has none of the hole's shape.
fn with_unknown_parameters(text: &str) -> Cow<'_, str> {
    let Some((first, rest)) = text.split_once('$').filter(|_| !is_known(text)) else { return text.into() };
    let mut widened = first.to_owned();
    for piece in rest.split('$') {
        let (name, after) = piece.split_at(name_length(piece));
        let Some(after) = after.strip_prefix([ANY, NAME, NUMBER, WORD]) else {
            widened.extend(["$", piece]);
            continue;
        };
        // The hole may also end the name, so what is known of that stays.
        widened.extend(["$", name].into_iter().filter(|_| !name.is_empty()));
        widened.push(ANY);
        widened.push_str(after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_'));
    }
    widened.into()
}
