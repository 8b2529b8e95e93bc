//! Subcommands that do harm which is not about a path, such as `helm uninstall`.

use super::common::environment::assigned;
use super::{Call, Flag, Role};
use crate::effect::Hazard;
use crate::pattern;
use crate::process::{Process, Report};
use crate::text::{ANY, Text, is_among};

/// A reason quotes so many words of the command.
const MOST_QUOTED: usize = 8;
const ENVIRONMENT: Flag = Flag::new("-e= --env= --environment=");

#[derive(Clone, Copy)]
pub struct Verb {
    /// The operands that it starts with. `|` separates those that may stand in one place, and each is a glob.
    words: &'static str,
    /// Without one, it is an exception to the verbs after it.
    hazard: Option<Hazard>,
    /// It may be any of several operands, as a task of rake may.
    is_anywhere: bool,
    with: Option<Flag>,
    unless: Option<Flag>,
    /// The variable that picks the database of the tests, which is there to be wiped.
    environment: Option<&'static str>,
}

pub const fn verb(hazard: Hazard, words: &'static str) -> Verb {
    Verb { hazard: Some(hazard), ..harmless(words) }
}

pub const fn harmless(words: &'static str) -> Verb {
    Verb { words, hazard: None, is_anywhere: false, with: None, unless: None, environment: None }
}

pub const fn deletes(words: &'static str) -> Verb {
    verb(Hazard::DeleteInCloud, words)
}

pub const fn wipes(words: &'static str) -> Verb {
    verb(Hazard::WipeDatabase, words)
}

pub const fn publishes(words: &'static str) -> Verb {
    verb(Hazard::Publish, words)
}

impl Verb {
    /// Only with one of these options, which the row need not list again.
    pub const fn with(self, options: &'static str) -> Self {
        Self { with: Some(Flag::new(options)), ..self }
    }

    pub const fn unless(self, options: &'static str) -> Self {
        Self { unless: Some(Flag::new(options)), ..self }
    }

    pub const fn anywhere(self) -> Self {
        Self { is_anywhere: true, ..self }
    }

    /// Not where this variable, or `--env`, says "test".
    pub const fn outside_tests(self, variable: &'static str) -> Self {
        Self { environment: Some(variable), ..self }
    }

    pub fn flags(&self) -> impl Iterator<Item = Flag> {
        [self.with, self.unless, self.environment.map(|_| ENVIRONMENT)].into_iter().flatten()
    }

    pub fn needs(&self) -> Option<Flag> {
        self.with
    }

    pub fn with_flags(self, change: impl Fn(Flag) -> Flag) -> Self {
        Self { with: self.with.map(&change), unless: self.unless.map(&change), ..self }
    }

    fn is_named(&self, operands: &[Text]) -> bool {
        let fits = |globs: &str, word: &str| globs.split('|').any(|glob| pattern::matches(glob, word));
        let starts = |rest: &[Text]| {
            let mut operands = rest.iter();
            self.words.split_whitespace().all(|globs| operands.next().is_some_and(|word| fits(globs, word)))
        };
        starts(operands) || (self.is_anywhere && (1..operands.len()).any(|at| starts(&operands[at..])))
    }

    fn is_for_tests(&self, process: &mut dyn Process<'_>, call: &Call<'_>) -> bool {
        let Some(variable) = self.environment else { return false };
        let among_operands = call.operands.iter().find_map(|word| word.strip_prefix(variable)?.strip_prefix('='));
        let chosen = call.value(ENVIRONMENT).map(|own| &**own).or(among_operands).map(Text::new);
        chosen.or_else(|| assigned(process, variable)).is_some_and(|name| is_among(&name, "test testing"))
    }
}

/// Reports the first of the row's verbs that the call has.
pub fn report(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let applies = |verb: &&Verb| {
        verb.with.is_none_or(|flag| call.is_on(flag))
            && !verb.unless.is_some_and(|flag| call.is_on(flag))
            && verb.is_named(&call.operands)
    };
    if let Some(verb) = call.row.verbs.iter().find(applies)
        && let Some(hazard) = verb.hazard
        && !verb.is_for_tests(process, call)
    {
        report_call(process, call, hazard);
    }
}

/// Reports a hazard in the call's own words, unless that only rehearses or asks for help.
pub fn report_call(process: &mut dyn Process<'_>, call: &Call<'_>, hazard: Hazard) {
    let rehearses = call.options.iter().rfind(|given| given.role == Role::Rehearsal).is_some_and(|given| given.is_on());
    let asks_for_help = call.unknown.iter().any(|(_, word)| is_among(word, "-h -help --help -?"));
    if !rehearses && !asks_for_help {
        process.report(Report::Hazard(hazard, &quoted(call.name(), &call.arguments[1..])));
    }
}

/// The start of a command, without its secrets.
pub fn quoted(program: &str, words: &[Text]) -> String {
    let shown =
        |word: &Text| if word.flow.exposes().is_some() || word.len() > 80 { ANY.into() } else { word.value.clone() };
    let more = (words.len() > MOST_QUOTED).then(|| ANY.into());
    let words: Vec<String> = words.iter().take(MOST_QUOTED).map(shown).chain(more).collect();
    crate::redact(format!("{program} {}", words.join(" ")).trim_end(), [("", ""); 0])
}

/// Reports the verbs of a tool that is started as a script, as in `python manage.py flush`.
pub fn report_script(process: &mut dyn Process<'_>, command: &[Text]) {
    if let Some(row) = command.first().and_then(|script| super::find(crate::path::base_name(script)))
        && !row.verbs.is_empty()
    {
        report(process, &Call::parse(row, command));
    }
}
