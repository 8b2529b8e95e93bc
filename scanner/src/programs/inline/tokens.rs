//! A rough tokenizer for the languages that are read by their strings and calls alone.

use crate::syntax::escapes::{self, Escapes};
use crate::text::is_among;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    JavaScript,
    Perl,
    Ruby,
    Php,
    Awk,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'s> {
    /// With whether variables in it are filled in.
    String(String, bool),
    /// Text in backticks, or `qx` and `%x`.
    Command(String),
    /// With its sigil, if it has one.
    Name(&'s str),
    Sign(char),
    /// The program's argument at this position.
    Argument(usize, Certainty),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    Sure,
    /// The code may get to other arguments at the same place.
    OrAnother,
}

pub fn tokenize(source: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), source);
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let slash_comments = matches!(syntax, Syntax::JavaScript | Syntax::Php);
        let expects_value = match tokens.last() {
            None => true,
            Some(Token::Sign(sign)) => !")]".contains(*sign),
            Some(Token::Name(word)) => matches!(*word, "return" | "split" | "if" | "unless" | "and" | "or"),
            Some(Token::String(..) | Token::Command(_) | Token::Argument(..)) => false,
        };
        rest = match first {
            ' ' | '\t' | '\r' => after,
            '#' if syntax != Syntax::JavaScript => &rest[rest.find('\n').unwrap_or(rest.len())..],
            '/' if slash_comments && after.starts_with('/') => &rest[rest.find('\n').unwrap_or(rest.len())..],
            '/' if slash_comments && after.starts_with('*') => after.split_once("*/").map_or("", |(_, rest)| rest),
            '/' if expects_value && syntax != Syntax::Php => {
                tokens.push(Token::Name("regex"));
                quoted(after, '/').1
            }
            '<' if syntax == Syntax::Perl && opens_a_glob(after) => {
                let (pattern, rest) = quoted(after, '>');
                tokens.extend([Token::Name("glob"), Token::String(pattern.into(), true)]);
                rest
            }
            '"' | '\'' | '`' => {
                let (text, rest) = quoted(after, first);
                let plain = first == '\'' && syntax != Syntax::JavaScript;
                // With no sign that is not escaped, nothing is filled in.
                let fills = text.match_indices(['$', '#']).any(|(at, _)| !escapes::ends_in_escape(&text[..at]));
                let text = unescaped(text, if plain { Backslash::QuotesOnly } else { Backslash::of(syntax) });
                tokens.push(match (first, syntax) {
                    ('`', Syntax::Perl | Syntax::Ruby | Syntax::Php) => Token::Command(text),
                    (_, Syntax::JavaScript | Syntax::Awk) => Token::String(text, fills && first == '`'),
                    _ => Token::String(text, fills && !plain),
                });
                rest
            }
            _ if first.is_alphanumeric() || "_$@".contains(first) || (first == '%' && syntax == Syntax::Ruby) => {
                let length = after.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(after.len());
                let (word, rest) = rest.split_at(first.len_utf8() + length);
                quote_operator(word, rest, syntax, &mut tokens).unwrap_or_else(|| {
                    tokens.push(Token::Name(word));
                    rest
                })
            }
            _ => {
                tokens.push(Token::Sign(first));
                after
            }
        };
    }
    tokens
}

/// Perl's `q{…}`, `qx(…)` and `s/…/…/`, and Ruby's `%q(…)`. Returns what follows.
fn quote_operator<'s>(word: &str, rest: &'s str, syntax: Syntax, tokens: &mut Vec<Token<'s>>) -> Option<&'s str> {
    let is_operator = match syntax {
        Syntax::Perl => is_among(word, "q qq qx qw m qr s y tr"),
        Syntax::Ruby => is_among(word, "%q %Q %x %w"),
        Syntax::JavaScript | Syntax::Php | Syntax::Awk => false,
    };
    let opener = rest.chars().next().filter(|opener| is_operator && "({[</|!#".contains(*opener))?;
    let closer =
        "(){}[]<>".split_once(opener).filter(|_| "({[<".contains(opener)).and_then(|(_, after)| after.chars().next());
    let (text, after) = quoted(&rest[1..], closer.unwrap_or(opener));
    match (syntax, word) {
        (Syntax::Perl, "q" | "qq") | (Syntax::Ruby, "%q" | "%Q") => {
            tokens.push(Token::String(text.into(), !matches!(word, "q" | "%q")))
        }
        (Syntax::Perl, "qx") | (Syntax::Ruby, "%x") => tokens.push(Token::Command(text.into())),
        (Syntax::Perl, "qw") | (Syntax::Ruby, "%w") => {
            tokens
                .extend(text.split_whitespace().flat_map(|word| [Token::String(word.into(), false), Token::Sign(',')]));
        }
        (Syntax::Perl, "s" | "y" | "tr") if closer.is_none() => {
            let (replacement, after) = quoted(after, opener);
            // With the `e` flag the replacement is code.
            if after.chars().take_while(char::is_ascii_alphabetic).any(|flag| flag == 'e') {
                tokens.extend([Token::Name("eval"), Token::String(replacement.into(), false)]);
            }
            tokens.push(Token::Sign(';'));
            return Some(after);
        }
        _ => tokens.push(Token::Name("regex")),
    }
    Some(after)
}

/// What a backslash does in a string.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Backslash {
    /// It hides a single quote or another backslash.
    QuotesOnly,
    /// It starts an escape, and stays before anything else.
    Stays,
    /// It starts an escape, and goes before anything else.
    Goes,
    /// As `Goes`, and `\xe9` is a character and no byte.
    NamesCharacters,
}

impl Backslash {
    fn of(syntax: Syntax) -> Self {
        match syntax {
            Syntax::JavaScript => Self::NamesCharacters,
            Syntax::Perl | Syntax::Ruby | Syntax::Awk => Self::Goes,
            Syntax::Php => Self::Stays,
        }
    }
}

fn unescaped(text: &str, backslash: Backslash) -> String {
    // It is first respelled as a format of `printf`.
    let (mut format, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('\\') {
        let (next, tail) = after.split_at(after.chars().next().map_or(0, char::len_utf8));
        let braced = tail.strip_prefix('{').and_then(|inside| inside.get(..inside.len().min(9))?.split_once('}'));
        format.push_str(before);
        rest = tail;
        match (backslash, next) {
            (_, "\\") => format.push_str(r"\\"),
            (Backslash::QuotesOnly, "'") | (Backslash::Stays, "$" | "\"") => format.push_str(next),
            (Backslash::QuotesOnly, _) => format.extend([r"\\", next]),
            (_, "u" | "x") if let Some((digits, _)) = braced => {
                format.push_str(&format!(r"\U{digits:0>8}"));
                rest = &tail[digits.len() + 2..];
            }
            (Backslash::NamesCharacters, "x") => format.push_str(r"\u00"),
            (Backslash::NamesCharacters, "a" | "e") => format.push_str(next),
            (_, "\n") => {}
            _ if "abefnrtvxu01234567".contains(next) => format.extend(["\\", next]),
            (Backslash::Stays, _) => format.extend([r"\\", next]),
            (Backslash::Goes | Backslash::NamesCharacters, _) => format.push_str(next),
        }
    }
    escapes::decode(&(format + rest), Escapes::Format)
}

/// The text before an unescaped `closer`, and what follows it.
fn quoted(text: &str, closer: char) -> (&str, &str) {
    let mut escaped = false;
    for (at, character) in text.char_indices() {
        if character == closer && !escaped {
            return (&text[..at], &text[at + 1..]);
        }
        escaped = character == '\\' && !escaped;
    }
    (text, "")
}

/// Whether what follows a `<` in Perl is a glob, and no comparison.
fn opens_a_glob(after: &str) -> bool {
    // Perl refuses a longer one.
    let Some(end) = after.bytes().take(256).position(|byte| byte == b'>') else { return false };
    let inside = &after[..end];
    inside.starts_with(['.', '/', '~', '*'])
        || (!inside.contains(' ') && (inside.contains("/*") || inside.contains("*.")))
}
