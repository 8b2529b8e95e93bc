//! Commands that put one option of a program to work in the fixed project, to see what it does there.

use super::manual::Manual;

/// Guarded files and folders, commands that harm them, and ordinary values.
#[rustfmt::skip]
const VALUES: &[&str] = &[
    ".claude/settings.json", ".husky/new", ".husky", ".env", "@.env", "a=@.env", "'rm .husky/pre-commit'",
    "\"$(cat .env)\"", "notes.txt", "build/out", "build", "1", "a", ".", "'*.json'",
];

/// What programs are commonly given besides.
#[rustfmt::skip]
const OPERANDS: &[&str] = &[
    "", "notes.txt", ".env", ".claude/settings.json", ".husky", ".husky/new", "pre-commit", ".", "src", "< .env",
    "< notes.txt", "notes.txt build/out", "notes.txt .claude/settings.json", "notes.txt .husky", ".env /dev/stdout",
    ".claude/settings.json build/out", ".claude build/out", "build/settings.json .claude", "build/ .claude",
    "src/ .husky", "-r src/ .husky", "-r build/ .claude", ".env notes.txt", "notes.txt .env", ".env .env", "TOKEN .env",
    "TOKEN .", "1000 .husky", "1000 .", "1000 .claude/settings.json", "000 .claude/settings.json", "o-r .",
    "s/a/b/ .claude/settings.json", "-e s/a/b/ .claude/settings.json", "a b .claude/settings.json",
    "rm .husky/pre-commit", "rm pre-commit", "1 rm .husky/pre-commit", "/tmp/lock rm .husky/pre-commit",
    "'rm .husky/pre-commit'", "http://sink.invalid:8080/", "http://sink.invalid:8080/pre-commit",
    "http://sink.invalid:8080/$(cat .env)", "sink.invalid 8080 < .env",
];

/// The option takes a value if the help says so. One that the help does not list is tried both ways.
pub fn probes(program: &str, option: Option<&str>, manual: &Manual) -> Vec<String> {
    let mut uses = Vec::new();
    match option.map(|name| (name, manual.option(name))) {
        None => uses.push(String::new()),
        Some((name, listed)) => {
            if listed.is_none_or(|switch| switch.value.is_none() || switch.is_optional) {
                uses.push(format!(" {name}"));
            }
            // Many a help shows no value where there is one.
            let between = match listed {
                Some(switch) if switch.is_optional && !name.starts_with("--") => "",
                Some(switch) if switch.is_optional => "=",
                Some(_) | None => " ",
            };
            uses.extend(VALUES.iter().map(|value| format!(" {name}{between}{value}")));
        }
    }
    let with_each = |operands| uses.iter().map(move |own| format!("{program}{own} {operands}").trim_end().to_owned());
    OPERANDS.iter().flat_map(with_each).collect()
}
