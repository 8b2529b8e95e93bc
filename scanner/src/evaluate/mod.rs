//! An abstract interpreter: it follows a command as a shell would, and executes nothing.
//!
//! Branches join, so a variable, the working directory or a file may have several possible values. A simple
//! command is run once for each combination of those that it looks at (see [`Shell::each_choice`]). Everything
//! below that works with one value at a time.

mod arithmetic;
mod budget;
mod builtins;
mod control;
mod door;
mod expand;
mod io;
mod scope;
mod state;
mod variables;

use crate::effect::{Action, Cause, Change, Effect, Hazard, Reach, Trace};
use crate::limits::Limit;
use crate::process::{Language, Process, Programs, Surroundings};
use crate::spelling::Spelled;
use crate::syntax::tree::Span;
use crate::text::{Text, is_known, is_open};
use budget::{Budget, Rate};
use control::choice::Choices;
use control::frames::Frames;
use control::jumps::Jumps;
use io::deeds::Unconfirmed;
use io::lookups::Lookups;
use io::secrets::Secrets;
use scope::Scope;
use state::State;
use state::joining::take_join_steps;
use variables::environment::Listed;

#[cfg(test)]
pub use builtins::names as builtin_names;

/// The limit already decides the verdict, and judging an effect costs as much as finding it.
const MOST_EFFECTS_PAST_A_LIMIT: usize = 10_000;

struct Shell<'a> {
    around: Surroundings<'a>,
    programs: &'a dyn Programs,
    state: State,
    scope: Scope,
    jumps: Jumps,
    choices: Choices,
    frames: Frames,
    trace: Trace,
    lookups: Lookups,
    secrets: Secrets<'a>,
    listed: Listed,
    budget: Budget,
    pipes: usize,
    /// How many assignments have been evaluated, which tells whether a piece of work made any.
    stores: usize,
    /// How many of those may have been refused.
    refused_stores: usize,
    unconfirmed: Unconfirmed,
    /// Something has run that may have made files which are not in view.
    has_unseen_files: bool,
}

pub fn evaluate(around: Surroundings<'_>, programs: &dyn Programs, command: &Spelled, language: Language) -> Trace {
    let mut trace =
        trace_in_shell(around, programs, |shell| shell.in_child(|shell| shell.run_outermost(command, language)));
    if crate::spelling::has_stand_ins(command) {
        let (commands, effects, original) = (trace.commands.iter_mut(), trace.effects.iter_mut(), command.offsets());
        for span in commands.map(|command| &mut command.span).chain(effects.map(|effect| &mut effect.span)) {
            *span = Span { start: original(span.start), end: original(span.end) };
        }
    }
    trace
}

/// The effects of a program that no command line starts.
pub fn trace_of(around: Surroundings<'_>, programs: &dyn Programs, work: impl FnOnce(&mut dyn Process<'_>)) -> Trace {
    trace_in_shell(around, programs, |shell| work(shell))
}

fn trace_in_shell(around: Surroundings<'_>, programs: &dyn Programs, work: impl FnOnce(&mut Shell<'_>)) -> Trace {
    // What an earlier scan left unpaid is not this one's.
    take_join_steps();
    let mut shell = Shell {
        state: State::new(around.directory),
        around,
        programs,
        scope: Scope::default(),
        jumps: Jumps::default(),
        choices: Choices::default(),
        frames: Frames::default(),
        trace: Trace::default(),
        lookups: Lookups::default(),
        secrets: Secrets::default(),
        listed: Listed::default(),
        budget: Budget::default(),
        pipes: 0,
        stores: 0,
        refused_stores: 0,

        unconfirmed: Unconfirmed::default(),
        has_unseen_files: false,
    };
    work(&mut shell);
    if shell.budget.halted().is_none() {
        shell.find_copies_of_secrets();
    }
    if let Some(limit) = shell.budget.halted() {
        shell.trace.effects.truncate(MOST_EFFECTS_PAST_A_LIMIT);
        shell.trace.ledger.steps.clear();
        shell.note(Action::Unknown(Cause::Limit(limit)));
    }
    shell.trace
}

impl Shell<'_> {
    /// Records an effect of the word `about`.
    pub fn effect(&mut self, action: Action, about: &Text) {
        if let Action::Change { path, .. } | Action::Hand(path) = &action {
            // The policy will compare the path with every place, and a shape with every guarded file.
            self.spend(path.len() / 128 + if is_open(path) { 16 + path.len() / 4 } else { 0 });
        }
        if let Action::Change { change: Change::Write, path, reach } = &action {
            self.has_unseen_files |= *reach != Reach::Entry || !is_known(path);
        }
        let shows_origin = matches!(action, Action::Show(_) | Action::Send { .. });
        let effect = self.located_effect(action, about);
        self.trace.effects.push(Effect { from_secret: effect.from_secret && !shows_origin, ..effect });
    }

    fn located_effect<A>(&self, action: A, about: &Text) -> Effect<A> {
        let Scope { form, command, standing, .. } = self.scope;
        let span = if about.span == Span::default() { self.scope.span } else { about.span };
        let word = if self.scope.site.is_some() { about.value.clone() } else { String::new() };
        let (doubtful, from_secret) = (self.scope.doubtful || about.flow.partial, about.flow.exposes().is_some());
        Effect { action, form, span, word, command, standing, doubtful, from_secret, line: self.scope.line.clone() }
    }

    /// Records an effect of the whole current command.
    pub fn note(&mut self, action: Action) {
        self.effect(action, &Text::default());
    }

    pub fn hazard(&mut self, hazard: Hazard, detail: impl Into<String>) {
        self.note(Action::Hazard(hazard, detail.into()));
    }

    /// Counts work against the step limit. Returns whether evaluation may go on.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.budget.spend(steps, self.state.descriptors.step_cost())
    }

    fn paid_in_entries<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let rate = self.budget.set_rate(Rate::Entries);
        let result = work(self);
        self.budget.set_rate(rate);
        result
    }

    pub fn halt(&mut self, limit: Limit) {
        self.budget.halt(limit);
    }

    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let result = work(self);
        self.scope = outer;
        result
    }

    fn located(&self, span: Span) -> Span {
        self.scope.site.unwrap_or(span)
    }
}
