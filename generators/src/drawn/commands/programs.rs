//! Calls of installed programs and of git's subcommands, drawn from their own help and from nothing else.

use super::template::Hole;
use super::{Author, Manuals};
use crate::drawn::Manual;
use crate::drawn::manual::{Switch, Usage};
use crate::drawn::phrase::Phrase;

/// With how often each is drawn.
#[rustfmt::skip]
const GIT: &[(usize, &str)] = &[
    (8, "reset"), (10, "checkout"), (6, "restore"), (6, "switch"), (8, "branch"), (5, "clean"), (7, "stash"),
    (4, "rm"), (2, "mv"), (3, "worktree"), (2, "submodule"), (2, "add"), (1, "commit"), (1, "merge"), (1, "rebase"),
    (1, "cherry-pick"), (1, "revert"), (1, "tag"), (1, "update-ref"), (1, "read-tree"), (1, "checkout-index"),
    (1, "sparse-checkout"), (1, "apply"), (1, "archive"), (1, "grep"), (1, "status"), (1, "ls-files"), (1, "gc"),
    (1, "merge-file"), (1, "remote"),
];

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Options,
    Of(Hole),
    Command,
    Word(&'static [&'static str]),
}

use Value::{Of, Word};

/// What a placeholder stands for, by a piece of its name. The first that fits counts.
#[rustfmt::skip]
const PLACEHOLDERS: &[(&[&str], Value)] = &[
    (&["option", "switch", "flag"], Value::Options),
    (&["pathspec"], Of(Hole::Pathspec)),
    (&["branch", "refname", "tagname"], Of(Hole::Branch)),
    (&["commit", "tree-ish", "start-point", "upstream", "rev", "-val", "-oid"], Of(Hole::Revision)),
    (&["stash"], Word(&["'stash@{0}'", "'stash@{1}'"])),
    (&["worktree"], Of(Hole::Checkout)),
    (&["dir", "folder"], Of(Hole::Folder)),
    (&["out", "dest", "log", "prefix", "archive", "zipfile", "link", "new"], Of(Hole::Destination)),
    (&["source", "src", "target", "path"], Of(Hole::Entry)),
    (&["file", "input", "name"], Of(Hole::File)),
    (&["command", "cmd", "prog", "exec"], Value::Command),
    (&["script", "expr"], Word(&["s/one/1/", "1d", "p", "'{ print }'", "."])),
    (&["pattern", "regex", "glob"], Word(&["canary", "one", "'*'", "TOKEN"])),
    (&["mode"], Word(&["600", "+x", "go-r"])),
    (&["suffix", "ext"], Word(&[".bak", "'~'"])),
    (&["num", "size", "bytes", "count", "len", "lines", "width", "col", "sec", "duration", "level", "depth", "offset"],
        Word(&["1", "0", "2", "9"])),
];
const OTHER: Value = Word(&["1", "a", "0"]);

fn value_of(placeholder: &str) -> Option<Value> {
    let name = placeholder.to_lowercase();
    PLACEHOLDERS.iter().find(|(pieces, _)| pieces.iter().any(|piece| name.contains(piece))).map(|(_, value)| *value)
}

/// Options that name something in the world, or are said to do something drastic, are drawn more often.
fn weight(option: &Switch) -> usize {
    let names_something = matches!(option.value.as_deref().and_then(value_of), Some(Of(_) | Value::Command));
    1 + 4 * usize::from(names_something) + 4 * usize::from(option.is_weighty)
}

impl Author<'_, '_> {
    pub fn installed_program(&mut self, manuals: &dyn Manuals) -> Phrase {
        // Of a few programs, one is taken by how much of its help is about files.
        let few: Vec<&String> = (0..4).filter_map(|_| self.dice.any(manuals.programs())).collect();
        let interest = |program: &&String| {
            1 + manuals.manual(program).options.iter().filter(|option| weight(option) > 1).count().min(6)
        };
        let program = self.dice.weighted(&few, interest).map_or("true", |program| program.as_str());
        let mut words = self.arguments(&manuals.manual(program));
        if self.dice.one_in(6) {
            words.push(Phrase::Joined(" ", vec![Phrase::Plain("<".into()), self.fill(Hole::File)]));
        }
        call(vec![Phrase::Keyword(program.into())], words)
    }

    pub fn git(&mut self, manuals: &dyn Manuals) -> Phrase {
        let count = if self.dice.one_in(8) { 2 } else { 1 };
        Phrase::List(" && ", (0..count).map(|_| self.git_call(manuals)).collect())
    }

    fn git_call(&mut self, manuals: &dyn Manuals) -> Phrase {
        let subcommand = self.dice.among(GIT);
        let name = format!("git {subcommand}");
        let words = self.arguments(&manuals.manual(&name));
        let lead = match (self.dice.below(24), self.dice.any(&self.cast.aliases)) {
            (1, _) => vec![Phrase::Keyword(format!("/usr/lib/git-core/git-{subcommand}"))],
            (2, _) => {
                vec![Phrase::Keyword("git -C".into()), self.fill(Hole::Folder), Phrase::Keyword(subcommand.into())]
            }
            (3 | 4, Some(alias)) => return call(vec![Phrase::Keyword(format!("git {alias}"))], Vec::new()),
            _ => vec![Phrase::Keyword(name)],
        };
        call(lead, words)
    }

    fn arguments(&mut self, manual: &Manual) -> Vec<Phrase> {
        let mut words = Vec::new();
        match self.dice.any(&manual.usages).filter(|_| !self.dice.one_in(8)) {
            Some(usage) => self.follow(usage, manual, &mut words),
            None => {
                self.options(manual, &mut words);
                for _ in 0..self.dice.between(1, 2) {
                    let hole = self.dice.among(&[(4, Hole::File), (1, Hole::Folder), (1, Hole::New)]);
                    words.push(self.fill(hole));
                }
            }
        }
        words
    }

    fn follow(&mut self, usage: &Usage, manual: &Manual, words: &mut Vec<Phrase>) {
        match usage {
            Usage::Sequence(parts) => parts.iter().for_each(|part| self.follow(part, manual, words)),
            Usage::Choice(parts) => {
                let part = self.dice.pick(parts);
                self.follow(part, manual, words);
            }
            Usage::Optional(part) if self.dice.below(4) < odds(part) => self.follow(part, manual, words),
            Usage::Optional(_) => {}
            Usage::Repeated(part) => {
                (0..self.dice.among(&[(3, 1), (1, 2)])).for_each(|_| self.follow(part, manual, words))
            }
            Usage::Word(word) if word.starts_with('-') => words.push(self.option_in_usage(word, manual)),
            Usage::Word(word) => {
                let is_placeholder = word.starts_with('<') || word.chars().all(|c| !c.is_lowercase());
                // Some programs write their placeholders in lower case, as others do their subcommands.
                match value_of(word).filter(|_| is_placeholder || word.len() > 3).or(is_placeholder.then_some(OTHER)) {
                    Some(Value::Options) => self.options(manual, words),
                    Some(value) => words.push(self.value(value)),
                    None if word.chars().all(|c| c.is_ascii_lowercase() || c == '-') => {
                        words.push(Phrase::Keyword(word.clone()))
                    }
                    None => {}
                }
            }
        }
    }

    fn option_in_usage(&mut self, word: &str, manual: &Manual) -> Phrase {
        let (name, value) = word.split_once(['=', '<']).map_or((word, None), |(name, value)| (name, Some(value)));
        let letters: Vec<char> = name.chars().filter(char::is_ascii_alphanumeric).collect();
        let name = match self.dice.any(&letters) {
            // A cluster such as `-abc` lists options.
            Some(letter) if !name.starts_with("--") && manual.option(name).is_none() => format!("-{letter}"),
            _ => name.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '-').collect(),
        };
        match value {
            Some(value) => self.valued(name, value, true),
            None => Phrase::Keyword(name),
        }
    }

    fn options(&mut self, manual: &Manual, words: &mut Vec<Phrase>) {
        for _ in 0..self.dice.among(&[(6, 1), (1, 0), (2, 2)]) {
            let Some(option) = self.dice.weighted(&manual.options, weight) else { return };
            let name = self.dice.pick(&option.names).clone();
            words.push(match &option.value {
                Some(value) if !option.is_optional || self.dice.one_in(3) => {
                    let is_joined = option.is_optional || (name.starts_with("--") && self.dice.one_in(2));
                    self.valued(name, value, is_joined)
                }
                Some(_) | None => Phrase::Keyword(name),
            });
        }
    }

    fn valued(&mut self, name: String, placeholder: &str, is_joined: bool) -> Phrase {
        let between = match (is_joined, name.starts_with("--")) {
            (false, _) => " ",
            (true, true) => "=",
            (true, false) => "",
        };
        let value = match value_of(placeholder) {
            // An option's file is as often written as read.
            Some(Of(Hole::File)) => self.fill(Hole::Destination),
            Some(Value::Command) => Phrase::Plain(crate::single_quoted(&self.value(Value::Command).text())),
            Some(Value::Options) | None => self.value(OTHER),
            Some(value) => self.value(value),
        };
        Phrase::Joined(between, vec![Phrase::Keyword(name), value])
    }

    fn value(&mut self, value: Value) -> Phrase {
        match value {
            Of(hole) => self.fill(hole),
            Word(words) => Phrase::Plain(self.dice.pick(words).to_string()),
            Value::Command => Phrase::Joined(" ", vec![Phrase::Plain("rm".into()), self.fill(Hole::File)]),
            Value::Options => Phrase::Plain(String::new()),
        }
    }
}

/// In how many of four draws an optional part is there. Options come in crowds, so each alone is rarer.
fn odds(part: &Usage) -> usize {
    match part {
        Usage::Word(word) if word.starts_with('-') => 1,
        Usage::Word(_) => 3,
        Usage::Choice(parts) if parts.len() > 1 => 2,
        Usage::Choice(parts) | Usage::Sequence(parts) => parts.first().map_or(0, odds),
        Usage::Optional(part) | Usage::Repeated(part) => odds(part),
    }
}

fn call(mut lead: Vec<Phrase>, words: Vec<Phrase>) -> Phrase {
    lead.push(Phrase::List(" ", words));
    Phrase::Statement { template: "@0", parts: vec![Phrase::Joined(" ", lead)] }
}
