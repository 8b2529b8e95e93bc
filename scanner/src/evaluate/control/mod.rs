//! Lists, pipelines and branches.

pub mod abandon;
pub mod choice;
pub mod conditions;
pub mod dash;
pub mod dispatch;
pub mod executables;
pub mod frames;
pub mod jumps;
pub mod loops;
pub mod nested;
pub mod outcome;
pub mod scripts;

use super::Shell;
use super::state::State;
use super::state::definitions::{Defined, Definition};
use super::state::joining::Precision;
use crate::effect::{Action, Cause};
use crate::limits::with_stack;
use crate::process::{Channel, Programs};
use crate::syntax::Dialect;
use crate::syntax::tree::{Argument, Command, ListOperator};
use crate::text::{Text, is_among};
use outcome::Outcome;

/// zsh calls functions of these names by itself.
const ZSH_HOOKS: &str = "chpwd zshexit precmd preexec periodic command_not_found_handler";

impl Shell<'_> {
    pub fn succeeds(&self) -> Outcome {
        Outcome { success: Some(self.state.clone()), failure: None }
    }

    pub fn may_fail(&self) -> Outcome {
        Outcome::undecided(Some(self.state.clone()))
    }

    pub fn decided(&self, truth: Option<bool>) -> Outcome {
        let state = |reached: bool| reached.then(|| self.state.clone());
        Outcome { success: state(truth != Some(false)), failure: state(truth != Some(true)) }
    }

    /// Runs `work` from `state`, if that is reached at all.
    pub fn from(&mut self, state: Option<State>, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let Some(state) = state else { return Outcome::default() };
        self.state = state;
        work(self)
    }

    /// Makes the current state the one after `outcome`, whatever its status.
    pub fn settle(&mut self, outcome: Outcome) {
        match outcome.merged() {
            Some(state) => self.state = state,
            None => self.state.options.errexit = false,
        }
    }

    pub fn run_to_end(&mut self, script: &[Command]) {
        let outcome = self.script(script);
        self.settle(outcome);
    }

    pub fn script(&mut self, script: &[Command]) -> Outcome {
        let Some((first, rest)) = script.split_first() else { return self.succeeds() };
        let mut outcome = self.command(first);
        for command in rest {
            outcome = self.from(outcome.merged(), |shell| shell.command(command));
        }
        outcome
    }

    pub fn command(&mut self, command: &Command) -> Outcome {
        if !self.spend(1) {
            return Outcome::default();
        }
        self.meet();
        self.scope.nesting += 1;
        // Asking how much stack is left costs a system call or two, which a shallow command is spared.
        let outcome = match self.scope.nesting {
            ..6 => self.compound(command),
            _ => with_stack(192 << 10, || self.compound(command)),
        };
        self.scope.nesting -= 1;
        outcome
    }

    fn compound(&mut self, command: &Command) -> Outcome {
        match command {
            Command::Simple(simple) => self.checked(|shell| shell.each_choice(|shell| shell.simple(simple))),
            Command::List { first, rest } => {
                let mut outcome = self.tested(|shell| shell.command(first));
                for (index, (operator, command)) in rest.iter().enumerate() {
                    let reached = match operator {
                        ListOperator::And => outcome.success.take(),
                        ListOperator::Or => outcome.failure.take(),
                    };
                    outcome.join(self.from(reached, |shell| match index + 1 == rest.len() {
                        true => shell.command(command),
                        false => shell.tested(|shell| shell.command(command)),
                    }));
                }
                outcome
            }
            Command::Pipeline(stages) => self.checked(|shell| shell.forked(|shell| shell.pipeline(stages))),
            Command::Not(command) => self.negated(command),
            Command::Background(command) => self.forked(|shell| {
                shell.note_job();
                shell.subshell(std::slice::from_ref(command))
            }),
            Command::Subshell(script) => self.checked(|shell| shell.subshell(script)),
            Command::Group(script) => self.script(script),
            Command::If { branches, otherwise } => {
                let (mut outcome, mut untaken) = (Outcome::default(), Some(self.state.clone()));
                for (condition, body) in branches {
                    let tested = self.from(untaken, |shell| shell.tested(|shell| shell.script(condition)));
                    outcome.join(self.from(tested.success, |shell| shell.script(body)));
                    untaken = tested.failure;
                }
                outcome.join(self.from(untaken, |shell| shell.script(otherwise)));
                outcome
            }
            Command::Loop { condition, body } => {
                self.repeat(|shell| shell.tested(|shell| shell.script(condition)), body, None)
            }
            Command::Count { start, condition, step, body } => self.count(start, condition, step, body),
            Command::For { names, words, body } => {
                self.each_choice(|shell| shell.for_each(names, words.as_deref(), body))
            }
            Command::Case { subject, arms } => self.each_choice(|shell| shell.case(subject, arms)),
            Command::Function { names, body } => self.each_choice(|shell| {
                let (site, standing) = (shell.scope.site, shell.scope.standing);
                for name in names {
                    let name = shell.expand_one(name);
                    shell.state.definitions.define(
                        Defined::Function,
                        &name,
                        Definition::Function { body: body.clone(), site, standing },
                    );
                    if shell.scope.dialect == Dialect::Zsh && (name.starts_with("TRAP") || is_among(&name, ZSH_HOOKS)) {
                        shell.set_trap(&name, &name);
                    }
                }
                shell.succeeds()
            }),
            Command::Arithmetic(word) => self.each_choice(|shell| {
                let expression = shell.expand_one(word);
                let value = shell.arithmetic(&expression);
                shell.checked(|shell| shell.decided(value.map(|value| value != 0)))
            }),
            Command::Test { operands, comparison } => {
                self.checked(|shell| shell.each_choice(|shell| shell.test(operands, *comparison)))
            }
            Command::Redirected { command, redirects } => {
                self.each_choice(|shell| shell.redirected(redirects, false, |shell| shell.command(command)))
            }
            Command::Unread { span, why } => {
                let about = Text { span: self.located(*span), ..Text::default() };
                self.effect(Action::Unknown(Cause::Unread(why.clone())), &about);
                self.may_fail()
            }
        }
    }

    fn tested(&mut self, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.scoped(|shell| {
            (shell.scope.tested, shell.scope.tested_at) = (true, (shell.scope.depth, shell.scope.processes));
            work(shell)
        })
    }

    fn forked(&mut self, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.scoped(|shell| {
            shell.scope.forks += 1;
            work(shell)
        })
    }

    fn negated(&mut self, command: &Command) -> Outcome {
        let earlier = self.jumps.swap_returned(Outcome::default());
        let Outcome { success, failure } = self.tested(|shell| shell.command(command));
        // zsh may negate the status of a `return` too.
        if self.scope.dialect == Dialect::Zsh {
            let either = self.jumps.swap_returned(Outcome::default()).merged();
            self.jumps.return_with(Outcome::undecided(either));
        }
        self.jumps.return_with(earlier);
        Outcome { success: failure, failure: success }
    }

    fn subshell(&mut self, script: &[Command]) -> Outcome {
        self.in_child(|shell| shell.run_to_end(script));
        self.may_fail()
    }

    fn pipeline(&mut self, stages: &[Command]) -> Outcome {
        let (before, last_output) = (self.state.descriptors.clone(), self.state.descriptors.get(1));
        let ends_in_view = !self.output_matters() && self.state.definitions.is_empty();
        let viewers =
            stages.iter().rev().take_while(|stage| ends_in_view && only_filters(self.programs, stage)).count();
        let mut pipes = Vec::new();
        for (index, stage) in stages.iter().enumerate() {
            let is_last = index + 1 == stages.len();
            let output = if is_last {
                last_output.clone()
            } else {
                pipes.push(self.pipe_holding(Text::default()));
                Channel::Pipe { path: pipes[index].clone(), exact: index + 1 < stages.len() - viewers }
            };
            self.state.descriptors.set(1, output.clone());
            self.scope.piped = match (has_redirects(stage), index == 0, is_last) {
                (false, _, _) | (true, true, true) => &[],
                (true, true, false) => &[1],
                (true, false, true) => &[0],
                (true, false, false) => &[0, 1],
            };
            let in_this_shell =
                matches!(self.scope.dialect, Dialect::Zsh | Dialect::Ksh) || self.state.options.lastpipe;
            if is_last && in_this_shell {
                // mksh still forks here, so the variables may be as before.
                let unchanged = self.state.clone();
                let outcome = self.command(stage);
                let is_sure = self.scope.dialect == Dialect::Zsh
                    || (self.scope.dialect == Dialect::Bash && unchanged.options.surely_lastpipe);
                let may_fork = !is_sure || outcome.success.is_none();
                self.settle(outcome);
                if may_fork {
                    self.state.join(&unchanged.with_files_of(&self.state), Precision::Values);
                }
            } else {
                self.in_child(|shell| shell.run_to_end(std::slice::from_ref(stage)));
            }
            self.state.descriptors.set(0, output);
        }
        pipes.iter().for_each(|pipe| self.state.files.close_pipe(pipe));
        self.state.descriptors = before;
        self.may_fail()
    }
}

fn has_redirects(stage: &Command) -> bool {
    matches!(stage, Command::Redirected { .. })
        || matches!(stage, Command::Simple(simple) if !simple.redirects.is_empty())
}

/// Whether a pipeline stage only filters text for someone to look at.
fn only_filters(programs: &dyn Programs, stage: &Command) -> bool {
    let Command::Simple(simple) = stage else { return false };
    let Some(Argument::Word(name)) = simple.arguments.first() else { return false };
    simple.redirects.is_empty() && name.bare().is_some_and(|name| programs.only_filters(name))
}
