//! `awk` and its kin: finds the program, and tells the few that only pick a field from the rest.

use crate::effect::Cause;
use crate::loss::Existing;
use crate::process::{Copying, Detail, Process, Report, StartedShell};
use crate::programs::common::files::{edit_adding, edit_in_place};
use crate::programs::common::filters::{computed, each_line, prints_only_names};
use crate::programs::common::streams::read_all;
use crate::programs::inline::awk::top_level;
use crate::programs::inline::calls::{Code, handed_in};
use crate::programs::inline::tokens::{Syntax, Token, tokenize};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row, inline};
use crate::text::{ANY, Flow, Text, is_known};

const DUMP_VARIABLES: Flag = Flag::new("-d? --dump-variables?").role(Role::Log);
const SOURCE: Flag = Flag::new("-e= --source=");
const PROGRAM_FILE: Flag = Flag::new("-f= -E= --file=");
const ASSIGN: Flag = Flag::new("-v= --assign=");
const SEPARATOR: Flag = Flag::new("-F=");
const INCLUDE: Flag = Flag::new("-i= --include=");

pub const ROWS: &[Row] = &[row("awk gawk mawk nawk", "awk -v f=build/out '{ print > f }' notes.txt")
    .takes_secrets()
    .starts(StartedShell::System)
    .options_first()
    .options(&[("-o? -p? --pretty-print? --profile?", Role::Log)])
    .flags(&[DUMP_VARIABLES, SOURCE, PROGRAM_FILE, ASSIGN, SEPARATOR, INCLUDE])
    .also("-l= --field-separator=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    for bare in call.options.iter().filter(|given| given.role == Role::Log && given.value.is_none()) {
        let name = if bare.is(DUMP_VARIABLES) { "awkvars.out" } else { "awkprof.out" };
        process.write(&Text::new(name), &Text::new(ANY));
    }
    let mut operands = &call.operands[..];
    let mut sources: Vec<Text> = call.values(SOURCE).cloned().collect();
    sources.extend(call.values(PROGRAM_FILE).map(|file| process.read_code(file).0));
    if sources.is_empty() {
        sources.extend(operands.split_off_first().cloned());
    }
    let is_assignment = |word: &Text| word.split_once('=').is_some_and(|(name, _)| crate::syntax::tree::is_name(name));
    let (mut assignments, mut files): (Vec<Text>, Vec<Text>) = operands.iter().cloned().partition(is_assignment);
    files.retain(|file| !file.starts_with("inplace::"));
    assignments.extend(call.values(ASSIGN).cloned());
    let assignments: Vec<Text> = assignments.into_iter().map(handed_in).collect();
    let source = Text::join(&sources, "\n");
    if let Some(number) = only_field_printed(&source).filter(|_| call.options.len() == call.values(SEPARATOR).count()) {
        return field(process, call, &files, number);
    }
    let splits_at_sign = call.value(SEPARATOR).is_some_and(|separator| &**separator == "=") && call.options.len() == 1;
    if splits_at_sign && prints_only_first_field(&source) && prints_only_names(process, &files) {
        return;
    }
    let pattern =
        source.trim().strip_prefix('/').and_then(|rest| rest.strip_suffix('/')).filter(|own| !own.contains('/'));
    if let Some(pattern) = pattern.filter(|_| call.arguments.len() == 2 && process.input(Detail::Flow).flow.listing) {
        return process.run(&["grep", "-E", "-e", pattern].map(|word| source.with(word)));
    }
    if source.flow.remote.is_some() {
        process.report(Report::UnknownCode(&source, Cause::Code));
    }
    let runs_input = source.contains("system") || source.contains('|') || source.contains('>');
    let input = match only_begins(&source) {
        true => Text::default(),
        false => read_all(process, &files, Detail::exact_if(runs_input && files.is_empty())),
    };
    let mut interpret = |process: &mut dyn Process<'_>| {
        let mut code = Code::new(process, &source);
        inline::awk::read(&mut code, &source, &assignments, &input, &files);
        code.finish(&Vec::from_iter(assignments.iter().filter_map(|word| Some(word.with(word.split_once('=')?.1)))));
    };
    if !call.values(INCLUDE).any(|library| library.starts_with("inplace")) {
        return interpret(process);
    }
    // What the rules print goes into the files, if there are any.
    let prints_elsewhere = ["BEGIN", "END", "/dev/", "|", "system", "inplace::enable"];
    let may_print =
        |text: &Text| &**text == "-" || !is_known(text) || prints_elsewhere.iter().any(|sign| text.contains(sign));
    if files.is_empty() || call.arguments.iter().chain([&source]).any(may_print) {
        interpret(process);
    } else {
        let Flow { secret, credential, .. } = process.capture(&mut interpret).flow;
        let added = Flow { secret, credential, ..Flow::default() };
        files.iter().filter(|_| added.exposes().is_some()).for_each(|file| edit_adding(process, file, &added));
    }
    edit_in_place(process, "awk", &files);
    let is_suffix = |(name, _): &(&str, &str)| matches!(*name, "inplace::suffix" | "INPLACE_SUFFIX");
    let given = call.values(ASSIGN).chain(operands).filter_map(|word| word.split_once('='));
    for (_, suffix) in given.filter(is_suffix).filter(|(_, suffix)| !suffix.is_empty()) {
        for file in &files {
            process.copy(file, &file.with([file, suffix].concat()), Copying::Entry, Existing::Replaced);
        }
    }
}

/// The number of the field, for the program `{ print $N }`.
fn only_field_printed(source: &str) -> Option<usize> {
    source.replace([' ', ';'], "").strip_prefix("{print$")?.strip_suffix('}')?.parse().ok().filter(|number| *number > 0)
}

/// Whether the program is one rule that prints only the first field, fixed text and lengths.
fn prints_only_first_field(source: &str) -> bool {
    use Token::{Name, Sign};
    let tokens = tokenize(source, Syntax::Awk);
    let ([Sign('{'), Name("print"), printed @ .., Sign('}')]
    | [Name("regex"), Sign('{'), Name("print"), printed @ .., Sign('}')]) = &tokens[..]
    else {
        return false;
    };
    let is_plain = |at: usize| match printed[at] {
        Name("$1" | "length") | Token::String(..) | Sign(',' | '(' | ')') => true,
        Name(_) => printed[..at].ends_with(&[Name("length"), Sign('(')]),
        Sign(_) | Token::Command(_) | Token::Argument(..) => false,
    };
    !printed.is_empty() && (0..printed.len()).all(is_plain)
}

/// Whether the program is one BEGIN block that never reads the input.
fn only_begins(source: &str) -> bool {
    let tokens = if source.trim_start().starts_with("BEGIN") { tokenize(source, Syntax::Awk) } else { return false };
    let reads = |at: usize| {
        let is_redirected =
            tokens[at - 1] == Token::Sign('|') || tokens[at..].iter().take(3).any(|token| *token == Token::Sign('<'));
        tokens[at] == Token::Name("getline") && !is_redirected
    };
    top_level(&tokens).skip(1).all(|at| tokens[at] == Token::Sign('\n'))
        && tokens.iter().filter(|token| **token == Token::Sign('{')).count() == 1
        && !(1..tokens.len()).any(reads)
        && !["/dev/", "\"-\""].iter().any(|name| source.replace("/dev/null", "").contains(name))
        && !(source.contains("ARGV") && source.contains("getline"))
}

/// awk's `{ print $number }`.
fn field(process: &mut dyn Process<'_>, call: &Call<'_>, files: &[Text], number: usize) {
    if number == 1
        && call.value(SEPARATOR).is_some_and(|separator| &**separator == "=")
        && prints_only_names(process, files)
    {
        return;
    }
    computed(process, call, files, |input| match call.value(SEPARATOR).map(|separator| separator.as_bytes()) {
        None => Some(each_line(input, |line| line.split_ascii_whitespace().nth(number - 1).unwrap_or_default().into())),
        Some(&[separator]) if separator.is_ascii_punctuation() => {
            Some(each_line(input, |line| line.split(char::from(separator)).nth(number - 1).unwrap_or_default().into()))
        }
        Some(_) => None,
    });
}
