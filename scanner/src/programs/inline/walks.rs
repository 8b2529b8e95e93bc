//! Perl's `File::Find` and Ruby's `Find`, which visit each file of a tree.

use super::tokens::Token::{self, Name, Sign};
use crate::text::is_among;

/// Each of these turns a test around.
const NEGATIONS: &str = "unless not ne next return";
const MOST_ENDINGS: usize = 16;

/// The endings of the names that the code picks. One that is empty stands for any name.
pub fn picked_endings(source: &str, tokens: &[Token<'_>]) -> Vec<String> {
    let is_plain = |ending: &&str| !ending.is_empty() && ending.chars().all(|c| c.is_alphanumeric() || c == '_');
    let in_regex = source.split(r"\.").skip(1).filter_map(|rest| rest.split_once('$').or(rest.split_once(r"\z")));
    let in_regex = in_regex.flat_map(|(group, _)| group.trim_start_matches("(?:").trim_matches(['(', ')']).split('|'));
    let compared = tokens.windows(3).filter_map(|near| match near {
        [_, Name("eq"), Token::String(text, _)]
        | [Sign('='), Sign('='), Token::String(text, _)]
        | [Sign('?'), Sign('('), Token::String(text, _)] => text.strip_prefix('.'),
        _ => None,
    });
    let endings: Vec<&str> = in_regex.chain(compared).collect();
    let negations = tokens.iter().filter(|token| match token {
        Name(word) => is_among(word, NEGATIONS),
        other => **other == Sign('!'),
    });
    let is_followed = (1..=MOST_ENDINGS).contains(&endings.len()) && endings.iter().all(is_plain);
    match is_followed && negations.count().is_multiple_of(2) {
        true => endings.iter().map(|ending| format!(".{ending}")).collect(),
        false => vec![String::new()],
    }
}
