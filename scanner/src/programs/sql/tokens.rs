//! SQL text as statements of tokens. Text that no dialect takes still gives its words.

use sqlparser::dialect::{Dialect, GenericDialect, MySqlDialect, PostgreSqlDialect, SQLiteDialect};
use sqlparser::tokenizer::{Location, Token, Tokenizer};

use super::Engine;
use crate::text::{ANY, is_among, is_hole};

/// Takes the place of a hole, so that it is part of a name.
const HOLE: &str = "__not_known__";

pub fn dialect(engine: Engine) -> &'static dyn Dialect {
    match engine {
        Engine::Postgres => &PostgreSqlDialect {},
        Engine::MySql => &MySqlDialect {},
        Engine::Sqlite => &SQLiteDialect {},
        Engine::Other => &GenericDialect {},
    }
}

/// All tokens but blanks and comments.
pub fn tokenize(text: &str, engine: Engine) -> Vec<Token> {
    let text = text.replace('\u{feff}', " ").replace(is_hole, HOLE);
    let mut spanned = Vec::new();
    let is_whole = Tokenizer::new(dialect(engine), &text).tokenize_with_location_into_buf(&mut spanned).is_ok();
    let rest = if is_whole { "" } else { spanned.last().map_or(&*text, |last| after(&text, last.span.end)) };
    let tokens = spanned.into_iter().map(|own| own.token).filter(|token| !matches!(token, Token::Whitespace(_)));
    tokens.chain(bare_words(rest)).collect()
}

fn after(text: &str, Location { line, column }: Location) -> &str {
    let line = text.splitn(line as usize, '\n').last().unwrap_or_default();
    line.char_indices().nth((column as usize).saturating_sub(1)).map_or("", |(at, _)| &line[at..])
}

fn bare_words(text: &str) -> impl Iterator<Item = Token> {
    text.split(';').flat_map(|statement| {
        let words = statement.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        words.map(|word| Token::make_word(word, None)).chain([Token::SemiColon])
    })
}

/// Whether a token is one of these keywords, which are in lower case.
pub fn is(token: &Token, keywords: &str) -> bool {
    matches!(token, Token::Word(word) if word.quote_style.is_none() && is_among(&word.value.to_lowercase(), keywords))
}

/// Takes the first token if it is one of these keywords.
pub fn eat(tokens: &mut &[Token], keywords: &str) -> bool {
    tokens.first().is_some_and(|first| is(first, keywords)) && tokens.split_off_first().is_some()
}

pub fn skip(tokens: &mut &[Token], keywords: &str) {
    while eat(tokens, keywords) {}
}

/// Takes a name such as `shop.orders`. What is no name gives a hole.
pub fn eat_name(tokens: &mut &[Token]) -> String {
    let mut name = match tokens.split_off_first() {
        Some(Token::Word(word)) => word.value.to_lowercase(),
        Some(token) if let Some(text) = string(token) => text.to_lowercase(),
        _ => ANY.into(),
    };
    while let [Token::Period, Token::Word(word), rest @ ..] = *tokens {
        name.extend([".", &word.value.to_lowercase()]);
        *tokens = rest;
    }
    name.replace(HOLE, &ANY.to_string())
}

pub fn string(token: &Token) -> Option<&str> {
    match token {
        Token::SingleQuotedString(text) | Token::DoubleQuotedString(text) | Token::EscapedStringLiteral(text) => {
            Some(text)
        }
        Token::DollarQuotedString(text) => Some(&text.value),
        _ => None,
    }
}

/// The tokens outside all brackets, each with its place.
pub fn outermost(tokens: &[Token]) -> impl Iterator<Item = (usize, &Token)> {
    let mut depth = 0usize;
    tokens.iter().enumerate().filter(move |(_, token)| {
        depth += usize::from(**token == Token::LParen);
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(**token == Token::RParen));
        is_outside
    })
}

/// Where the first of these keywords stands outside all brackets.
pub fn find(tokens: &[Token], keywords: &str) -> Option<usize> {
    outermost(tokens).find(|(_, token)| is(token, keywords)).map(|(at, _)| at)
}

/// The items of a list.
pub fn items(tokens: &[Token]) -> Vec<&[Token]> {
    let ends = outermost(tokens).filter(|(_, token)| **token == Token::Comma).map(|(at, _)| at).chain([tokens.len()]);
    ends.scan(0, |start, end| Some(&tokens[std::mem::replace(start, end + 1)..end])).collect()
}
