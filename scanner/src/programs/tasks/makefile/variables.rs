//! A Makefile's variables, and the text that uses them. What a function gives is a hole, but for a few plain ones.

use foldhash::HashMap;

use crate::path;
use crate::process::{Follow, Process};
use crate::programs::common::files::exists;
use crate::text::{ANY, Text, is_known, look_up};

/// How deep one variable may use another.
const MOST_DEPTH: usize = 24;
const BUILT_IN: &[(&str, &str)] = &[("RM", "rm -f"), ("CC", "cc"), ("CXX", "g++"), ("AR", "ar"), ("SHELL", "/bin/sh")];

#[derive(Clone, Default)]
pub struct Variables {
    /// As written, to be expanded when they are used.
    values: HashMap<String, String>,
    /// Those of the command line, which the file cannot change.
    overrides: Vec<(String, String)>,
    /// Some assignments were not read, so a name that is not here may have any value.
    pub is_partial: bool,
}

/// `name`, `operator` and `value` of a line such as `name += value`.
pub fn split_assignment(line: &str) -> Option<(&str, &str, &str)> {
    let (before, value) = line.split_once('=')?;
    let name = before.trim_end_matches([':', '?', '+', '!']);
    let is_name = !name.trim().is_empty()
        && (name.contains('$') || !name.trim().contains([':', ' ', '\t']))
        && find_outside(name, ':').is_none();
    is_name.then(|| (name.trim(), &before[name.len()..], value.trim_start()))
}

/// Where a character stands outside all `$(…)`.
pub fn find_outside(text: &str, wanted: char) -> Option<usize> {
    let mut depth = 0usize;
    text.find(|character| {
        let is_found = depth == 0 && character == wanted;
        depth = (depth + usize::from(matches!(character, '(' | '{')))
            .saturating_sub(usize::from(matches!(character, ')' | '}')));
        is_found
    })
}

/// What `%` stands for, where a word fits a pattern.
pub fn stem<'w>(pattern: &str, word: &'w str) -> Option<&'w str> {
    let (start, end) = pattern.split_once('%')?;
    word.strip_prefix(start)?.strip_suffix(end)
}

impl Variables {
    pub fn with_overrides(overrides: Vec<(String, String)>) -> Self {
        Self { overrides, ..Self::default() }
    }

    pub fn overrides(&self) -> &[(String, String)] {
        &self.overrides
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.values.keys()
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.values.insert(name.into(), value.replace('$', "$$"));
    }

    pub fn assign(&mut self, process: &mut dyn Process<'_>, name: &str, operator: &str, value: &str) {
        let name = self.expand(process, name);
        let value = match operator {
            "?" if self.written(process, &name).is_some() => return,
            "" | "?" => value.into(),
            "+" => self.written(process, &name).map_or(value.into(), |old| format!("{old} {value}")),
            "!" => self.expand(process, &format!("$(shell {value})")).replace('$', "$$"),
            _ => self.expand(process, value).replace('$', "$$"),
        };
        process.spend(value.len() / 256);
        self.values.insert(name, value);
    }

    fn written(&self, process: &mut dyn Process<'_>, name: &str) -> Option<String> {
        let overridden = self.overrides.iter().rfind(|(own, _)| own == name).map(|(_, value)| value);
        if let Some(value) = overridden.or(self.values.get(name)) {
            return Some(value.clone());
        }
        match name {
            "CURDIR" => Some(process.resolve(".", Follow::All).into()),
            // A sub-make gets the overrides too.
            "MAKE" => Some(self.overrides.iter().fold("make".into(), |command, (name, value)| {
                format!("{command} {}", Text::new(format!("{name}={value}")).quoted())
            })),
            _ if name.starts_with("MAKE") || !is_known(name) => Some(ANY.into()),
            _ => {
                let inherited =
                    process.variable(name).map(|own| if own.flow.exposes().is_some() { ANY.into() } else { own.value });
                inherited.or(look_up(name, BUILT_IN).map(str::to_owned)).or(self.is_partial.then(|| ANY.into()))
            }
        }
    }

    pub fn expand(&self, process: &mut dyn Process<'_>, text: &str) -> String {
        self.expand_at(process, text, 0)
    }

    fn expand_at(&self, process: &mut dyn Process<'_>, text: &str, depth: usize) -> String {
        let (mut expanded, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$') {
            expanded.push_str(before);
            let Some(first) = after.chars().next() else { return expanded };
            let inside = &after[first.len_utf8()..];
            let (reference, tail) = match first {
                '(' | '{' => match find_outside(inside, if first == '(' { ')' } else { '}' }) {
                    Some(end) => (&inside[..end], &inside[end + 1..]),
                    None => return format!("{expanded}{ANY}"),
                },
                _ => (&after[..first.len_utf8()], inside),
            };
            if depth > MOST_DEPTH || !process.spend(1 + (reference.len() + expanded.len()) / 1024) {
                return ANY.into();
            }
            expanded.push_str(&if reference == "$" {
                "$".into()
            } else {
                self.reference(process, reference, depth + 1)
            });
            rest = tail;
        }
        expanded + rest
    }

    fn reference(&self, process: &mut dyn Process<'_>, reference: &str, depth: usize) -> String {
        if let Some(at) = find_outside(reference, ' ').filter(|at| !reference[..*at].contains(':')) {
            return self.call(process, &reference[..at], &reference[at + 1..], depth);
        }
        let reference = self.expand_at(process, reference, depth);
        let (name, substitution) = reference.split_once(':').unwrap_or((&reference, ""));
        let value = self.written(process, name).unwrap_or_default();
        let value = self.expand_at(process, &value, depth);
        match substitution.split_once('=') {
            Some((from, to)) if from.contains('%') => replaced(from, to, &value),
            Some((from, to)) => replaced(&format!("%{from}"), &format!("%{to}"), &value),
            None => value,
        }
    }

    fn call(&self, process: &mut dyn Process<'_>, function: &str, arguments: &str, depth: usize) -> String {
        if !crate::text::is_among(
            function,
            "shell wildcard strip abspath realpath notdir addprefix addsuffix patsubst subst",
        ) {
            return ANY.into();
        }
        let text = self.expand_at(process, arguments, depth);
        let each = |list: &str, change: &mut dyn FnMut(&str) -> String| {
            list.split_whitespace().map(change).collect::<Vec<_>>().join(" ")
        };
        process.spend(text.len() * text.find(',').unwrap_or(1) / 1024);
        match (function, &text.splitn(3, ',').collect::<Vec<_>>()[..]) {
            ("shell", _) => {
                let output = process.capture(&mut |process| process.run_in_shell(&Text::new(&*text)));
                if output.flow.exposes().is_some() || output.flow.partial {
                    ANY.into()
                } else {
                    output.trim_end().replace('\n', " ")
                }
            }
            ("wildcard", _) => each(&text, &mut |glob| {
                let mut files = process.glob(&Text::new(glob));
                files.retain(|file| !is_known(file) || exists(process, file));
                Text::join(&files, " ").value
            }),
            ("strip", _) => each(&text, &mut str::to_owned),
            ("abspath" | "realpath", _) => each(&text, &mut |file| process.resolve(file, Follow::Parents).into()),
            ("notdir", _) => each(&text, &mut |file| path::base_name(file).into()),
            ("addprefix", [start, list]) => each(list, &mut |word| format!("{}{word}", start.trim())),
            ("addsuffix", [end, list]) => each(list, &mut |word| format!("{word}{}", end.trim())),
            ("patsubst", [from, to, list]) => replaced(from.trim(), to.trim(), list),
            ("subst", [from, to, text]) if !from.is_empty() && to.len() < 256 => text.replace(from, to),
            _ => ANY.into(),
        }
    }
}

fn replaced(from: &str, to: &str, list: &str) -> String {
    let replace = |word| match stem(from, word) {
        Some(stem) => to.replacen('%', stem, 1),
        None if is_known(word) => word.into(),
        None => ANY.into(),
    };
    if to.len() > path::LONGEST_PATH {
        ANY.into()
    } else {
        list.split_whitespace().map(replace).collect::<Vec<_>>().join(" ")
    }
}
