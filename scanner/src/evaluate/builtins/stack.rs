//! The directory stack.

use super::directory::change_to;
use super::flags::Flags;
use crate::evaluate::Shell;
use crate::evaluate::control::outcome::{Outcome, join_into};
use crate::evaluate::state::joining::union;
use crate::evaluate::state::value::Value;
use crate::syntax::Dialect;
use crate::text::{ANY, Text};

/// The stack is kept as an array that no script can name.
const KEPT: &str = "__directory_stack";
/// The arrays through which bash and zsh let a script change it.
const VIEWS: [&str; 2] = ["DIRSTACK", "dirstack"];

struct Stack {
    /// The top is last, and the current directory is not among them.
    entries: Vec<Text>,
    /// Otherwise each entry may be anywhere, or gone.
    is_ordered: bool,
}

impl Stack {
    fn of(shell: &mut Shell<'_>) -> Self {
        let kept = shell.value(KEPT);
        let mut stack = Self { entries: kept.texts(), is_ordered: !matches!(kept, Value::Open(_)) && !is_loose(shell) };
        for view in VIEWS {
            let Some(variable) = shell.state.variables.get(view) else { continue };
            stack.entries = variable.possible().iter().fold(stack.entries, |all, value| union(&all, &value.texts()));
        }
        stack
    }

    fn value(self) -> Value {
        if self.is_ordered { Value::list(self.entries) } else { Value::Open(self.entries.into()) }
    }

    fn push(&mut self, directory: Text) {
        if self.is_ordered || !self.entries.contains(&directory) {
            self.entries.push(directory);
        }
    }

    fn keep(self, shell: &mut Shell<'_>) {
        VIEWS.iter().for_each(|view| shell.state.variables.remove(view));
        shell.store(KEPT, self.value());
    }

    fn keep_after_moving(self, shell: &mut Shell<'_>, target: &Text) -> Outcome {
        let Outcome { success, failure } = change_to(shell, target, None);
        let moved = shell.from(success, |shell| {
            self.keep(shell);
            shell.succeeds()
        });
        Outcome { failure, ..moved }
    }

    /// Stands for any way to turn or shorten the stack, which may also fail.
    fn move_to_any(mut self, shell: &mut Shell<'_>) -> Outcome {
        self.is_ordered = false;
        self.push(shell.directory());
        let before = shell.state.clone();
        let target = shell.choose_text(&self.entries);
        let mut outcome = self.keep_after_moving(shell, &target);
        join_into(&mut outcome.failure, Some(before));
        outcome
    }
}

/// Whether something other than `pushd` and `popd` has a say in the stack.
fn is_loose(shell: &Shell<'_>) -> bool {
    shell.state.options.stack_options || VIEWS.iter().any(|view| shell.state.variables.has(view))
}

fn is_turn(word: &str) -> bool {
    word.strip_prefix(['+', '-']).is_some_and(|count| count.parse::<usize>().is_ok())
}

/// The stack from its top, after the directories in `first`.
pub fn view(shell: &mut Shell<'_>, first: Option<Text>) -> Value {
    let mut stack = Stack::of(shell);
    stack.entries.extend(first);
    stack.entries.reverse();
    stack.value()
}

/// zsh's `cd` may push, and takes `+2` for an entry. It has an outcome here only if it does the latter.
pub fn before_cd(shell: &mut Shell<'_>, arguments: &[Text]) -> Option<Outcome> {
    if shell.scope.dialect == Dialect::Zsh && arguments.last().is_some_and(|word| is_turn(word)) {
        return Some(Stack::of(shell).move_to_any(shell));
    }
    if is_loose(shell) {
        let mut stack = Stack::of(shell);
        stack.push(shell.directory());
        stack.keep(shell);
    }
    None
}

pub fn pushd(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let mut stack = Stack::of(shell);
    let current = shell.directory();
    let (is_zsh, words) = (shell.scope.dialect == Dialect::Zsh, &arguments[1..]);
    let target = match words {
        [] if stack.is_ordered && !(is_zsh && stack.entries.is_empty()) => stack.entries.pop(),
        [] => {
            stack.entries.extend(is_zsh.then(|| shell.home()));
            return stack.move_to_any(shell);
        }
        [dash] if &**dash == "-" => shell.variable("OLDPWD"),
        [target] if !target.starts_with(['+', '-']) => Some(target.clone()),
        [turn]
            if let Some(count) = turn.strip_prefix('+').and_then(|count| count.parse().ok())
                && stack.is_ordered
                && count <= stack.entries.len() =>
        {
            stack.push(current);
            stack.entries.rotate_right(count);
            let target = stack.entries.pop().unwrap_or_default();
            return stack.keep_after_moving(shell, &target);
        }
        _ if words.iter().any(|word| is_turn(word)) => return stack.move_to_any(shell),
        [option, target] if &**option == "--" || (&**option == "-q" && is_zsh) => Some(target.clone()),
        [option, target] if &**option == "-n" && !is_zsh => {
            stack.push(target.clone());
            stack.keep(shell);
            return shell.succeeds();
        }
        _ => {
            stack.push(Text::new(ANY));
            return stack.move_to_any(shell);
        }
    };
    let Some(target) = target else { return shell.decided(Some(false)) };
    stack.push(current);
    stack.keep_after_moving(shell, &target)
}

pub fn popd(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let mut stack = Stack::of(shell);
    if let [_, turn] = arguments
        && let Some(count @ 1..) = turn.strip_prefix('+').and_then(|count| count.parse::<usize>().ok())
        && let Some(index) = stack.entries.len().checked_sub(count).filter(|_| stack.is_ordered)
    {
        stack.entries.remove(index);
        stack.keep(shell);
        if shell.scope.dialect == Dialect::Zsh {
            let current = shell.directory();
            shell.assign_scalar("OLDPWD", current);
        }
        return shell.succeeds();
    }
    if !stack.is_ordered || arguments.len() > 1 {
        return stack.move_to_any(shell);
    }
    match stack.entries.pop() {
        Some(top) => stack.keep_after_moving(shell, &top),
        None => shell.decided(Some(false)),
    }
}

/// `-c` empties the stack, and zsh makes it of the operands.
pub fn dirs(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "");
    let given = if shell.scope.dialect == Dialect::Zsh { flags.operands } else { &[] };
    if flags.has('c') || !given.is_empty() {
        Stack { entries: union(&Stack::of(shell).entries, given), is_ordered: false }.keep(shell);
    }
    shell.print(&Text::new(ANY));
    shell.may_fail()
}
