//! Builtins that name code to be run later, or call it by its name.

use super::flags::{Flags, after_options};
use crate::evaluate::Shell;
use crate::evaluate::control::outcome::Outcome;
use crate::evaluate::state::definitions::{Defined, Definition};
use crate::evaluate::state::value::Value;
use crate::text::{ANY, Text, is_known, lines_of};

const EXIT: &str = "EXIT";

pub fn trap(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    if let [action, signals @ ..] = after_options(arguments, "") {
        shell.complain_about_each(signals);
        for signal in signals.iter().map(|signal| signal.to_uppercase()) {
            let signal = if signal == "0" { EXIT } else { signal.trim_start_matches("SIG") };
            shell.clear_trap(signal);
            if &**action != "-" {
                shell.set_trap(signal, action);
            }
        }
    }
    shell.may_fail()
}

pub fn alias(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    for argument in after_options(arguments, "") {
        argument.split_once('=').into_iter().for_each(|(name, text)| shell.define_alias(name, argument.with(text)));
    }
    shell.may_fail()
}

pub fn hash(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "p");
    for operand in flags.operands {
        let assigned = operand.split_once('=').map(|(name, path)| (name, operand.with(path)));
        match flags.value('p').map(|path| (&**operand, path.clone())).or(assigned) {
            // zsh's named directories are looked up as its variables are.
            Some((name, path)) if flags.has('d') => shell.assign_scalar(name, path),
            Some((name, path)) => shell.state.definitions.define(Defined::Hashed, name, Definition::Text(path)),
            None => {}
        }
    }
    shell.may_fail()
}

/// With `-m` the operands are patterns.
pub fn unfunction(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "");
    if !flags.has('m') && flags.operands.iter().all(|name| is_known(name)) {
        flags
            .operands
            .iter()
            .for_each(|name| shell.state.definitions.define(Defined::Function, name, Definition::None));
        return shell.may_fail();
    }
    let count = shell.state.definitions.doubt_functions();
    shell.spend(count);
    shell.may_fail()
}

pub fn compgen(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "oAGWFCXPSV");
    // Each is given the command's name, the word to complete and the word before that.
    let word = flags.operands.first().cloned().unwrap_or_default();
    let call = |code: &Text| Text::join(&[code.clone(), word.with(format!("compgen {} ''", word.quoted()))], " ");
    flags.value('W').into_iter().for_each(|words| drop(shell.expand_again(words)));
    flags.value('C').into_iter().for_each(|command| shell.in_child(|shell| shell.may_run(&call(command))));
    if let Some(function) = flags.value('F') {
        let set = [("COMP_CWORD", "-1"), ("COMP_POINT", "0"), ("COMP_TYPE", "0"), ("COMP_KEY", "0"), ("COMP_LINE", "")];
        set.iter().for_each(|(name, value)| shell.assign_scalar(name, Text::new(*value)));
        shell.edit("COMP_WORDS").unset();
        shell.may_run(&call(&function.with(function.quoted())));
        set.iter().map(|(name, _)| *name).chain(["COMPREPLY"]).for_each(|name| shell.edit(name).unset());
    }
    let mut matches = Vec::new();
    match &flags.given[..] {
        [('G', Some(glob))] => shell.glob(glob, glob.clone(), &mut matches),
        _ => matches.push(Text::new(ANY)),
    }
    match flags.value('V') {
        Some(array) => shell.store(array, Value::Open(matches.into())),
        None => shell.print(&lines_of(matches, '\n')),
    }
    shell.may_fail()
}

/// zsh's `functions -M` lets arithmetic call a function. A call now stands for those in arithmetic that is not
/// followed.
pub fn functions(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "");
    if let Some(name) = flags.operands.first().filter(|_| flags.has('M')) {
        let function = flags.operands.get(3).unwrap_or(name);
        shell.state.definitions.define(Defined::Math, name, Definition::Text(function.clone()));
        shell.may_run(function);
    }
    shell.may_fail()
}

impl Shell<'_> {
    fn may_run(&mut self, code: &Text) {
        let mut outcome = self.may_fail();
        outcome.join(self.eval(code));
        self.settle(outcome);
    }

    pub fn call_from_arithmetic(&mut self, name: &str) {
        if let Some(Definition::Text(function)) = self.definition(Defined::Math, name) {
            self.may_run(&function);
        }
    }

    /// An `event` other than the exit can come at any time. Now, and when the trap or the shell ends, stand for all.
    pub fn set_trap(&mut self, event: &str, action: &Text) {
        if event != EXIT {
            let before = self.state.variables.clone();
            self.may_run(action);
            self.state.variables.mark_trapped(&before);
        }
        self.state.definitions.define(Defined::Trap, event, Definition::Text(action.clone()));
    }

    /// Also for the exit, the old action may have run by now: any command before this one could have failed.
    fn clear_trap(&mut self, event: &str) {
        for definition in self.state.definitions.remove(Defined::Trap, event).iter().flat_map(|all| all.iter()) {
            match definition {
                Definition::Text(action) if event == EXIT => self.in_child(|shell| shell.may_run(action)),
                Definition::Text(action) => self.may_run(action),
                Definition::None | Definition::Function { .. } => {}
            }
        }
    }

    pub fn define_alias(&mut self, name: &str, text: Text) {
        // Whether it applies depends on the shell, its options and the line, so both readings count.
        let possible = vec![Definition::Text(text), Definition::None];
        self.state.definitions.set(Defined::Alias, name, possible.into());
    }
}
