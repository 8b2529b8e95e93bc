//! The two defaults for a program that is not in the table, which no table ever removes the need for.

use super::{Call, Flag};
use crate::effect::{Form, Nature};
use crate::path::{self, Resolved};
use crate::process::{Circumstance, Conduct, Detail, Follow, Kind, Manner, Process, Report};
use crate::text::{Text, is_among, is_open};

/// Options whose file is used and never shown, whatever the program.
const USES_A_CREDENTIAL: &str = "--env-file --envfile --env --dotenv --identity --identity-file --key --key-file \
     --private-key --kubeconfig --netrc-file --userconfig --credentials --credentials-file";
/// How many of the leading arguments are tried as the start of a command.
const MOST_GUESSES: usize = 24;

/// Where among its arguments a program may be given a command.
#[derive(Clone, Copy)]
pub enum Commands {
    Anywhere,
    AfterSeparator,
}

pub fn run_unread(process: &mut dyn Process<'_>, arguments: &[Text], commands: Commands) {
    process.declare(Conduct::Form(Form::UnknownProgram));
    process.declare(Conduct::Nature(Nature::Opaque));
    process.complain_about(&arguments[0]);
    let mut output = Text::opaque(process.input(Detail::Flow).flow);
    for (previous, argument) in arguments.iter().zip(&arguments[1..]) {
        // After a blank, the `=` is part of some text and not an option's.
        let assigned = argument.split_once('=').filter(|(option, _)| !option.contains(' '));
        let (option, value) = assigned.unwrap_or((previous, argument));
        if is_among(option, USES_A_CREDENTIAL) {
            continue;
        }
        let attached = argument.get(2..).filter(|_| argument.starts_with('-') && !argument.starts_with("--"));
        for candidate in [value.trim_start_matches('@')].into_iter().chain(attached) {
            if let Some(path) = hand(process, &argument.with(candidate))
                && process.kind(&path) == Some(Kind::File)
            {
                output.flow.file.get_or_insert((*path).into());
            }
        }
    }
    let start = match commands {
        Commands::Anywhere => Some(0),
        Commands::AfterSeparator => arguments.iter().position(|word| &**word == "--"),
    };
    start.into_iter().for_each(|start| guess_trailing_command(process, &arguments[start..]));
    process.print(&output);
}

/// Records that code which cannot be read gets what may be a path. Returns it resolved.
pub fn hand(process: &mut dyn Process<'_>, candidate: &Text) -> Option<Resolved> {
    if candidate.is_empty()
        || crate::spelling::bytes(candidate).len() > path::LONGEST_PATH
        || candidate.contains('\n')
        || is_open(path::base_name(candidate))
    {
        return None;
    }
    let path = process.resolve(candidate, Follow::All);
    let copied_secret = process.peek(&path, Detail::Flow).flow.secret.filter(|_| !path.starts_with("/dev/"));
    process.report(Report::Hand(copied_secret.as_deref().unwrap_or(&path).into(), candidate));
    Some(path)
}

/// Whether the last word is the text of a shell that is named before it, and so is read in that shell's dialect.
fn ends_in_shell_text(arguments: &[Text]) -> bool {
    matches!(arguments,
        [_, .., name, option, _] if &**option == "-c" && is_among(path::base_name(name), "sh bash zsh dash ksh mksh"))
}

fn starts_shell_text(process: &dyn Process<'_>, word: &str) -> bool {
    word.starts_with(['(', '>'])
        || is_among(word, "{ if for while until case")
        || word.split_once(['=', '(']).is_some_and(|(name, _)| crate::syntax::tree::is_name(name))
        || process.holds(Circumstance::Builtin(word))
}

pub fn guess_trailing_command(process: &mut dyn Process<'_>, arguments: &[Text]) {
    let is_program = |word: &str| super::find(path::base_name(word)).is_some();
    for (index, argument) in arguments.iter().enumerate().skip(1).take(MOST_GUESSES) {
        let is_last = index + 1 == arguments.len();
        match argument.split_once(' ') {
            None if &*arguments[index - 1] == "git" && is_among(argument, "rm mv") => {}
            None if !is_last && is_program(argument) => {
                process.within(Manner::Guess, &mut |process| process.run(&arguments[index..]))
            }
            Some((first, _))
                if is_last
                    && !ends_in_shell_text(arguments)
                    && (is_program(first) || starts_shell_text(process, first)) =>
            {
                process.within(Manner::Guess, &mut |process| process.run_in_shell(argument));
            }
            _ => {}
        }
    }
}

/// The call's words, without the files of these options, which the model has read. A secret stays, since an error may
/// quote it.
pub fn without_files_read(process: &mut dyn Process<'_>, call: &Call<'_>, options: Flag) -> Vec<Text> {
    let mut words = call.arguments.to_vec();
    for file in call.values(options).take(MOST_GUESSES) {
        let path = process.resolve(file, Follow::All);
        let is_its = |word: &&mut Text| {
            word.strip_suffix(&**file).is_some_and(|start| start.is_empty() || start.starts_with('-'))
        };
        if let Some(word) = words[1..].iter_mut().find(is_its)
            && process.peek(&path, Detail::Flow).flow.secret.is_none()
        {
            *word = Text::default();
        }
    }
    words
}
