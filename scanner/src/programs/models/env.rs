//! `env`: changes the environment, and runs a command or prints it.

use crate::process::{Conduct, Process};
use crate::programs::common::environment::{print_environment, run_with_assignments};
use crate::programs::row::wrapper;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Text, split_quoted};

const IGNORE_ENVIRONMENT: Flag = Flag::new("-i --ignore-environment");
const UNSET: Flag = Flag::new("-u= --unset=");
const SPLIT_STRING: Flag = Flag::new("-S= --split-string=");

pub const ROWS: &[Row] = &[wrapper("env genv", "env -u A -C build B=1 rm settings.json\nenv -S 'rm notes.txt'")
    .takes_secrets()
    .options(&[("-C= --chdir=", Role::Enter)])
    .flags(&[IGNORE_ENVIRONMENT, UNSET, SPLIT_STRING])
    .also("-P= -a= --argv0=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut command = &call.operands[..];
    if call.has(IGNORE_ENVIRONMENT) || command.first().is_some_and(|first| &**first == "-") {
        process.declare(Conduct::ClearsEnvironment);
        command = command.strip_prefix(&[Text::new("-")]).unwrap_or(command);
    }
    call.values(UNSET).for_each(|name| process.set_variable(name, None));
    if let Some(text) = call.value(SPLIT_STRING) {
        // The string's words take the option's place, and may be options themselves.
        let mut words = split_quoted(&text.with(text.replace("\\_", " ")), char::is_whitespace);
        for word in &mut words {
            while let Some((before, name, after)) =
                word.split_once("${").and_then(|(a, rest)| rest.split_once('}').map(|(b, c)| (a, b, c)))
            {
                word.value =
                    [before, &process.variable(name).unwrap_or_default().replace("${", "$\0{"), after].concat();
            }
        }
        let at = call.arguments.iter().position(|argument| argument.span == text.span && argument.ends_with(&**text));
        return process.run(
            &[&call.arguments[..1], &words, &call.arguments[at.map_or(call.arguments.len(), |at| at + 1)..]].concat(),
        );
    }
    run_with_assignments(process, command);
    if command.iter().all(|word| word.contains('=')) {
        print_environment(process);
    }
}
