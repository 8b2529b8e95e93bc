//! Interpreters: finds their program text, on the command line, on standard input or in the entry script.

mod arguments;
pub mod awk;
pub mod calls;
pub mod exposure;
pub mod python;
pub mod tokens;
pub mod untyped;
mod walks;

use super::Call;
use super::secrets::run_unknown;
use super::unknown::hand;
use crate::effect::{Cause, Nature, Standing};
use crate::process::{Channel, Conduct, Detail, Manner, Process, Report, Stream};
use crate::text::{ANY, Text, is_among};
use calls::{Code, handed_in};

/// Reads a program, given the arguments that it gets.
pub type ReadProgram = fn(&mut Code<'_, '_>, &Text, &[Text]);

/// Reads program text. Text that is not known is a finding, and an unreadable script is an unknown program.
pub fn interpret(
    process: &mut dyn Process<'_>,
    call: &Call<'_>,
    inline: Option<Text>,
    operands: &[Text],
    read: ReadProgram,
) {
    if inline.is_none() {
        super::verbs::report_script(process, operands);
    }
    let from_input = operands.first().is_none_or(|first| &**first == "-");
    let (source, standing, arguments) = match (inline, process.channel(Stream::Input)) {
        (Some(source), _) => (source, Standing::Stated, [&[Text::new("-c")], operands].concat()),
        (None, Channel::File(path)) if from_input => {
            let (source, standing) = process.read_code(&Text::new(&*path));
            (source, standing, operands.to_vec())
        }
        (None, _) if from_input => (process.input(Detail::Exact), Standing::Stated, operands.to_vec()),
        (None, _) => {
            let (source, standing) = process.read_code(&operands[0]);
            // A secret is no program, and the error quotes its first line.
            if source.flow.credential.is_some() && standing == Standing::OnDisk && !is_code(&operands[0]) {
                process.print_error(&source);
            }
            (source, standing, operands.to_vec())
        }
    };
    let arguments: Vec<Text> = arguments.into_iter().map(handed_in).collect();
    process.declare(Conduct::Nature(Nature::Opaque));
    if source.trim().chars().all(|c| c == ANY) && !source.trim().is_empty() {
        // A script that was edited in some way that is not followed is as unknown as one that cannot be read.
        if source.flow.remote.is_some()
            || (standing == Standing::Stated && (from_input || arguments[0].starts_with("/dev/")))
        {
            process.report(Report::UnknownCode(&source, Cause::Code));
        }
        return run_unknown(process, &[&call.arguments[..1], operands.get(1..).unwrap_or_default()].concat());
    }
    process.within(Manner::Code(standing), &mut |process| {
        if process.spend(source.len() / 64) {
            let mut code = Code::new(process, &source);
            read(&mut code, &source, &arguments);
            code.finish(&arguments[1.min(arguments.len())..]);
        }
    });
    // What a script imports is not followed, so its arguments are handed to unknown code.
    if standing == Standing::OnDisk {
        arguments.iter().skip(1).for_each(|argument| drop(hand(process, argument)));
    }
}

fn is_code(file: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(_, ending)| is_among(ending, "py js mjs cjs ts rb pl php"))
}

pub fn joined<'t>(texts: impl Iterator<Item = &'t Text>) -> Option<Text> {
    Some(texts.cloned().collect::<Vec<_>>()).filter(|texts| !texts.is_empty()).map(|texts| Text::join(&texts, "\n"))
}
