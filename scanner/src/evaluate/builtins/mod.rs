//! The shell's own commands.

mod declare;
mod definitions;
mod directory;
mod flags;
mod format;
mod modules;
mod options;
mod output;
mod read;
mod refusals;
mod stack;

pub use declare::declare;
pub use refusals::{TAKE_ONE_NUMBER, may_refuse};
pub use stack::view as directory_stack;

use super::Shell;
use super::control::jumps::LoopJump;
use super::control::outcome::Outcome;
use super::state::value::Value;
use super::state::variables::POSITIONAL;
use crate::process::Kind;
use crate::text::{ANY, NAME, NUMBER, Text, is_among, is_known, locations_of, look_up};
use flags::{Flags, after_options};

type Builtin = fn(&mut Shell<'_>, &[Text]) -> Outcome;

const BUILTINS: &[(&str, Builtin)] = &[
    ("echo", output::echo),
    ("cd", directory::cd),
    ("printf", output::printf),
    ("true", |shell, _| shell.succeeds()),
    (":", |shell, _| shell.succeeds()),
    ("false", |shell, _| shell.decided(Some(false))),
    ("test", test),
    ("[", test),
    ("print", output::print),
    ("chdir", directory::cd),
    ("pushd", stack::pushd),
    ("popd", stack::popd),
    ("dirs", stack::dirs),
    ("pwd", directory::pwd),
    ("declare", declare::from_words),
    ("typeset", declare::from_words),
    ("local", declare::from_words),
    ("export", declare::from_words),
    ("readonly", declare::from_words),
    ("nameref", declare::from_words),
    ("integer", declare::from_words),
    ("unset", declare::unset),
    ("read", read::read),
    ("mapfile", read::mapfile),
    ("readarray", read::mapfile),
    ("getopts", read::getopts),
    ("eval", |shell, arguments| shell.eval(&Text::join(after_options(arguments, ""), " "))),
    ("source", source),
    (".", source),
    ("trap", definitions::trap),
    ("exec", exec),
    ("command", command),
    ("builtin", |shell, arguments| shell.run_inner(after_options(arguments, ""))),
    ("noglob", |shell, arguments| shell.run_inner(&arguments[1..])),
    ("nocorrect", |shell, arguments| shell.run_inner(&arguments[1..])),
    ("-", |shell, arguments| shell.run_inner(&arguments[1..])),
    ("jobs", jobs),
    ("wait", wait),
    ("set", options::set),
    ("shift", options::shift),
    ("shopt", options::shopt),
    ("setopt", options::setopt),
    ("unsetopt", options::setopt),
    ("disable", options::disable),
    ("unhash", options::disable),
    ("unfunction", definitions::unfunction),
    ("emulate", options::emulate),
    ("enable", options::enable),
    ("alias", definitions::alias),
    ("hash", definitions::hash),
    ("compgen", definitions::compgen),
    ("functions", definitions::functions),
    ("ztcp", modules::ztcp),
    ("sysopen", modules::sysopen),
    ("zmv", modules::zmv),
    ("let", |shell, arguments| {
        let last = shell.arithmetic_in_turn(&arguments[1..]);
        shell.decided(last.map(|value| value != 0))
    }),
    ("break", leave_loop),
    ("continue", leave_loop),
    ("return", leave_function),
    ("exit", |shell, _| {
        shell.may_exit();
        Outcome::default()
    }),
];

/// Those whose arguments are numbers, names or directories, and never a secret that is being used.
const CHECK_THEIR_ARGUMENTS: &str = "cd chdir pushd popd dirs pwd read mapfile readarray jobs shift shopt setopt \
    unsetopt enable hash wait unset break continue return exit";

const ALSO_PROGRAMS: &str = "echo printf true false test [ pwd";

pub fn complain(shell: &mut Shell<'_>, name: &str, arguments: &[Text]) {
    if arguments.iter().any(|word| word.flow.secret.is_some()) && is_among(name, CHECK_THEIR_ARGUMENTS) {
        shell.complain_about_each(&arguments[1..]);
    }
}

pub fn find(name: &str) -> Option<(&'static str, Builtin)> {
    BUILTINS.iter().find(|(own, _)| *own == name).copied()
}

#[cfg(test)]
pub fn names() -> impl Iterator<Item = &'static str> {
    BUILTINS.iter().map(|(name, _)| *name)
}

/// Whether the text is empty, where that can be told.
pub fn is_empty(text: &Text) -> Option<bool> {
    let may_vanish = !text.is_empty() && (text.flow.partial || text.chars().all(|c| c == ANY || c == NAME));
    (!may_vanish).then(|| text.is_empty())
}

/// The tests that fail only where nothing of some kind is there, or nothing with content.
pub const PRESENCE_TESTS: &[(&str, Option<Kind>)] =
    &[("-e -s", None), ("-f", Some(Kind::File)), ("-d", Some(Kind::Directory))];

fn test(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let mut operands = &arguments[1..];
    let is_closed = !arguments[0].ends_with('[') || operands.split_off_last().is_some_and(|last| &**last == "]");
    for triple in operands.windows(3).filter(|triple| is_among(&triple[1], "-eq -ne -lt -le -gt -ge")) {
        shell.complain_about_each([&triple[0], &triple[2]]);
    }
    let negated = operands.len() > 1 && &*operands[0] == "!";
    let known = |text: &Text| is_known(text) && !text.flow.partial;
    let truth = match &operands[usize::from(negated)..] {
        [flag, file] if is_closed && let Some(kind) = look_up(flag, PRESENCE_TESTS) => {
            let Outcome { success, failure } = shell.test_presence(file, kind);
            return if negated { Outcome { success: failure, failure: success } } else { Outcome { success, failure } };
        }
        // zsh asks whether the output is a terminal.
        [only] if &**only == "-t" => None,
        [only] => is_empty(only).map(|empty| !empty),
        [flag, operand] if &**flag == "-v" => {
            shell.may_be_skipped(|shell| shell.arithmetic(operand));
            None
        }
        [flag, operand] if matches!(&**flag, "-z" | "-n") => is_empty(operand).map(|empty| empty == (&**flag == "-z")),
        [left, operator, right] if known(left) && known(right) => {
            let order = left.parse::<i64>().ok().zip(right.parse::<i64>().ok()).map(|(left, right)| left.cmp(&right));
            match &**operator {
                "=" => Some(left.value == right.value),
                "==" if shell.scope.dialect == crate::syntax::Dialect::Bash => Some(left.value == right.value),
                "!=" => Some(left.value != right.value),
                "-eq" => order.map(|order| order.is_eq()),
                "-ne" => order.map(|order| order.is_ne()),
                "-lt" => order.map(|order| order.is_lt()),
                "-le" => order.map(|order| order.is_le()),
                "-gt" => order.map(|order| order.is_gt()),
                "-ge" => order.map(|order| order.is_ge()),
                _ => None,
            }
        }
        _ => None,
    };
    shell.decided(truth.filter(|_| is_closed).map(|truth| truth != negated))
}

fn source(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let [file, rest @ ..] = after_options(arguments, "") else { return shell.may_fail() };
    let found = (!file.contains('/')).then(|| shell.search_assigned_path(file)).flatten();
    let hidden = [shell.state.variables.hide(POSITIONAL)];
    if !rest.is_empty() {
        shell.store(POSITIONAL, Value::list(rest.iter().cloned()));
    }
    let language = shell.current_language();
    let file = found.map_or_else(|| file.clone(), |path| file.with(path));
    let mut outcome = shell.run_file(&file, language, rest);
    for state in outcome.states().filter(|_| !rest.is_empty()) {
        state.variables.reveal(&hidden);
    }
    outcome
}

fn exec(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    // What follows is still read: where the program is missing, the shell may go on.
    shell.run(after_options(arguments, "a"));
    shell.may_fail()
}

fn command(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "");
    if !flags.has('v') && !flags.has('V') {
        // zsh passes over its builtins, unless it keeps to POSIX.
        let is_passed_over = shell.scope.dialect == crate::syntax::Dialect::Zsh
            && flags.operands.first().is_some_and(|name| find(name).is_some() && !is_among(name, ALSO_PROGRAMS));
        let before = is_passed_over.then(|| shell.state.clone());
        let mut outcome = shell.run_inner(flags.operands);
        outcome.join(Outcome::undecided(before));
        return outcome;
    }
    shell.print(&locations_of(flags.operands));
    shell.may_fail()
}

fn jobs(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "");
    if flags.has('x') {
        return shell.run_inner(flags.operands);
    }
    shell.print(&Text::new(NUMBER));
    shell.may_fail()
}

fn wait(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "p");
    flags.value('p').into_iter().for_each(|name| shell.assign_by_name(name, Text::new(NUMBER)));
    shell.may_fail()
}

fn leave_loop(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    // Outside a loop these do nothing.
    if shell.scope.loops == 0 {
        return shell.may_fail();
    }
    let jump = if &*arguments[0] == "continue" { LoopJump::Continue } else { LoopJump::Break };
    let given = arguments.get(1).map_or(Some(1), |levels| levels.parse::<usize>().ok().filter(|levels| *levels > 0));
    for levels in
        given.map_or(1..=shell.scope.loops, |given| given.min(shell.scope.loops)..=given.min(shell.scope.loops))
    {
        shell.jumps.leave_loops(levels, jump, shell.state.clone());
    }
    Outcome::default()
}

fn leave_function(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let status = arguments.get(1).and_then(|status| status.parse::<u8>().ok());
    shell.jumps.return_with(shell.decided(status.map(|status| status == 0)));
    // Outside a function, bash reports an error and goes on.
    if shell.scope.returns { Outcome::default() } else { shell.may_fail() }
}
