//! `declare` and its kin, and `unset`.

use super::flags::Flags;
use crate::evaluate::Shell;
use crate::evaluate::control::outcome::Outcome;
use crate::evaluate::state::declared::{Attribute, Conversion};
use crate::evaluate::state::definitions::{Defined, Definition};
use crate::evaluate::state::joining::Precision;
use crate::evaluate::state::value::Value;
use crate::evaluate::state::variables::{Export, Variable};
use crate::evaluate::variables::assign::{Expanded, Right, split_subscript};
use crate::evaluate::variables::environment::Listing;
use crate::syntax::tree::is_name;
use crate::text::{FRESH, Flow, Text, is_known, is_open};

const CONVERSIONS: [(char, Conversion); 9] = [
    ('i', Conversion::Integer),
    ('l', Conversion::Lower),
    ('u', Conversion::Upper),
    ('c', Conversion::Unknown),
    ('E', Conversion::Unknown),
    ('F', Conversion::Unknown),
    ('L', Conversion::Unknown),
    ('R', Conversion::Unknown),
    ('Z', Conversion::Unknown),
];

pub fn from_words(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    declare(shell, arguments, Vec::new())
}

/// `assignments` are the operands that were written as assignments; `arguments` has the other words.
pub fn declare(shell: &mut Shell<'_>, arguments: &[Text], mut assignments: Vec<Expanded>) -> Outcome {
    // An option with a plus takes an attribute away.
    let is_removal = |word: &&Text| word.starts_with('+');
    let removed: String = arguments.iter().filter(is_removal).map(|word| &word[1..]).collect();
    let arguments: Vec<Text> = arguments.iter().filter(|word| !is_removal(word)).cloned().collect();
    let (builtin, flags) = (&*arguments[0], Flags::parse(&arguments, ""));
    let mut names = Vec::new();
    if flags.has('f') && (flags.has('r') || builtin == "readonly") {
        flags.operands.iter().for_each(|name| shell.state.definitions.define(Defined::Frozen, name, Definition::None));
    }
    if flags.has('f') && !flags.has('x') && matches!(builtin, "declare" | "typeset") {
        // Functions reach a child shell in any case, so code that does nothing can stand for their text.
        shell.print(&Text::new(format!(": {FRESH}\n")));
        return shell.may_fail();
    }
    if flags.has('p') || (flags.operands.is_empty() && assignments.is_empty()) {
        let shown: Vec<Text> = flags.operands.iter().flat_map(|name| shell.value(name).texts()).collect();
        if flags.operands.is_empty() {
            // These list only functions, or variables with an attribute that no inherited one has.
            let is_narrow =
                builtin == "readonly" || builtin == "local" || "fFaAir".chars().any(|letter| flags.has(letter));
            match builtin == "export" || flags.has('x') {
                _ if is_narrow => shell.print_variables(Listing::Assigned),
                true => shell.print_variables(Listing::Exported),
                false => shell.print_variables(Listing::All),
            }
        } else {
            shell.print(&Text::unknown(Flow::of(&shown)))
        }
        return shell.may_fail();
    }
    for operand in flags.operands.iter().filter(|_| !flags.has('f') && !flags.has('F')) {
        match Expanded::parse(operand) {
            Some(assignment) if is_name(&assignment.name) => assignments.push(assignment),
            None if is_name(&split_subscript(operand).0) => names.push(split_subscript(operand).0),
            None if &**operand == "-" => shell.state.options.local_options = true,
            _ if is_open(operand) && operand.flow.file.is_some() => shell.state.options.unread_code = true,
            _ if is_open(operand) => shell.forget_variables(),
            _ if !is_known(operand) => {
                shell.forget_variables_like(operand.split(['=', '[', '+']).next().unwrap_or_default())
            }
            _ => shell.complain_about_name(operand),
        }
    }
    let declaration = Declaration { builtin, flags: &flags, removed: &removed };
    let operands = names.into_iter().map(|name| (name, None));
    for (name, assignment) in operands.chain(assignments.into_iter().map(|a| (a.name.clone(), Some(a)))) {
        if flags.has('g') {
            shell.among_globals(&name, |shell| declaration.apply(shell, &name, assignment));
            continue;
        }
        if !matches!(builtin, "export" | "readonly") {
            shell.make_local(&name, &flags);
        }
        declaration.apply(shell, &name, assignment);
    }
    shell.may_fail()
}

/// What one call does to each of its operands.
struct Declaration<'a> {
    builtin: &'a str,
    flags: &'a Flags<'a>,
    removed: &'a str,
}

impl Declaration<'_> {
    fn has(&self, letter: char) -> bool {
        match self.builtin {
            "nameref" if letter == 'n' => true,
            "integer" if letter == 'i' => true,
            "readonly" if letter == 'r' => true,
            "export" if letter == 'x' => !self.flags.has('n'),
            "export" | "readonly" if letter == 'n' => false,
            _ => self.flags.has(letter),
        }
    }

    fn apply(&self, shell: &mut Shell<'_>, name: &str, assignment: Option<Expanded>) {
        // Other attributes go to the variable that a reference stands for.
        let referent = if self.has('n') { name.into() } else { shell.referent(name) };
        let subject = if is_name(&referent) { &referent } else { name };
        let pads = matches!(shell.scope.dialect, crate::syntax::Dialect::Zsh | crate::syntax::Dialect::Ksh);
        let conversion = CONVERSIONS
            .iter()
            .find(|(letter, _)| self.has(*letter) && (pads || letter.is_lowercase()))
            .map(|(_, conversion)| *conversion);
        shell.edit(subject).declare(|declared| {
            if CONVERSIONS.iter().any(|(letter, own)| self.removed.contains(*letter) && *own == declared.conversion) {
                declared.conversion = Conversion::None;
            }
            declared.conversion = conversion.unwrap_or(declared.conversion);
            if self.has('n') || self.has('A') {
                declared.attribute = if self.has('n') { Attribute::Reference } else { Attribute::Associative };
            }
        });
        if let Some(assignment) = assignment {
            self.assign(shell, subject, assignment);
        }
        let variable = shell.edit(subject);
        if self.has('r') {
            variable.make_readonly();
        }
        if self.has('x') {
            variable.set_export(Export::Yes);
        } else if self.builtin == "export" || self.removed.contains('x') {
            variable.set_export(Export::No);
        }
        if self.removed.contains('n') && shell.state.variables.attribute(name) == Attribute::Reference {
            shell.edit(name).set_attribute(Attribute::Plain);
        }
    }

    fn assign(&self, shell: &mut Shell<'_>, subject: &str, mut assignment: Expanded) {
        if let Right::Scalar(text) = &mut assignment.value {
            let sign = if assignment.append { "+=" } else { "=" };
            if self.has('n') {
                let old = shell.own_value(subject).texts().into_iter().filter(|_| assignment.append);
                return shell.refer(subject, Text::join(&old.chain([text.clone()]).collect::<Vec<_>>(), ""));
            }
            // For an array, a quoted list is parsed and expanded again.
            let is_array = self.has('a')
                || shell.state.variables.attribute(subject) == Attribute::Associative
                || shell.is_array(subject);
            let is_whole = assignment.subscript.is_none() || self.has('a');
            if is_array && is_whole && text.starts_with('(') && text.ends_with(')') {
                let outcome = shell.eval(&text.with(format!("{}{sign}{}", assignment.name, text.value)));
                return shell.settle(outcome);
            }
            // `export $(cat .env)` loads settings, as sourcing the file does.
            if self.flags.operands.iter().any(|operand| operand.flow.secret.is_some()) {
                text.flow = Flow { credential: text.flow.exposes().cloned(), ..Flow::default() };
            }
        }
        shell.assign(assignment);
    }
}

fn unset_function_for_lack_of_variable(shell: &mut Shell<'_>, name: &str) {
    if shell.state.definitions.get(Defined::Function, name).is_none() {
        return;
    }
    let is_mentioned = shell.state.variables.has(name);
    match shell.value(name) {
        Value::Keyed(elements) if !elements.is_empty() => {}
        Value::Keyed(_) if !is_mentioned => shell.state.definitions.define(Defined::Function, name, Definition::None),
        // A variable that was declared with no value looks the same as one that was unset.
        _ => shell.state.definitions.doubt_function(name),
    }
}

pub fn unset(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "");
    if flags.has('f') {
        return super::definitions::unfunction(shell, arguments);
    }
    for operand in flags.operands {
        let named = if flags.has('n') { operand.value.clone() } else { shell.referent(operand) };
        let (name, subscript) = split_subscript(&operand.with(named));
        if !flags.has('v') && shell.scope.dialect == crate::syntax::Dialect::Bash {
            unset_function_for_lack_of_variable(shell, &name);
        }
        match subscript {
            _ if !is_known(&name) => shell.forget_variables_like(&name),
            None if flags.has('n') && shell.state.variables.attribute(&name) != Attribute::Reference => {
                // Versions of bash differ on whether it goes.
                shell.edit(&name).may_also_be(&[Value::unset()]);
            }
            Some(all)
                if matches!(&*all, "@" | "*") && shell.state.variables.attribute(&name) != Attribute::Associative =>
            {
                shell.store(&name, Value::unset());
            }
            None => {
                shell.edit(&name).unset();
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
        if let Some((_, hidden)) = self.frames.hidden_by_caller(name).cloned() {
            self.edit(name).may_also_be(hidden.as_deref().map_or(&[Value::Inherited], Variable::possible));
        }
    }

    /// Does `work` on the global variable of this name, which a local one may hide.
    fn among_globals(&mut self, name: &str, work: impl FnOnce(&mut Self)) {
        let Some(global) = self.frames.hidden_global(name).cloned() else { return work(self) };
        let local = self.state.variables.hide(name);
        self.state.variables.reveal(std::slice::from_ref(&global));
        work(self);
        // What is hidden is kept once for all branches, and this may be only one of them.
        let joined = Variable::join(global.1.as_deref(), self.state.variables.get(name), Precision::Values);
        if let Some((_, hidden)) = self.frames.hidden_global(name) {
            *hidden = Some(joined.into());
        }
        self.state.variables.reveal(&[local]);
    }

    fn make_local(&mut self, name: &str, flags: &Flags<'_>) {
        self.spend(self.frames.local_count() / 128);
        if !self.frames.add_local(self.state.variables.hide(name)) {
            return;
        }
        // dash keeps the outer value.
        let inherits = self.scope.dialect == crate::syntax::Dialect::Posix
            || flags.has('I')
            || (self.state.options.locals_inherit && self.choose(2) == Some(1));
        if !inherits {
            let variable = self.edit(name);
            // Of these shells, only bash hands it on if the outer one was exported.
            let export = if variable.export() == Export::No { Export::No } else { Export::Perhaps };
            variable.unset();
            variable.set_export(export);
        }
    }
}
