//! What the operators of a parameter expansion make of one text.

use crate::pattern::Pattern;
use crate::syntax::tree::{Occurrence, Side};
use crate::text::{ANY, FRESH, NAME, NUMBER, is_hole, is_known, is_open};

/// Pattern operators are quadratic, so a longer value becomes unknown.
pub const MOST_MATCHED: usize = 2048;

pub fn change_case(text: &str, upper: bool, all: bool) -> String {
    let (head, tail) = text.split_at(if all { text.len() } else { text.chars().next().map_or(0, char::len_utf8) });
    (if upper { head.to_uppercase() } else { head.to_lowercase() }) + tail
}

/// What is left when an operator works on text that is not known.
fn unknown_part_of(text: &str) -> String {
    if text.contains(['/', ANY]) { ANY.into() } else { NAME.into() }
}

/// Whether it can be told where a pattern matches.
fn can_match(text: &str, pattern: &str) -> bool {
    let names_a_class = pattern.contains("[:") && text.contains(|c: char| !c.is_ascii() && !is_hole(c));
    let may_match_inside = |hole| match hole {
        NUMBER => pattern.contains(|c: char| c.is_ascii_digit() || "?[(-".contains(c)),
        FRESH => pattern.contains(['?', '[', '(']),
        _ => pattern.contains(|c| !"*/\\".contains(c)),
    };
    let hides_a_match = text.chars().any(|c| is_hole(c) && may_match_inside(c));
    !is_open(text) && is_known(pattern) && !names_a_class && !hides_a_match
}

pub fn trim(text: &str, pattern: &str, side: Side, longest: bool) -> String {
    if !can_match(text, pattern) || text.len() > MOST_MATCHED {
        return match (text.rsplit_once('/'), pattern, side, longest) {
            (Some((_, name)), "*/", Side::Start, true) => name.replace(ANY, &NAME.to_string()),
            (None, "*/", Side::Start, true) => NAME.into(),
            _ => unknown_part_of(text),
        };
    }
    let ends = match side {
        Side::Start => Pattern::new(pattern).ends(&text.chars().collect::<Vec<_>>()),
        Side::End => Pattern::new(pattern).reversed().ends(&text.chars().rev().collect::<Vec<_>>()),
    };
    let length =
        if longest { ends.iter().rposition(|&end| end) } else { ends.iter().position(|&end| end) }.unwrap_or(0);
    match side {
        Side::Start => text.chars().skip(length).collect(),
        Side::End => text.chars().take(ends.len() - 1 - length).collect(),
    }
}

/// With `quotes_match`, an ampersand in the replacement stands for the match.
pub fn replace(text: &str, pattern: &str, replacement: &str, which: Occurrence, quotes_match: bool) -> String {
    if !can_match(text, pattern) || text.len().max(replacement.len()) > MOST_MATCHED {
        return unknown_part_of(&[text, replacement].concat());
    }
    let (pattern, characters) = (Pattern::new(pattern), text.chars().collect::<Vec<_>>());
    let (mut result, mut at) = (String::new(), 0);
    loop {
        let ends = pattern.ends(&characters[at..]);
        let length = match which {
            Occurrence::At(Side::End) => Some(ends.len() - 1).filter(|whole| ends[*whole]),
            Occurrence::At(Side::Start) => ends.iter().rposition(|&end| end),
            Occurrence::First | Occurrence::All => ends.iter().rposition(|&end| end).filter(|length| *length > 0),
        };
        if let Some(length) = length {
            let matched = if quotes_match { characters[at..at + length].iter().collect() } else { String::from("&") };
            result.push_str(&replacement.replace('&', &matched));
            at += length;
        } else if which != Occurrence::At(Side::Start) && at < characters.len() {
            result.push(characters[at]);
            at += 1;
            continue;
        }
        if length.is_none() || which != Occurrence::All {
            result.extend(&characters[at..]);
            return result;
        }
    }
}
