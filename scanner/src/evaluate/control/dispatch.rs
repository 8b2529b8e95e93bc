//! Simple commands: expands their words, and finds the alias, function or builtin that they name.

use std::rc::Rc;

use super::outcome::{Outcome, join_into};
use crate::effect::{Action, Cause, Form, Hazard, Invocation, Nature, Standing};
use crate::evaluate::state::definitions::{Defined, Definition};
use crate::evaluate::state::joining::Precision;
use crate::evaluate::state::value::Value;
use crate::evaluate::state::variables::{Export, POSITIONAL};
use crate::evaluate::variables::assign::{Expanded, Right, is_position};
use crate::evaluate::{Shell, builtins};
use crate::process::{Detail, StartedShell};
use crate::syntax::Dialect;
use crate::syntax::tree::{Argument, Command, Simple, Span};
use crate::text::{ANY, NUMBER, Text, WORD, is_among};

/// A function that is running this many times over is not entered again.
const MOST_RECURSION: usize = 3;
/// Guesses within guesses multiply.
const MOST_GUESSES: usize = 3;
const LONG_LIST: usize = 10_000;
const SPECIAL_BUILTINS: &str = ": . break continue eval exec exit export readonly return set shift times trap unset";

impl Shell<'_> {
    pub fn simple(&mut self, simple: &Simple) -> Outcome {
        self.scope.span = self.located(simple.span);
        let (mut arguments, mut declared) = (Vec::with_capacity(simple.arguments.len()), Vec::new());
        for argument in &simple.arguments {
            match argument {
                Argument::Word(word) => self.expand_into(word, &mut arguments),
                Argument::Assignment(assignment) => declared.push(self.expand_assignment(assignment)),
            }
        }
        if arguments.is_empty() {
            for assignment in &simple.assignments {
                let expanded = self.expand_assignment(assignment);
                self.assign(expanded);
            }
            return self.redirected(&simple.redirects, false, |shell| {
                // zsh shows a file that is redirected into no command.
                if shell.scope.dialect == Dialect::Zsh && simple.assignments.is_empty() {
                    let input = shell.input(Detail::Exact);
                    shell.print(&input);
                }
                shell.may_fail()
            });
        }
        let mut hidden = Vec::new();
        for assignment in &simple.assignments {
            let expanded = match self.scope.dialect {
                Dialect::Bash => self.expand_assignment(assignment),
                Dialect::Zsh | Dialect::Ksh | Dialect::Posix => {
                    self.may_be_in_child(|shell| shell.expand_assignment(assignment))
                }
            };
            let referent = self.referent(&expanded.name);
            hidden.extend((referent != expanded.name).then(|| self.state.variables.hide(&referent)));
            hidden.push(self.state.variables.hide(&expanded.name));
            self.assign(expanded);
            self.edit(&assignment.name).set_export(Export::Yes);
        }
        self.record(&arguments);
        self.trace_words(&arguments);
        let lasting = matches!(&arguments[..], [only] if &**only == "exec");
        let aliased = matches!(simple.arguments.first(), Some(Argument::Word(word)) if word.bare().is_some());
        let mut outcome = self.redirected(&simple.redirects, lasting, |shell| {
            let alias = aliased.then(|| shell.definition(Defined::Alias, &arguments[0])).flatten();
            match alias {
                Some(Definition::Text(alias)) => shell.run_alias(&alias, &arguments),
                _ => shell.run_named(&arguments, declared),
            }
        });
        self.jumps.unwind(&hidden);
        let stays = if hidden.is_empty() { Some(false) } else { self.keeps_assignments(&arguments[0]) };
        let last = Rc::new(arguments.pop().unwrap_or_default());
        for state in outcome.states() {
            let kept = stays.is_none().then(|| state.clone());
            state.variables.reveal(if stays == Some(true) { &[] } else { &hidden });
            kept.inspect(|kept| state.join(kept, Precision::Values));
            state.last_argument = last.clone();
        }
        outcome
    }

    /// Whether assignments before this command outlast it, where that is known.
    fn keeps_assignments(&self, name: &str) -> Option<bool> {
        let may_be_posix = self.state.options.posix || self.state.variables.has("POSIXLY_CORRECT");
        let is_function = || self.state.definitions.get(Defined::Function, name).is_some();
        match self.scope.dialect {
            Dialect::Posix | Dialect::Ksh if is_among(name, SPECIAL_BUILTINS) => Some(true),
            Dialect::Bash | Dialect::Zsh if may_be_posix && is_among(name, SPECIAL_BUILTINS) => None,
            Dialect::Bash if is_among(name, "export readonly") => None,
            Dialect::Ksh if is_function() => None,
            Dialect::Bash | Dialect::Zsh | Dialect::Ksh | Dialect::Posix => Some(false),
        }
    }

    /// Adds a command to the trace, and makes it the current one.
    fn record(&mut self, arguments: &[Text]) {
        let shown = |text: &Text| if text.flow.exposes().is_some() { ANY.into() } else { text.value.clone() };
        self.spend(arguments.iter().map(|text| 8 + text.len()).sum::<usize>() / 48);
        // A program copies its words, and so does each wrapper that hands them on. That matters for a long list.
        self.spend(if arguments.len() > LONG_LIST { arguments.len() * (2 + self.scope.depth) / 2 } else { 0 });
        self.trace.commands.push(Invocation {
            arguments: arguments.iter().map(shown).collect(),
            span: self.scope.span,
            parent: self.scope.command,
            nature: Nature::Understood,
            standing: self.scope.standing,
        });
        self.scope.command = Some(self.trace.commands.len() - 1);
        self.set_starts(StartedShell::Any);
    }

    /// What `set -x` shows.
    pub fn trace_words(&mut self, words: &[Text]) {
        for word in words.iter().filter(|word| word.flow.exposes().is_some()) {
            if self.state.options.xtrace {
                self.print_to(2, word);
            }
        }
    }

    pub fn set_nature(&mut self, nature: Nature) {
        self.has_unseen_files |= nature == Nature::Opaque;
        if let Some(command) = self.scope.command {
            self.trace.commands[command].nature = nature;
        }
    }

    pub fn definition(&mut self, kind: Defined, name: &str) -> Option<Definition> {
        let possible = self.state.definitions.get(kind, name)?;
        let index = self.choose(possible.len()).or_else(|| {
            self.note(Action::Unknown(Cause::Program));
            None
        })?;
        Some(possible[index].clone())
    }

    fn run_alias(&mut self, alias: &Text, arguments: &[Text]) -> Outcome {
        let mut text = alias.clone();
        for argument in &arguments[1..] {
            // After an alias that ends in a blank, the next word may be one too.
            let next = text.ends_with([' ', '\t']).then(|| self.definition(Defined::Alias, argument)).flatten();
            text.value.push(' ');
            text.push(&match next {
                Some(Definition::Text(next)) => next,
                _ if crate::syntax::tree::is_name(argument) => argument.clone(),
                _ => argument.with(argument.quoted()),
            });
        }
        text.span = self.scope.span;
        // An alias is not expanded inside itself.
        let definition = self.state.definitions.remove(Defined::Alias, &arguments[0]);
        self.scope.is_alias = true;
        let mut outcome = self.eval(&text);
        self.scope.is_alias = false;
        for state in outcome.states() {
            if let Some(definition) = &definition {
                state.definitions.set(Defined::Alias, &arguments[0], definition.clone());
            }
        }
        outcome
    }

    fn run_named(&mut self, arguments: &[Text], declared: Vec<Expanded>) -> Outcome {
        if let Some(Definition::Function { body, site, standing }) = self.definition(Defined::Function, &arguments[0]) {
            return self.call(&body, site, standing, arguments);
        }
        // The parser gives zsh's `1+=x` as a command.
        if self.scope.dialect == Dialect::Zsh
            && let Some(assignment) = Expanded::parse(&arguments[0]).filter(|own| is_position(&own.name))
        {
            self.assign(assignment);
        }
        // With a number in its name, as in `eval "v$i=x"`, an assignment is not parsed as one.
        if let Some((name, _)) = arguments[0].split_once('=').filter(|(name, _)| name.contains([NUMBER, WORD])) {
            self.forget_variables_like(name.split(['[', '+']).next().unwrap_or_default());
            return self.run_inner(&arguments[1..]);
        }
        if !declared.is_empty() {
            return self.unless_refused(arguments, |shell| builtins::declare(shell, arguments, declared));
        }
        self.confirming(|shell| shell.run_builtin_or_program(arguments))
    }

    pub fn run_builtin_or_program(&mut self, arguments: &[Text]) -> Outcome {
        if let Some((name, builtin)) = builtins::find(&arguments[0]) {
            self.scope.form = Form::Program(name);
            builtins::complain(self, name, arguments);
            return self.unless_refused(arguments, |shell| builtin(shell, arguments));
        }
        self.unless_denied(|shell| shell.run_program(arguments));
        self.may_fail()
    }

    fn unless_refused(&mut self, arguments: &[Text], builtin: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let untouched = builtins::may_refuse(self, arguments).then(|| self.state.clone());
        if untouched.is_some() && is_among(&arguments[0], SPECIAL_BUILTINS) {
            self.may_exit();
        }
        if arguments.len() > 2 && is_among(&arguments[0], builtins::TAKE_ONE_NUMBER) {
            self.may_abandon();
        }
        let mut outcome = builtin(self);
        join_into(&mut outcome.failure, untouched);
        outcome
    }

    /// Runs a builtin or program on behalf of `command`, `builtin` or `exec`.
    pub fn run_inner(&mut self, arguments: &[Text]) -> Outcome {
        if arguments.is_empty() {
            return self.may_fail();
        }
        self.set_nature(Nature::Wrapper);
        let outcome = self.deeper(|shell| {
            shell.record(arguments);
            Some(shell.run_builtin_or_program(arguments))
        });
        outcome.unwrap_or_default()
    }

    /// Runs a command as a wrapper does: in a process of its own, with no functions or aliases.
    pub fn run(&mut self, arguments: &[Text]) {
        self.in_child(|shell| {
            let outcome = shell.each_choice(|shell| shell.run_inner(arguments));
            shell.settle(outcome);
        });
    }

    /// Finds out what `work` would do if it ran, without letting that change anything.
    pub fn guess(&mut self, work: impl FnOnce(&mut Self)) {
        if self.scope.guesses >= MOST_GUESSES {
            return;
        }
        let before = self.state.clone();
        self.scoped(|shell| {
            (shell.scope.standing, shell.scope.guesses) = (Standing::Guessed, shell.scope.guesses + 1);
            work(shell);
        });
        self.state = before;
    }

    pub fn call(&mut self, body: &Command, site: Option<Span>, standing: Standing, arguments: &[Text]) -> Outcome {
        let name = &arguments[0].value;
        let running = self.frames.forks_at_calls_of(body);
        if running.len() >= MOST_RECURSION {
            // Each level forks twice over or in the background, and nothing tells the levels apart.
            if arguments.len() == 1 && running.windows(2).all(|pair| pair[0] < pair[1]) {
                self.hazard(Hazard::ForkBomb, name.clone());
            }
            if running.len() > MOST_RECURSION {
                return self.may_fail();
            }
        }
        let blurred: Vec<Text>;
        let mut arguments = &arguments[1..];
        if running.len() == MOST_RECURSION {
            // This last level stands for all deeper ones, so changing arguments and counters become unknown.
            self.forget_numbers();
            let previous = self.value(POSITIONAL).texts();
            let blur = |text: &Text| if previous.contains(text) { text.clone() } else { blur(text) };
            blurred = arguments.iter().map(blur).collect();
            arguments = &blurred;
        }
        if self.state.variables.has("FUNCNEST") {
            self.may_abandon();
        }
        self.frames.enter(body, self.scope.forks, self.state.variables.hide(POSITIONAL));
        self.store(POSITIONAL, Value::list(arguments.iter().cloned()));
        let options = self.state.options;
        let mut outcome = self.returning(|shell| {
            shell.scope.site = site;
            shell.scope.standing = shell.scope.standing.max(standing);
            shell.command(body)
        });
        let hidden = self.frames.leave();
        self.jumps.unwind(&hidden);
        for state in outcome.states() {
            state.variables.reveal(&hidden);
            if state.options.local_options {
                state.options = state.options.join(options);
            }
        }
        outcome
    }

    /// Runs a function's body or a sourced file, which `return` leaves.
    pub fn returning(&mut self, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let outer = self.jumps.swap_returned(Outcome::default());
        let outcome = self.deeper(|shell| {
            (shell.scope.returns, shell.scope.loops) = (true, 0);
            Some(work(shell))
        });
        let mut outcome = outcome.unwrap_or_default();
        outcome.join(self.jumps.swap_returned(outer));
        outcome
    }

    pub fn assign_scalar(&mut self, name: &str, text: Text) {
        self.assign(Expanded { name: name.into(), subscript: None, append: false, value: Right::Scalar(text) });
    }
}

fn blur(text: &Text) -> Text {
    text.with(if text.parse::<i64>().is_ok() { NUMBER } else { ANY })
}
