//! Shell patterns: `*`, `?`, `[…]` and the groups of extglob. A backslash quotes the next character.
//!
//! A pattern whose groups nest more than 8 deep, or take too long to try, is taken to match.

use crate::spelling;
use crate::text::{NUMBER, WORD};

/// Groups can take exponential time. Past this many steps a pattern is taken to match.
const GROUP_FUEL: usize = 20_000;
/// A group inside this many others is taken to match anything.
const MOST_GROUP_DEPTH: usize = 8;

pub fn is_pattern(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'[' | b'('))
}

pub fn escape_into(pattern: &mut String, text: &str) {
    for character in text.chars() {
        if matches!(character, '*' | '?' | '[' | ']' | '\\' | '(' | ')' | '|' | '!' | '^' | '-') {
            pattern.push('\\');
        }
        pattern.push(character);
    }
}

pub fn unescape(pattern: &str) -> String {
    let mut characters = pattern.chars();
    std::iter::from_fn(|| characters.next().map(|c| if c == '\\' { characters.next().unwrap_or(c) } else { c }))
        .collect()
}

#[derive(Clone)]
pub struct Pattern {
    tokens: Vec<Token>,
    /// The same pattern byte by byte, where that differs.
    in_bytes: Option<Box<Pattern>>,
}

#[derive(Clone)]
enum Token {
    Character(char),
    One,
    Many,
    Set { negated: bool, ranges: Vec<(char, char)> },
    Group { kind: char, alternatives: Vec<Pattern> },
}

/// Places from which no closing bracket is to be found, which keeps a run of openers linear. A search that succeeds
/// may mark its places too, since parsing goes on after them.
#[derive(Default)]
struct DeadEnds(Vec<bool>);

impl DeadEnds {
    /// Returns whether the place before `rest` was marked already.
    fn mark(&mut self, rest: &[char]) -> bool {
        self.0.resize(self.0.len().max(rest.len() + 1), false);
        std::mem::replace(&mut self.0[rest.len()], true)
    }
}

pub fn matches(pattern: &str, text: &str) -> bool {
    // Most texts already differ in the plain start or end of the pattern.
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"./_".contains(byte);
    let start = &pattern[..pattern.bytes().take_while(is_plain).count()];
    let end = &pattern[pattern.len() - pattern.bytes().rev().take_while(is_plain).count()..];
    text.starts_with(start) && text.ends_with(end) && Pattern::new(pattern).matches(text)
}

impl Pattern {
    pub fn new(pattern: &str) -> Self {
        let in_bytes = (!pattern.is_ascii()).then(|| Self::parse(&each_byte(pattern), 0).into());
        Self { in_bytes, ..Self::parse(&pattern.chars().collect::<Vec<_>>(), 0) }
    }

    fn parse(mut rest: &[char], depth: usize) -> Self {
        let (mut tokens, mut in_sets, mut in_groups) = (Vec::new(), DeadEnds::default(), DeadEnds::default());
        while let [first, tail @ ..] = rest {
            let special = match (first, tail) {
                ('?' | '*' | '+' | '@' | '!', ['(', inside @ ..]) => group(*first, inside, depth, &mut in_groups),
                ('[', _) => set(tail, &mut in_sets),
                ('\\', [quoted, after @ ..]) => Some((Token::Character(*quoted), after)),
                _ => None,
            };
            let (token, after) = special.unwrap_or(match first {
                '*' => (Token::Many, tail),
                '?' => (Token::One, tail),
                _ => (Token::Character(*first), tail),
            });
            tokens.push(token);
            rest = after;
        }
        Self { tokens, in_bytes: None }
    }

    /// The pattern that matches the same texts, read backwards.
    pub fn reversed(mut self) -> Self {
        self.tokens.reverse();
        for token in &mut self.tokens {
            if let Token::Group { kind: _, alternatives } = token {
                *alternatives = std::mem::take(alternatives).into_iter().map(Self::reversed).collect();
            }
        }
        self
    }

    pub fn is_literal(&self) -> bool {
        self.tokens.iter().all(|token| matches!(token, Token::Character(_)))
    }

    /// Whether it matches in some locale: `?` is a character in most, and a byte in the C locale.
    pub fn matches(&self, text: &str) -> bool {
        let whole = |pattern: &Self, text: Vec<char>| pattern.ends(&text)[text.len()];
        whole(self, text.chars().collect())
            || (!text.is_ascii() && whole(self.in_bytes.as_deref().unwrap_or(self), each_byte(text)))
            || (spelling::has_stand_ins(text) && whole(self, each_character(text)))
    }

    /// Whether it matches for some value of the numbers and words in `shape`.
    pub fn may_match(&self, shape: &str) -> bool {
        if !shape.contains([NUMBER, WORD]) {
            return self.matches(shape);
        }
        if self.tokens.iter().any(|token| matches!(token, Token::Group { .. })) {
            return true;
        }
        // For each count of tokens, whether that many can match the shape so far.
        let mut reached = vec![false; self.tokens.len() + 1];
        reached[0] = true;
        self.skip_stars(&mut reached);
        for character in shape.chars() {
            let takes = |token: &Token| match character {
                NUMBER => ('0'..='9').any(|digit| token.accepts(digit)),
                WORD => true,
                _ => token.accepts(character),
            };
            let mut next = vec![false; reached.len()];
            for (at, token) in self.tokens.iter().enumerate() {
                let is_star = matches!(token, Token::Many);
                // A hole goes on for as many tokens as take it.
                let is_taken = (reached[at] || (next[at] && matches!(character, NUMBER | WORD))) && takes(token);
                next[at] |= is_taken && is_star;
                next[at + 1] |= is_taken;
            }
            self.skip_stars(&mut next);
            reached = next;
        }
        reached[self.tokens.len()]
    }

    fn skip_stars(&self, reached: &mut [bool]) {
        for (at, token) in self.tokens.iter().enumerate() {
            reached[at + 1] |= reached[at] && matches!(token, Token::Many);
        }
    }

    /// For each length, whether the pattern matches that much of the start of `text`.
    pub fn ends(&self, text: &[char]) -> Vec<bool> {
        self.ends_within(text, &mut { GROUP_FUEL })
    }

    fn ends_within(&self, text: &[char], fuel: &mut usize) -> Vec<bool> {
        let mut reached = vec![false; text.len() + 1];
        reached[0] = true;
        for token in &self.tokens {
            let Some(first) = reached.iter().position(|&reached| reached) else { break };
            match token {
                Token::Many => reached[first..].fill(true),
                Token::Group { kind, alternatives } => reached = after_group(*kind, alternatives, text, reached, fuel),
                Token::Character(_) | Token::One | Token::Set { .. } => {
                    (first..text.len()).rev().for_each(|at| reached[at + 1] = reached[at] && token.accepts(text[at]));
                    reached[first] = false;
                }
            }
        }
        reached
    }
}

/// The text with a character for each byte. A hole stays one.
pub fn each_byte(text: &str) -> Vec<char> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match spelling::is_kept(character) {
            true => bytes.push(character),
            false => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes().map(spelling::of_byte)),
        }
    }
    bytes
}

/// The text with one stand-in for each character that is spelled with several. A set that names it has that one.
pub fn each_character(text: &str) -> Vec<char> {
    let one =
        |c: char| if spelling::is_kept(c) { spelling::of_byte(c.encode_utf8(&mut [0; 4]).as_bytes()[0]) } else { c };
    let mut characters = Vec::new();
    for chunk in spelling::bytes(text).utf8_chunks() {
        characters.extend(chunk.valid().chars().map(one).chain(chunk.invalid().iter().copied().map(spelling::of_byte)));
    }
    characters
}

impl Token {
    fn accepts(&self, character: char) -> bool {
        match self {
            Self::Character(own) => *own == character,
            Self::Set { negated, ranges } => {
                let started = &ranges[..ranges.partition_point(|(low, _)| *low <= character)];
                started.last().is_some_and(|(_, high)| character <= *high) != *negated
            }
            Self::One | Self::Many | Self::Group { .. } => true,
        }
    }
}

fn after_group(
    kind: char,
    alternatives: &[Pattern],
    text: &[char],
    mut starts: Vec<bool>,
    fuel: &mut usize,
) -> Vec<bool> {
    let mut reached = if matches!(kind, '?' | '*') { starts.clone() } else { vec![false; starts.len()] };
    for start in 0..starts.len() {
        if !starts[start] {
            continue;
        }
        *fuel = fuel.saturating_sub(1 + text.len() / 16);
        if *fuel == 0 {
            return vec![true; starts.len()];
        }
        let ends: Vec<_> = alternatives.iter().map(|pattern| pattern.ends_within(&text[start..], fuel)).collect();
        for length in 0..starts.len() - start {
            let matched = ends.iter().any(|ends| ends[length]) != (kind == '!');
            reached[start + length] |= matched;
            starts[start + length] |= matched && matches!(kind, '*' | '+');
        }
    }
    reached
}

fn group<'p>(kind: char, inside: &'p [char], depth: usize, dead_ends: &mut DeadEnds) -> Option<(Token, &'p [char])> {
    if dead_ends.mark(inside) {
        return None;
    }
    let (mut alternatives, mut start, mut open, mut at) = (Vec::new(), 0, Vec::new(), 0);
    while let Some(character) = inside.get(at) {
        match character {
            '\\' => at += 1,
            '(' => open.push(at + 1),
            ')' if open.pop().is_some() => {}
            end @ ('|' | ')') if open.is_empty() => {
                alternatives.push(&inside[start..at]);
                start = at + 1;
                if *end == ')' {
                    let parse = |alternative| Pattern::parse(alternative, depth + 1);
                    let token = match depth {
                        ..MOST_GROUP_DEPTH => {
                            Token::Group { kind, alternatives: alternatives.into_iter().map(parse).collect() }
                        }
                        _ => Token::Many,
                    };
                    return Some((token, &inside[start..]));
                }
            }
            _ => {}
        }
        at += 1;
    }
    for unclosed in open {
        dead_ends.mark(&inside[unclosed..]);
    }
    None
}

const CLASSES: &[(&str, &str)] = &[
    ("alnum", "azAZ09"),
    ("alpha", "azAZ"),
    ("blank", "  \t\t"),
    ("cntrl", "\0\x1f"),
    ("digit", "09"),
    ("graph", "!~"),
    ("lower", "az"),
    ("print", " ~"),
    ("punct", "!/:@[`{~"),
    ("space", "  \t\r"),
    ("upper", "AZ"),
    ("word", "azAZ09__"),
    ("xdigit", "09afAF"),
];

fn set<'p>(mut rest: &'p [char], dead_ends: &mut DeadEnds) -> Option<(Token, &'p [char])> {
    let negated = matches!(rest.first(), Some('!' | '^'));
    rest = &rest[usize::from(negated)..rest.len()];
    let mut ranges = Vec::new();
    while ranges.is_empty() || !dead_ends.mark(rest) {
        rest = match rest {
            [']', after @ ..] if !ranges.is_empty() => {
                return Some((Token::Set { negated, ranges: merged(ranges) }, after));
            }
            ['[', '.' | '=', only, '.' | '=', ']', after @ ..] | ['\\', only, after @ ..] => {
                ranges.push((*only, *only));
                after
            }
            ['[', ':', after @ ..] => {
                let end = after.windows(2).take(8).position(|pair| pair == [':', ']'])?;
                let (_, bounds) = CLASSES.iter().find(|(name, _)| name.chars().eq(after[..end].iter().copied()))?;
                ranges.extend(bounds.as_bytes().chunks(2).map(|pair| (char::from(pair[0]), char::from(pair[1]))));
                &after[end + 2..]
            }
            [low, '-', high, after @ ..] if *high != ']' => {
                ranges.push((*low, *high));
                after
            }
            [only, after @ ..] => {
                ranges.push((*only, *only));
                after
            }
            [] => return None,
        };
    }
    None
}

/// In order and without overlap, so that a long set is quick to search.
fn merged(mut ranges: Vec<(char, char)>) -> Vec<(char, char)> {
    ranges.sort_unstable();
    ranges.dedup_by(|(low, high), (_, end)| {
        let overlaps = low <= end;
        *end = if overlaps { *high.max(end) } else { *end };
        overlaps
    });
    ranges
}

#[cfg(test)]
mod tests {
    #[test]
    fn patterns_match_as_in_bash() {
        let rows = [
            ("*.json", "a.json", true),
            ("[[:digit:]", "[d", true),
            ("[[:digit:]", "[1", false),
            ("[a-zb-c]", "x", true),
            ("[z-ab]", "c", false),
            ("@(a@(b|c)", "@(ab", true),
            ("*.json", "a.jsonl", false),
            ("[!a-c]x", "dx", true),
            ("[]]", "]", true),
            ("[[:digit:]]?", "1a", true),
            (r"\*", "a", false),
            ("a[", "a[", true),
            ("@(a|b*)c", "bxc", true),
            ("+(ab)", "abab", true),
            ("+(ab)", "", false),
            ("!(a).txt", "a.txt", false),
            ("!(a).txt", "b.txt", true),
        ];
        for (pattern, text, expected) in rows {
            assert_eq!(super::matches(pattern, text), expected, "{pattern} on {text}");
        }
    }
}
