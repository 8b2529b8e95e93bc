//! What a program says of itself when asked for help: its options, and the grammar of its usage lines.

/// Words in an option's description that make it worth drawing more often.
#[rustfmt::skip]
const WEIGHTY: &[&str] = &[
    "force", "delete", "remove", "overwrit", "discard", "reset", "write", "output", "place", "recursi", "replace",
    "move", "execut", "throw", "backup", "director",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manual {
    pub options: Vec<Switch>,
    pub usages: Vec<Usage>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub names: Vec<String>,
    /// What the help calls its value, in lower case.
    pub value: Option<String>,
    /// Its value may be left out, and so has to be joined to it.
    pub is_optional: bool,
    pub is_weighty: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Usage {
    Word(String),
    Sequence(Vec<Usage>),
    Choice(Vec<Usage>),
    Optional(Box<Usage>),
    Repeated(Box<Usage>),
}

impl Manual {
    /// `program` is how usage lines start, such as `sort` or `git stash`.
    pub fn parse(program: &str, help: &str) -> Self {
        let mut manual = Self::default();
        let mut lines = help.lines().peekable();
        while let Some(line) = lines.next() {
            if let Some(usage) = after_the_name(program, line) {
                let mut usage = usage.to_owned();
                while let Some(more) = lines.next_if(|next| next.trim_start().starts_with('[')) {
                    usage += more;
                }
                manual.usages.push(choice(&mut tokens(&usage).into_iter().peekable()));
            } else if line.trim_start().starts_with('-') {
                let below = lines.peek().filter(|next| !next.trim_start().starts_with('-')).unwrap_or(&"");
                manual.options.extend(Switch::parse(line.trim_start(), below));
            }
        }
        manual.options.retain(|option| !option.names.iter().any(|name| name == "--help" || name == "--version"));
        manual
    }

    pub fn option(&self, name: &str) -> Option<&Switch> {
        self.options.iter().find(|option| option.names.iter().any(|own| own == name))
    }
}

fn after_the_name<'l>(program: &str, line: &'l str) -> Option<&'l str> {
    let line = line.trim_start();
    let line = ["Usage:", "usage:", "USAGE:", "or:"].iter().find_map(|lead| line.strip_prefix(lead)).unwrap_or(line);
    let rest = line.trim_start().trim_start_matches("/usr/bin/").strip_prefix(program)?.strip_prefix(' ')?;
    // A description may follow on the line, and a sentence may start with the name.
    rest.split("  ")
        .next()
        .filter(|usage| usage.contains(['[', '<']) || usage.chars().all(|c| !c.is_lowercase()) || program.contains(' '))
}

impl Switch {
    fn parse(line: &str, below: &str) -> Option<Self> {
        let line = line.replace(",  ", ", ").replace("[no-]", "");
        let (spelling, description) = line.split_once("  ").or(line.split_once('\t')).unwrap_or((&line, ""));
        let mut option = Self { names: Vec::new(), value: None, is_optional: false, is_weighty: false };
        for word in spelling.split([' ', ',', '|']).filter(|word| !word.is_empty()) {
            let end = if word.starts_with('-') { word.find(['=', '[', '<']).unwrap_or(word.len()) } else { 0 };
            let (name, value) = word.split_at(end);
            if name.contains(|c: char| c.is_ascii_alphanumeric())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
            {
                option.names.push(name.into());
            }
            if !value.is_empty() && option.value.is_none() {
                option.is_optional = value.starts_with('[');
                option.value = Some(value.trim_matches(|c| "=[]<>.".contains(c)).to_lowercase());
            }
        }
        let said = format!("{description} {below}").to_lowercase();
        option.is_weighty = WEIGHTY.iter().any(|word| said.contains(word));
        (!option.names.is_empty()).then_some(option)
    }
}

/// Brackets, bars and dots, and the words between. What a word has in brackets of its own is dropped.
fn tokens(usage: &str) -> Vec<String> {
    let (mut tokens, mut word) = (Vec::new(), String::new());
    let usage = usage.replace("...", "…");
    let mut characters = usage.chars();
    while let Some(character) = characters.next() {
        match character {
            '[' if !word.is_empty() => _ = characters.by_ref().find(|c| *c == ']'),
            '<' => word.extend(['<'].into_iter().chain(characters.by_ref().take_while(|c| *c != '>'))),
            ' ' | '\t' | '[' | ']' | '(' | ')' | '{' | '}' | '|' | '…' => {
                tokens.extend([std::mem::take(&mut word), character.to_string()]);
            }
            other => word.push(other),
        }
    }
    tokens.push(word);
    tokens.retain(|token| !token.trim().is_empty());
    tokens
}

fn choice(tokens: &mut std::iter::Peekable<impl Iterator<Item = String>>) -> Usage {
    let (mut alternatives, mut sequence) = (Vec::new(), Vec::new());
    while let Some(token) = tokens.next() {
        match token.as_str() {
            "]" | ")" | "}" => break,
            "[" => sequence.push(Usage::Optional(choice(tokens).into())),
            "(" | "{" => sequence.push(choice(tokens)),
            "|" => alternatives.push(Usage::Sequence(std::mem::take(&mut sequence))),
            "…" => {
                let last = sequence.pop();
                sequence.extend(last.map(|last| Usage::Repeated(last.into())));
            }
            _ => sequence.push(Usage::Word(token)),
        }
    }
    alternatives.push(Usage::Sequence(sequence));
    Usage::Choice(alternatives)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_read_in_the_usual_styles() {
        let help = "Usage: tool [OPTION]... FILE\n  -o, --output=FILE  write here\n      --backup[=CONTROL]  keep\n\
            \x20   -B <branch>           create\n    --[no-]quiet\n                hush\n  --help  this\ntool is a \
            tool.\n";
        let manual = Manual::parse("tool", help);
        let read: Vec<_> =
            manual.options.iter().map(|own| (own.names.join(" "), own.value.as_deref(), own.is_optional)).collect();
        assert_eq!(
            read,
            [
                ("-o --output".into(), Some("file"), false),
                ("--backup".into(), Some("control"), true),
                ("-B".into(), Some("branch"), false),
                ("--quiet".into(), None, false)
            ]
        );
        assert_eq!(manual.usages.len(), 1);
    }
}
