//! The builtins of zsh's modules that open files and sockets, and `zmv`.

use super::flags::Flags;
use crate::evaluate::Shell;
use crate::evaluate::control::outcome::Outcome;
use crate::loss::Existing;
use crate::process::{Channel, Copying};
use crate::regex::{self, Flavour};
use crate::text::{NAME, Text};

pub fn ztcp(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "d");
    if let Some(host) = flags.operands.first().filter(|_| !flags.has('c')) {
        open(shell, flags.value('d'), Channel::Socket(host.value.as_str().into()));
    }
    shell.may_fail()
}

pub fn sysopen(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "omu");
    if let [file] = flags.operands {
        let writes = flags.has('w') || flags.has('a') || flags.has('o');
        let truncates = flags.value('o').is_some_and(|options| options.to_lowercase().contains("trunc"));
        let channel = if writes { shell.open_for_writing(file, !truncates) } else { shell.open_for_reading(file) };
        open(shell, flags.value('u'), channel);
    }
    shell.may_fail()
}

/// `place` is a descriptor's number, or the variable that gets one.
fn open(shell: &mut Shell<'_>, place: Option<&Text>, channel: Channel) {
    let place = place.map_or("REPLY", |place| place);
    match place.parse() {
        Ok(number @ ..1024) => shell.state.descriptors.set(number, channel),
        _ => shell.open_as(place, channel),
    }
}

pub fn zmv(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "opP");
    let ([from, to], false) = (flags.operands, flags.has('n')) else { return shell.may_fail() };
    let mut files = Vec::new();
    // Here parentheses only mark what the target may quote.
    let glob = if from.contains('|') { from.value.clone() } else { from.replace(['(', ')'], "") };
    shell.glob(&glob, from.with(&glob), &mut files);
    let quotes =
        regex::compile(r"[$]([{][^}]*[}]|[0-9f])|[*]", Flavour::Extended, false).expect("the pattern is valid");
    let target = to.with(quotes.replace_all(to, NAME.to_string()));
    let copying = if flags.has('C') || flags.has('L') { Copying::Entry } else { Copying::Move };
    files.iter().for_each(|file| shell.copy(file, &target, copying, Existing::Replaced));
    shell.may_fail()
}
