//! Wrappers that start a shell when they are given no command.

use crate::effect::Hazard;
use crate::process::{Channel, Detail, Language, Process, Report, ShellCode, Stream};
use crate::programs::{Call, roles};
use crate::text::{ANY, Text, is_known};

pub fn from_input(process: &mut dyn Process<'_>, language: Language, arguments: &[Text]) {
    match process.channel(Stream::Input) {
        Channel::Terminal | Channel::Null => {}
        Channel::Socket(_) => process.report(Report::Hazard(Hazard::RemoteShell, "")),
        Channel::File(path) => {
            process.set_input(Text::default());
            process.start_shell(language, ShellCode::File(&Text::new(&*path)), arguments);
        }
        Channel::Pipe { .. } | Channel::Text(_) | Channel::Either(_) => {
            let mut code = process.input(Detail::Exact);
            if code.starts_with(ANY) {
                // What unknown code prints owes something to that code, as in a shell looped through a socket.
                process.print(&code);
            }
            code.flow.file = None;
            if is_known(&code) {
                // The shell itself has used the input up.
                process.set_input(Text::default());
            }
            process.start_shell(language, ShellCode::Text(&code), arguments);
        }
    }
}

pub fn command_or_shell(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.operands.is_empty() { from_input(process, Language::Sh, &[]) } else { roles::apply_operands(process, call) }
}
