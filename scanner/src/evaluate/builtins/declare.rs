//! `declare` and its kin, and `unset`.

use super::super::Shell;
use super::super::assign::{Expanded, Right, split_subscript};
use super::super::state::{Defined, Definition, Outcome, union};
use super::super::variables::{Attribute, Export, Value};
use super::Flags;
use crate::syntax::tree::is_name;
use crate::text::{FRESH, Flow, Text, is_open};

const ATTRIBUTES: [(char, Attribute); 5] = [
    ('A', Attribute::Associative),
    ('i', Attribute::Integer),
    ('l', Attribute::Lower),
    ('u', Attribute::Upper),
    ('n', Attribute::Reference),
];

pub fn from_words(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    declare(shell, arguments, Vec::new())
}

/// `assignments` are the operands that were written as assignments; `arguments` has the other words.
pub fn declare(shell: &mut Shell<'_>, arguments: &[Text], mut assignments: Vec<Expanded>) -> Outcome {
    let (builtin, flags) = (&*arguments[0], Flags::parse(arguments, ""));
    let mut names = Vec::new();
    if flags.has('f') && (flags.has('r') || builtin == "readonly") {
        flags.operands.iter().for_each(|name| shell.define(Defined::Frozen, name, Definition::None));
    }
    if flags.has('f') && !flags.has('x') && matches!(builtin, "declare" | "typeset") {
        // Functions reach a child shell in any case, so code that does nothing can stand for their text.
        shell.print(&Text::new(format!(": {FRESH}\n")));
        return shell.may_fail();
    }
    if flags.has('p') || (flags.operands.is_empty() && assignments.is_empty()) {
        let shown: Vec<Text> = flags.operands.iter().flat_map(|name| shell.value(name).texts()).collect();
        if flags.operands.is_empty() {
            shell.print_variables()
        } else {
            shell.print(&Text::unknown(Flow::of(&shown)))
        }
        return shell.may_fail();
    }
    for operand in flags.operands.iter().filter(|_| !flags.has('f') && !flags.has('F')) {
        match Expanded::parse(operand) {
            // With `-a`, a quoted list is parsed and expanded again.
            Some(Expanded { value: Right::Scalar(list), .. })
                if list.starts_with('(') && (flags.has('a') || flags.has('A')) =>
            {
                let outcome = shell.eval(operand);
                shell.settle(outcome);
            }
            Some(assignment) if is_name(&assignment.name) => assignments.push(assignment),
            None if is_name(&split_subscript(operand).0) => names.push(split_subscript(operand).0),
            None if &**operand == "-" => shell.state.options.local_options = true,
            _ if is_open(operand) && operand.flow.file.is_some() => shell.state.options.unread_code = true,
            _ if is_open(operand) => shell.forget_variables(),
            _ => shell.complain_about_name(operand),
        }
    }
    let attribute = match builtin {
        "nameref" => Some(Attribute::Reference),
        "integer" => Some(Attribute::Integer),
        "export" => None,
        _ => ATTRIBUTES.iter().find(|(letter, _)| flags.has(*letter)).map(|(_, attribute)| *attribute),
    };
    let local = !matches!(builtin, "export" | "readonly") && !flags.has('g');
    let operands = names.into_iter().map(|name| (name, None));
    for (name, assignment) in operands.chain(assignments.into_iter().map(|a| (a.name.clone(), Some(a)))) {
        if local {
            shell.make_local(&name);
        }
        shell.update(&name, |variable| variable.attribute = attribute.unwrap_or(variable.attribute));
        match assignment {
            Some(Expanded { value: Right::Scalar(target), .. }) if attribute == Some(Attribute::Reference) => {
                shell.update(&name, |variable| variable.possible = vec![Value::scalar(target)]);
            }
            Some(mut assignment) => {
                // `export $(cat .env)` loads settings, as sourcing the file does.
                if let Right::Scalar(text) = &mut assignment.value
                    && flags.operands.iter().any(|operand| operand.flow.secret.is_some())
                {
                    text.flow = Flow { credential: text.flow.exposes().cloned(), ..Flow::default() };
                }
                shell.assign(assignment);
            }
            None => {}
        }
        shell.update(&name, |variable| {
            variable.readonly |= builtin == "readonly" || flags.has('r');
            if builtin == "export" || flags.has('x') {
                variable.export = if builtin == "export" && flags.has('n') { Export::No } else { Export::Yes };
            }
        });
    }
    shell.may_fail()
}

fn unset_function_for_lack_of_variable(shell: &mut Shell<'_>, name: &str) {
    let key = (Defined::Function, name.into());
    let Some(possible) = shell.state.definitions.get(&key).cloned() else { return };
    let is_mentioned = shell.state.variables.contains_key(name);
    match shell.value(name) {
        Value::Keyed(elements) if !elements.is_empty() => {}
        Value::Keyed(_) if !is_mentioned => shell.define(Defined::Function, name, Definition::None),
        // A variable that was declared with no value looks the same as one that was unset.
        _ => drop(shell.state.definitions.insert(key, union(&possible, &[Definition::None]).into())),
    }
}

pub fn unset(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "");
    if flags.has('f') {
        return super::definitions::unfunction(shell, arguments);
    }
    for operand in flags.operands {
        let (name, subscript) = split_subscript(operand);
        if !flags.has('v') && shell.scope.dialect == crate::syntax::Dialect::Bash {
            unset_function_for_lack_of_variable(shell, &name);
        }
        match subscript {
            _ if is_open(&name) => shell.forget_variables(),
            None => {
                let name = if flags.has('n') { name } else { shell.referent(&name) };
                shell.unset(&name);
                shell.uncover(&name);
            }
            Some(subscript) => {
                let value = shell.value(&name);
                let remaining = match (&value, shell.key_to_change(&name, &value, &subscript)) {
                    (Value::Keyed(all), Some(key)) => {
                        Value::Keyed(all.iter().filter(|e| e.0 != key).cloned().collect::<Vec<_>>().into())
                    }
                    _ => Value::Open(value.texts().into()),
                };
                shell.store(&name, remaining);
            }
        }
    }
    shell.may_fail()
}

impl Shell<'_> {
    /// In bash, unsetting a caller's local variable brings back the one that it hid.
    fn uncover(&mut self, name: &str) {
        let mut frames = self.locals.iter().rev().map(|frame| frame.iter().find(|(own, _)| **own == *name));
        if let Some(None) = frames.next()
            && let Some((_, hidden)) = frames.flatten().next()
        {
            let outer = hidden.as_ref().map_or(vec![Value::Inherited], |variable| variable.possible.clone());
            self.update(name, |variable| variable.possible = union(&variable.possible, &outer));
        }
    }

    fn make_local(&mut self, name: &str) {
        let hidden = self.hide(name);
        self.spend(self.locals.last().map_or(0, Vec::len) / 128);
        let Some(frame) = self.locals.last_mut() else { return };
        if !frame.iter().any(|(own, _)| **own == *name) {
            frame.push(hidden);
            // dash keeps the outer value.
            if self.scope.dialect != crate::syntax::Dialect::Posix {
                self.unset(name);
            }
        }
    }

    /// Prints the variables, as `env` and `set` do. Those that the command set from a secret show it.
    pub fn print_variables(&mut self) {
        let values = self.state.variables.values().flat_map(|variable| variable.possible.iter().flat_map(Value::texts));
        let texts: Vec<Text> = values.collect();
        self.spend(texts.len() / 8);
        // Listing a credential is no way to use it.
        let flow = Flow::of(&texts);
        let opaque = flow.opaque || !self.state.options.environment_cleared;
        self.print(&Text::unknown(Flow { secret: flow.exposes().cloned(), opaque, ..flow }));
    }
}
