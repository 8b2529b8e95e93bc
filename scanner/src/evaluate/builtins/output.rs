//! `echo`, `print` and `printf`.

use super::flags::Flags;
use super::format::formatted;
use crate::evaluate::Shell;
use crate::evaluate::control::outcome::Outcome;
use crate::syntax::Dialect;
use crate::syntax::escapes::{self, Escapes};
use crate::text::{NUMBER, Text};

pub fn echo(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let is_flag =
        |text: &&Text| text.len() > 1 && text.starts_with('-') && text[1..].chars().all(|c| "neE".contains(c));
    let flags: String = arguments[1..].iter().take_while(is_flag).map(|flag| &**flag).collect();
    let mut text = Text::join(&arguments[1 + flags.matches('-').count()..], " ");
    let decodes = match flags.rfind(['e', 'E']) {
        Some(at) => flags[at..].starts_with('e'),
        // mksh decodes escapes and ksh93 does not.
        None if (shell.scope.dialect == Dialect::Ksh || shell.state.options.echo_decodes) && text.contains('\\') => {
            shell.choose(2) != Some(0)
        }
        None => shell.scope.dialect != Dialect::Bash && !arguments[0].contains('/'),
    };
    if decodes {
        text.value = escapes::decode(&text, Escapes::Echo);
    }
    text.value.extend((!flags.contains('n')).then_some('\n'));
    shell.print(&text);
    shell.may_fail()
}

pub fn print(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "uvf");
    let mut text = match flags.value('f') {
        Some(format) => formatted(format, flags.operands),
        None => Text::join(flags.operands, if flags.has('l') { "\n" } else { " " }),
    };
    if flags.has('P') {
        text = shell.expand_again(&text);
    }
    if !flags.has('r') {
        text.value = escapes::decode(&text, Escapes::Echo);
    }
    match flags.value('v') {
        Some(name) => shell.assign_by_name(name, text),
        None => {
            text.value.extend((!flags.has('n')).then_some('\n'));
            shell.print_to(flags.value('u').and_then(|number| number.parse().ok()).unwrap_or(1), &text);
        }
    }
    shell.may_fail()
}

pub fn printf(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "v");
    if let [format, values @ ..] = flags.operands {
        // `%n` gives a variable the length so far.
        if format.contains("%n") {
            for name in values {
                shell.may_be_skipped(|shell| shell.assign_by_name(name, Text::new(NUMBER)));
            }
        }
        let text = formatted(format, values);
        shell.spend(text.len() / 256);
        match flags.value('v') {
            Some(name) => shell.assign_by_name(name, text),
            None => shell.print(&text),
        }
    }
    shell.may_fail()
}
