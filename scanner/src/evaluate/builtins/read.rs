//! `read`, `mapfile` and `getopts`: builtins that fill variables from input.

use std::rc::Rc;

use super::flags::Flags;
use crate::evaluate::Shell;
use crate::evaluate::control::outcome::{Outcome, join_into};
use crate::evaluate::expand::fields::{Pieces, Quoting};
use crate::evaluate::state::joining::MOST_VALUES;
use crate::evaluate::state::value::Value;
use crate::evaluate::state::variables::POSITIONAL;
use crate::pattern::unescape;
use crate::process::{Channel, Detail};
use crate::syntax::Dialect;
use crate::syntax::escapes::ends_in_escape;
use crate::syntax::tree::is_name;
use crate::text::{ANY, NAME, Text, is_known};

fn descriptor(flags: &Flags<'_>) -> u32 {
    flags.value('u').and_then(|number| number.parse().ok()).unwrap_or(0)
}

fn delimiter(flags: &Flags<'_>) -> char {
    flags.value('d').map_or('\n', |delimiter| delimiter.chars().next().unwrap_or('\0'))
}

/// The text before the first delimiter that no backslash hides, and the text after it.
fn first_line(input: &str, delimiter: char, raw: bool) -> (&str, Option<&str>) {
    let ends = |at: &usize| raw || !ends_in_escape(&input[..*at]);
    let end = input.match_indices(delimiter).map(|(at, _)| at).find(ends);
    end.map_or((input, None), |at| (&input[..at], Some(&input[at + delimiter.len_utf8()..])))
}

fn without_escapes(line: &str) -> String {
    let continued = |piece| str::strip_suffix(piece, '\n').filter(|piece| ends_in_escape(piece))?.strip_suffix('\\');
    line.split_inclusive('\n').map(|piece| unescape(continued(piece).unwrap_or(piece))).collect()
}

/// Where the input is only some of these lines, any may come first.
fn from_some_line(shell: &mut Shell<'_>, input: Text, flags: &Flags<'_>) -> Text {
    // A loop that goes on while there are lines gets to each of them in any case.
    let goes_on = shell.scope.drives_loop || (shell.scope.loops > 0 && shell.scope.tested);
    let channel = shell.channel(descriptor(flags));
    if !input.flow.partial || (goes_on && !shell.state.files.is_started(&channel)) {
        return input;
    }
    let lines: Vec<&str> = input.split_inclusive(delimiter(flags)).collect();
    match (lines.len() <= MOST_VALUES).then(|| shell.choose(lines.len())).flatten() {
        Some(first) => input.with([&lines[first..], &lines[..first]].concat().concat()),
        None => input.with(ANY),
    }
}

pub fn read(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, if shell.scope.dialect == Dialect::Zsh { "dtu" } else { "adinNptu" });
    // Nothing is assigned from a closed descriptor, after a bad name, or with no time to wait.
    let may_not_assign = shell.channel(descriptor(&flags)) == Channel::Null
        || flags.has('t')
        || flags.operands.iter().any(|name| !is_name(name));
    let untouched = may_not_assign.then(|| shell.state.clone());
    let mut outcome = read_line(shell, &flags);
    if flags.has('t') {
        join_into(&mut outcome.success, untouched.clone());
    }
    join_into(&mut outcome.failure, untouched);
    outcome
}

fn read_line(shell: &mut Shell<'_>, flags: &Flags<'_>) -> Outcome {
    let input = shell.input_from(descriptor(flags), Detail::Exact);
    shell.spend(input.len() / 512);
    let mut input = from_some_line(shell, input, flags);
    if delimiter(flags) != '\0' {
        shell.drop_nuls(&mut input);
    }
    let (line, rest) = first_line(&input, delimiter(flags), flags.has('r'));
    if rest.is_some_and(|rest| !rest.is_empty()) {
        shell.start_on(descriptor(flags));
    }
    // An unknown stretch may hold any number of lines, so it is never used up.
    let endless = line.contains(ANY) || line.contains([NAME, crate::text::NUMBER]) && rest.is_none_or(str::is_empty);
    let separators = shell.variable("IFS").map_or(" \t\n".into(), |separators| separators.value);
    let hides_separator = !flags.has('r')
        && line.split('\\').skip(1).any(|after| after.starts_with(|c| c != '\n' && separators.contains(c)));
    let escaped = input.with(line);
    let counted = flags.has('n') || flags.has('N') || flags.has('k');
    let line = match input.with(if flags.has('r') { line.into() } else { without_escapes(line) }) {
        line if let Some(count) =
            flags.value('n').and_then(|count| count.parse().ok()).filter(|_| is_known(&line) && !input.is_empty()) =>
        {
            let taken: String = line.chars().take(count).collect();
            let left = input.with(input.strip_prefix(&taken).map_or(ANY.into(), |left| {
                left.strip_prefix('\n').filter(|_| taken.len() < count).unwrap_or(left).to_owned()
            }));
            shell.state.descriptors.set(descriptor(flags), Channel::Text(Rc::new(left)));
            line.with(taken)
        }
        line if counted || shell.channel(descriptor(flags)) == Channel::Terminal => line.with(ANY),
        line if endless && rest.is_some_and(|rest| !rest.is_empty()) => line.with(ANY),
        line => line,
    };
    if !endless && !counted {
        let left = Channel::Text(Rc::new(input.with(rest.unwrap_or_default())));
        shell.state.files.rewind(&left);
        shell.state.descriptors.set(descriptor(flags), left);
    }
    let array = flags.value('a').or(flags.operands.first().filter(|_| flags.has('A')));
    match (array, flags.operands) {
        (Some(name), _) if line.contains(ANY) || hides_separator => shell.store(name, Value::open(line.with(ANY))),
        (Some(name), _) => {
            let mut pieces = Pieces::default();
            pieces.push(&line, Quoting::Expanded);
            shell.store_array(
                name,
                Value::list(pieces.split(&separators).into_iter().map(|field| line.with(field.text))),
            );
        }
        (None, []) => shell.assign_scalar("REPLY", line),
        (None, names @ [_, _, ..]) if hides_separator => match is_known(&line) && !counted && !escaped.contains('\n') {
            true => assign_fields(shell, names, &escaped, &separators, Backslash::Escapes),
            false => assign_fields(shell, names, &line.with(ANY), &separators, Backslash::IsPlain),
        },
        (None, names) => assign_fields(shell, names, &line, &separators, Backslash::IsPlain),
    }
    let is_decided = !endless && !counted && shell.channel(descriptor(flags)) != Channel::Terminal;
    shell.decided(is_decided.then_some(rest.is_some()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Backslash {
    IsPlain,
    Escapes,
}

/// Gives each name a field, and the last one the rest of the line.
fn assign_fields(shell: &mut Shell<'_>, names: &[Text], line: &Text, separators: &str, backslash: Backslash) {
    let escapes = backslash == Backslash::Escapes;
    let is_space = |c: char| separators.contains(c) && c.is_ascii_whitespace();
    let mut rest = line.trim_matches(is_space);
    let splittable = is_known(separators) && (names.len() == 1 || !line.contains(ANY));
    for (index, name) in names.iter().enumerate() {
        // Except in zsh, a last field is not given the separator that ends it.
        let ends_line =
            |at: usize| rest[at..].trim_start_matches(is_space).strip_prefix(|c| separators.contains(c)) == Some("");
        let is_cut = |at: &usize| index + 1 < names.len() || (shell.scope.dialect != Dialect::Zsh && ends_line(*at));
        let mut ends = rest.match_indices(|c| separators.contains(c)).map(|(at, _)| at);
        let end = ends.find(|at| !(escapes && ends_in_escape(&rest[..*at]))).filter(is_cut);
        let (field, after) = rest.split_at(end.unwrap_or(rest.len()));
        let value = match () {
            // Shells differ on an escaped blank at the end of the line.
            () if !splittable || (escapes && ends_in_escape(field)) => ANY.into(),
            () if escapes => unescape(field),
            () => field.to_owned(),
        };
        shell.assign_by_name(name, line.with(value));
        let after = after.trim_start_matches(is_space);
        rest = after.strip_prefix(|c| separators.contains(c)).unwrap_or(after).trim_start_matches(is_space);
    }
}

pub fn mapfile(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    let flags = Flags::parse(arguments, "dnOsuCc");
    let input = shell.input_from(descriptor(&flags), Detail::Exact);
    let end = delimiter(&flags);
    let lines = input
        .split_inclusive(end)
        .map(|line| if flags.has('t') { line.trim_end_matches(end) } else { line })
        .map(|line| input.with(line.split('\0').next().unwrap_or_default()));
    let count = |letter| flags.value(letter).map_or(Some(0), |count| count.parse::<usize>().ok());
    let window = count('s').zip(count('n')).filter(|_| is_known(&input) && !input.flow.partial && !flags.has('O'));
    let (skipped, most) = window.unwrap_or_default();
    let lines: Vec<Text> = lines.skip(skipped).take(if most == 0 { usize::MAX } else { most }).collect();
    shell.spend(lines.len());
    if let Some(callback) = flags.value('C') {
        let line = Text::covering(&lines);
        shell.in_child(|shell| drop(shell.eval(&callback.with(format!("{} 0 {}", callback.value, line.quoted())))));
    }
    let name = flags.operands.first().map_or("MAPFILE", |name| name);
    // With an origin, the other elements stay.
    let kept = if flags.has('O') { shell.value(name).texts() } else { Vec::new() };
    shell.store(name, if window.is_some() { Value::list(lines) } else { Value::Open([kept, lines].concat().into()) });
    shell.may_fail()
}

pub fn getopts(shell: &mut Shell<'_>, arguments: &[Text]) -> Outcome {
    if let [_, letters, name, given @ ..] = arguments {
        let words = if given.is_empty() { shell.value(POSITIONAL).texts() } else { given.to_vec() };
        if words.is_empty() {
            return shell.decided(Some(false));
        }
        // A value is a whole word, or what follows its letter.
        let takes_value = |letter: char| !is_known(letters) || letters.contains(&format!("{letter}:"));
        let attached =
            words.iter().filter_map(|word| Some(word.with(word.strip_prefix('-')?.split_once(takes_value)?.1)));
        let may_await_value = |word: &Text| {
            !is_known(word) || word.flow.partial || (word.starts_with('-') && word.ends_with(takes_value))
        };
        let is_ordered = !given.is_empty() || matches!(shell.value(POSITIONAL), Value::Keyed(_));
        let whole = (0..words.len())
            .filter(|&at| !is_ordered || !is_known(&words[at]) || words[..at].last().is_some_and(may_await_value));
        let values: Vec<Text> =
            attached.filter(|value| !value.is_empty()).chain(whole.map(|at| words[at].clone())).collect();
        shell.store("OPTARG", Value::Open(values.into()));
        shell.assign_by_name(name, Text::new(NAME));
        shell.state.variables.remove("OPTIND");
    }
    shell.may_fail()
}
