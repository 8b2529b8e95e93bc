//! `set` and its kin: shell options and positional parameters.

use super::flags::Flags;
use crate::effect::{Action, Cause};
use crate::evaluate::Shell;
use crate::evaluate::control::outcome::Outcome;
use crate::evaluate::state::value::Value;
use crate::evaluate::state::variables::POSITIONAL;
use crate::evaluate::variables::environment::Listing;
use crate::text::{ANY, Text, is_open};

pub fn set(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let mut rest = &arguments[1..];
    if rest.is_empty() {
        shell.print_variables(Listing::All);
    }
    let mut replaces = false;
    while let [first, tail @ ..] = rest
        && first.starts_with(['-', '+'])
    {
        rest = tail;
        replaces = &**first == "--";
        if replaces || &**first == "-" {
            break;
        }
        if is_open(first) {
            shell.state.options = shell.state.options.doubted();
        }
        for letter in first.chars() {
            let name = match letter {
                'e' => "errexit",
                'u' => "nounset",
                'a' => "allexport",
                'x' => "xtrace",
                'P' => "physical",
                'C' => "noclobber",
                // To zsh these letters mean other things.
                'f' if shell.scope.dialect != crate::syntax::Dialect::Zsh => "noglob",
                'B' if shell.scope.dialect != crate::syntax::Dialect::Zsh => "braceexpand",
                'k' => "keyword",
                'N' | 'D' if shell.scope.dialect == crate::syntax::Dialect::Zsh => "autopushd",
                'o' => rest.split_off_first().inspect(|name| shell.complain_about(name)).map_or("", |name| name),
                'A' => {
                    let name = rest.split_off_first().map_or("", |name| name);
                    shell.store_array(
                        name,
                        Value::list(std::mem::take(&mut rest).iter().filter(|t| &***t != "--").cloned()),
                    );
                    continue;
                }
                _ => continue,
            };
            shell.set_option(name, first.starts_with('-'));
        }
    }
    if replaces || !rest.is_empty() {
        let counted = !rest.iter().any(|text| text.contains(ANY) || text.flow.partial);
        shell.store(
            POSITIONAL,
            if counted { Value::list(rest.iter().cloned()) } else { Value::Open(rest.to_vec().into()) },
        );
    }
    shell.may_fail()
}

pub fn shift(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let count = arguments.get(1).map_or(Some(1), |count| count.parse::<usize>().ok());
    let value = shell.value(POSITIONAL);
    let texts = value.texts();
    match (value, count) {
        (Value::Keyed(_), Some(count)) if count > texts.len() => {
            // dash and ksh take this for an error.
            shell.may_exit();
            return shell.decided(Some(false));
        }
        (Value::Keyed(_), Some(count)) => shell.store(POSITIONAL, Value::list(texts.into_iter().skip(count))),
        // Neither the count nor the number of words may be known, so any of them may now be the first.
        (value, _) => match shell.choose(texts.len() + 1) {
            Some(count) if matches!(value, Value::Keyed(_)) || count == texts.len() => {
                shell.store(POSITIONAL, Value::list(texts.into_iter().skip(count)));
            }
            Some(count) => shell.store(POSITIONAL, Value::Open(texts[count..].to_vec().into())),
            None => shell.store(POSITIONAL, Value::open(Text::covering(&texts))),
        },
    }
    shell.may_fail()
}

pub fn shopt(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "");
    if flags.has('s') || flags.has('u') {
        flags.operands.iter().for_each(|name| shell.set_option(name, !flags.has('u')));
    }
    shell.may_fail()
}

/// zsh's `setopt` and `unsetopt`.
pub fn setopt(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    for word in &arguments[1..] {
        // Letters and patterns are not followed.
        let name = if word.starts_with(['-', '+']) { &Text::new(ANY) } else { word };
        shell.set_option(name, &*arguments[0] == "setopt");
    }
    shell.may_fail()
}

pub fn emulate(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let is_other_shell = arguments.iter().any(|name| matches!(&**name, "sh" | "ksh" | "bash"));
    shell.state.options = shell.state.options.doubted();
    shell.state.options.local_options |= Flags::parse(arguments, "").has('L');
    shell.state.options.word_split |= is_other_shell;
    shell.state.options.posix |= is_other_shell;
    match arguments.iter().skip_while(|argument| &***argument != "-c").nth(1) {
        Some(code) => shell.eval(code),
        None => shell.may_fail(),
    }
}

pub fn enable(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "f");
    if flags.has('n') && flags.operands.iter().any(|name| super::find(name).is_some() || is_open(name)) {
        shell.note_other_language("`enable -n` turns a builtin off");
    }
    shell.programs.run_unknown(shell, arguments);
    shell.may_fail()
}

/// zsh's `disable` and `unhash`, of functions with `-f`, and else of builtins or what is looked up again anyway.
pub fn disable(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "");
    let may_be_builtin = |name: &Text| super::find(name).is_some() || is_open(name) || flags.has('m');
    if flags.has('f') {
        return super::definitions::unfunction(shell, arguments);
    } else if &*arguments[0] == "disable" && flags.operands.iter().any(may_be_builtin) {
        shell.note_other_language("`disable` turns a builtin off");
    }
    shell.may_fail()
}

impl Shell<'_> {
    /// From here on, commands do not mean what they seem to.
    fn note_other_language(&mut self, why: &str) {
        self.note(Action::Unknown(Cause::Unread(why.into())));
    }

    pub fn set_option(&mut self, name: &str, on: bool) {
        if name.to_lowercase().replace('_', "") == if on { "keyword" } else { "nokeyword" } {
            self.note_other_language("`set -k` takes arguments for assignments");
        }
        self.state.options.set(name, on);
    }
}
