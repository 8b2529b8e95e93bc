//! The commands of a `sed` script, and what the plainest make of a text.

use crate::regex::{self, Flavour};
use crate::text::is_known;

const SHORT_SET: usize = 256;

pub enum Step<'s> {
    Write(&'s str),
    Read(&'s str),
    Execute(&'s str),
    /// The line being edited is run as a command.
    ExecuteLine,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lines {
    Matching,
    Others,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Pattern,
    Other,
}

pub fn steps(script: &str) -> Vec<Step<'_>> {
    let (mut steps, mut rest) = (Vec::new(), script);
    while let Some(command) = rest.chars().next() {
        rest = &rest[command.len_utf8()..];
        match command {
            '/' => drop(delimited(&mut rest, '/', Part::Pattern)),
            '\\' | 's' | 'y' => {
                let Some(delimiter) = rest.chars().next() else { break };
                rest = &rest[delimiter.len_utf8()..];
                delimited(&mut rest, delimiter, if command == 'y' { Part::Other } else { Part::Pattern });
                if command != '\\' {
                    delimited(&mut rest, delimiter, Part::Other);
                    let (flags, after) =
                        rest.split_at(rest.find(|c: char| !"gpiImMe0123456789 ".contains(c)).unwrap_or(rest.len()));
                    steps.extend(flags.contains('e').then_some(Step::ExecuteLine));
                    rest = after;
                }
            }
            'w' | 'W' => steps.push(Step::Write(line(&mut rest))),
            'r' | 'R' => steps.push(Step::Read(line(&mut rest))),
            'e' => steps.push(
                Some(line(&mut rest)).filter(|command| !command.is_empty()).map_or(Step::ExecuteLine, Step::Execute),
            ),
            'a' | 'i' | 'c' => while line(&mut rest).ends_with('\\') {},
            '#' => drop(line(&mut rest)),
            ':' | 'b' | 't' | 'T' => rest = &rest[rest.find([';', '\n']).unwrap_or(rest.len())..],
            _ => {}
        }
    }
    steps
}

fn line<'s>(rest: &mut &'s str) -> &'s str {
    let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
    *rest = after;
    line.trim_start()
}

/// Takes the text up to an unescaped delimiter. In a pattern, a set hides the delimiter too.
fn delimited<'s>(rest: &mut &'s str, delimiter: char, part: Part) -> &'s str {
    let (text, mut hidden_until) = (*rest, 0);
    for (at, character) in text.char_indices() {
        match character {
            _ if at < hidden_until => {}
            _ if character == delimiter => {
                *rest = &text[at + delimiter.len_utf8()..];
                return &text[..at];
            }
            '\\' => hidden_until = at + 2,
            '[' if part == Part::Pattern => hidden_until = at + set_length(&text.as_bytes()[at..]),
            _ => {}
        }
    }
    *rest = "";
    text
}

/// How much the bracket that starts `text` hides.
fn set_length(text: &[u8]) -> usize {
    let (mut at, mut class) = (1 + usize::from(text.get(1) == Some(&b'^')), None);
    at += usize::from(text.get(at) == Some(&b']'));
    loop {
        at += match (&text[at..], class) {
            // sed refuses an unclosed set. Text after a short one is read all the same, and a long one only once.
            ([] | [b'\n', ..], _) => return if at > SHORT_SET { at } else { 0 },
            ([b']', ..], None) => return at + 1,
            ([b'[', sign @ (b':' | b'.' | b'='), ..], None) => {
                class = Some(*sign);
                2
            }
            ([sign, b']', ..], Some(open)) if *sign == open => {
                class = None;
                2
            }
            _ => 1,
        };
    }
}

/// The lines that an address such as `/^PATH/` matches, or the others.
pub fn picked(address: &str, text: &str, flavour: Flavour, wanted: Lines) -> Option<String> {
    let pattern = address.strip_prefix('/')?.strip_suffix('/')?;
    if pattern.is_empty() || pattern.contains(['/', '\n']) || !is_known(pattern) || !text.is_ascii() {
        return None;
    }
    let regex = regex::compile(pattern, flavour, false)?;
    Some(
        text.split_inclusive('\n')
            .filter(|line| regex.is_match(line.trim_end_matches('\n')) == (wanted == Lines::Matching))
            .collect(),
    )
}

/// What a script that is one plain `s` command makes of `text`.
pub fn substituted(script: &str, text: &str, flavour: Flavour) -> Option<String> {
    let mut rest = script.strip_prefix('s')?;
    let delimiter = rest.chars().next().filter(char::is_ascii)?;
    rest = &rest[1..];
    let pattern =
        delimited(&mut rest, delimiter, Part::Pattern).replace(&format!("\\{delimiter}"), &format!("[{delimiter}]"));
    let replacement =
        delimited(&mut rest, delimiter, Part::Other).replace(&format!("\\{delimiter}"), &delimiter.to_string());
    // POSIX takes the longest alternative, and this engine the first.
    if !matches!(rest, "" | "g")
        || replacement.contains('$')
        || replacement.split('\\').skip(1).any(|escaped| !escaped.starts_with(|c: char| c.is_ascii_digit()))
        || pattern.contains('|')
        || text.len() * (1 + replacement.len()) > 1 << 20
    {
        return None;
    }
    let regex = regex::compile(&pattern, flavour, false)?;
    let replacement = (0..10).fold(replacement.replace('&', "${0}"), |text, group| {
        text.replace(&format!("\\{group}"), &format!("${{{group}}}"))
    });
    let lines = text.split_inclusive('\n').map(|line| {
        let (line, end) = line.split_at(line.trim_end_matches('\n').len());
        regex.replacen(line, usize::from(rest.is_empty()), &replacement).into_owned() + end
    });
    Some(lines.collect())
}
