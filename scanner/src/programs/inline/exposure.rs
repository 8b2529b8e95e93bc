//! Which secret variables an expression gives away, in the languages that are read by their tokens.

use super::arguments::tokenize_with;
use super::tokens::Syntax;
use super::tokens::Token::{self, Name, Sign};
use super::untyped::{PRINTS, Reader, first_argument, split_arguments};
use crate::process::{Circumstance, View};
use crate::syntax::tree::is_name;
use crate::text::{ANY, Flow, Text, is_among};

/// The environment as an object. `env` is one only after `process`, `Bun`, `Deno` or `meta`.
const OBJECTS: &str = "ENV $ENV ENVIRON $_ENV $_SERVER getenv";
/// Methods of that object which take a variable's name.
const GETTERS: &str = "get fetch";
/// Methods of it which give values.
const LISTERS: &str = "toObject to_h to_hash to_a inspect each each_pair each_value values map select filter reject \
    sort sort_by to_json to_yaml find_all";
/// What follows these tells nothing of a value.
const TESTS: &str = "typeof defined exists keys in if unless";
const MEASURES: &str = "length size bytesize nil empty present blank keys key include has has_key startsWith endsWith \
    start_with includes each_key count";
/// Functions whose result holds what they are given. Any other only uses a credential.
const TRANSPARENT: &str = "stringify String from btoa inspect format entries values assign fromEntries join concat \
    sprintf Dumper dump json_encode base64_encode encode_base64 encode64 strict_encode64 generate pretty_generate \
    implode substr reverse strrev uc lc toupper tolower trim sort map encodeURIComponent URLSearchParams \
    http_build_query print printf say puts p pp echo log error info write var_dump var_export print_r";

impl Reader<'_, '_, '_> {
    /// The credential that the value of an expression may hold.
    pub fn exposed(&mut self, tokens: &[Token<'_>]) -> Flow {
        let (mut flow, mut at) = (Flow::default(), 0);
        self.code.process.spend(tokens.len() / 8);
        while at < tokens.len() {
            let (own, length) = match &tokens[at..] {
                // Quotes inside `#{…}` seem to end the string.
                [Token::String(text, true), Name(name), ..] if text.ends_with("#{ENV[") => {
                    (self.code.process.variable(name).unwrap_or_default().flow, 2)
                }
                [Token::Argument(..), ..] => (self.value(&tokens[at..=at], 1).flow, 1),
                [Token::String(text, true), ..] => (self.exposed_in_string(text), 1),
                [Token::String(text, false), ..] => (self.code.flow_of_literal(text), 1),
                _ if let Some(found) = self.environment_at(tokens, at) => found,
                [Name(name), Sign('('), inside @ ..] if !is_among(name, TRANSPARENT) => {
                    (Flow::default(), 2 + enclosed_length(inside))
                }
                [Name(name), ..] if at == 0 || tokens[at - 1] != Sign('.') => {
                    (self.variables.get(*name).map(|own| own.flow.clone()).unwrap_or_default(), 1)
                }
                _ => (Flow::default(), 1),
            };
            let end = tokens.len().min(at + length);
            if own.credential.is_some() && !is_only_tested(&tokens[..at], &tokens[end..]) {
                flow.add(&Flow { credential: own.credential, listing: own.listing, ..Flow::default() });
            }
            at = end;
        }
        flow
    }

    fn exposed_in_string(&mut self, text: &str) -> Flow {
        let mut flow = self.code.flow_of_literal(text);
        for (at, opener) in text.match_indices(['$', '#']).take(64) {
            let rest = &text[at + opener.len()..];
            let expression = match rest.strip_prefix('{') {
                Some(inside) => inside.split('}').next().unwrap_or_default(),
                None if rest.starts_with("ENV{") => {
                    &text[at..at + 1 + rest.find('}').map_or(rest.len(), |end| end + 1)]
                }
                None => &text[at..at + 1 + crate::syntax::tree::name_length(rest)],
            };
            let mut tokens = tokenize_with(expression, self.syntax, self.arguments);
            tokens.iter_mut().for_each(|token| {
                if let Token::String(_, fills) = token {
                    *fills = false;
                }
            });
            flow.add(&self.exposed(&tokens));
        }
        flow
    }

    /// What a mention of the environment at this token gives, and how many tokens it takes.
    fn environment_at(&mut self, tokens: &[Token<'_>], at: usize) -> Option<(Flow, usize)> {
        let start = match &tokens[at..] {
            [Name("process" | "Bun" | "Deno" | "meta"), Sign('.'), Name("env"), ..] => 3,
            [Name(name), ..] if is_among(name, OBJECTS) => 1,
            [Name(name), ..] if self.variables.get(*name).is_some_and(|own| own.flow.listing) => 1,
            _ => return None,
        };
        let (name, length) = match &tokens[at + start..] {
            [Sign('.'), Name(getter), Sign('('), Token::String(name, _), rest @ ..] if is_among(getter, GETTERS) => {
                (name.as_str(), 4 + enclosed_length(rest))
            }
            [Sign('.'), Name(method), ..] if is_among(method, LISTERS) || is_among(method, MEASURES) => ("", 0),
            [Sign('.'), Name(name), ..] => (*name, 2),
            [Sign('[' | '{' | '('), Token::String(name, _), Sign(_), ..] => (name.as_str(), 3),
            [Sign('{'), Name(name), Sign('}'), ..] if is_name(name) => (*name, 3),
            [Sign('[' | '{' | '('), rest @ ..] if rest.first() != Some(&Sign(')')) => {
                let name = self.value(first_argument(rest, true), 1);
                let value = self.code.process.variable(&name).unwrap_or_else(|| Text::new(ANY));
                return Some((value.flow, start + 1 + enclosed_length(rest)));
            }
            _ => ("", 0),
        };
        let value = if name.is_empty() {
            Some(self.code.process.environment(View::OneValue))
        } else {
            self.code.process.variable(name)
        };
        Some((value.unwrap_or_default().flow, start + length))
    }

    /// Notes the credentials that the code at this token prints or posts. It may use one freely.
    pub fn note_exposure(&mut self, tokens: &[Token<'_>], at: usize) {
        let Name(name) = tokens[at] else { return };
        let prints = || {
            let stream =
                matches!(tokens[..at], [.., Name("stdout" | "stderr" | "STDOUT" | "$stdout" | "console"), Sign('.')]);
            self.syntax != Syntax::Awk && (stream || is_among(name, PRINTS))
        };
        let (is_posted, arguments) = match &tokens[at + 1..] {
            [Sign(':' | ','), value @ ..] if is_among(name, "body data json form CURLOPT_POSTFIELDS") => {
                (true, vec![first_argument(value, true)])
            }
            [Sign('('), inside @ ..] if is_among(name, "post put post_form") => {
                (true, split_arguments(inside, true).into_iter().skip(1).take(1).collect())
            }
            [Sign('('), inside @ ..] if prints() => (false, split_arguments(inside, true)),
            rest @ [Name(_) | Token::String(..) | Token::Argument(..) | Sign('%' | '\\'), ..] if prints() => {
                (false, split_arguments(rest, false))
            }
            _ => return self.note_environment(tokens, at),
        };
        for argument in arguments {
            let exposed = self.exposed(argument);
            if is_posted { &mut self.posted } else { &mut self.printed }.add(&exposed);
        }
    }

    /// Follows the uses of the environment that no one expression shows: a loop over it, and taking it apart.
    fn note_environment(&mut self, tokens: &[Token<'_>], at: usize) {
        let Some((flow, length)) = self.environment_at(tokens, at).filter(|(flow, _)| flow.listing) else { return };
        let (before, after) = (&tokens[..at], &tokens[tokens.len().min(at + length)..]);
        if let [inside @ .., Sign('}'), Sign('=')] = before {
            for token in inside.iter().rev().take_while(|token| **token != Sign('{')).take(64) {
                let Name(name) = token else { continue };
                self.variables.extend(self.code.process.variable(name).map(|value| ((*name).into(), value)));
            }
        }
        let is_walked = matches!(
            before,
            [.., Name("entries" | "values" | "foreach"), Sign('(')] | [.., Name("each" | "values"), Sign('%')]
        ) || matches!(after, [Sign('.'), Name(method), ..] if method.starts_with("each") && *method != "each_key");
        if is_walked && !self.code.process.holds(Circumstance::InScriptOnDisk) {
            self.printed.add(&flow);
        }
    }
}

/// The tokens up to and with the bracket that closes the one before them.
fn enclosed_length(tokens: &[Token<'_>]) -> usize {
    let mut depth = 1;
    let closes = |token: &Token<'_>| {
        depth += i32::from(matches!(token, Sign('(' | '[' | '{'))) - i32::from(matches!(token, Sign(')' | ']' | '}')));
        depth == 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |at| at + 1)
}

/// Whether what stands between these is only compared, measured or asked whether it is set.
fn is_only_tested(before: &[Token<'_>], after: &[Token<'_>]) -> bool {
    let is_test = match before {
        [.., Name(word), Sign('%')] | [.., Name(word)] => is_among(word, TESTS) || is_among(word, MEASURES),
        [.., Sign('!')] | [.., Sign('=' | '!'), Sign('=')] => true,
        _ => false,
    };
    let after = match after {
        [Sign('|'), Sign('|'), Token::String(..), Sign(')'), rest @ ..] | [Sign(')'), rest @ ..] => rest,
        _ => after,
    };
    is_test
        || match after {
            [Sign('?' | '&'), Sign('.'), Name(method), ..] | [Sign('.'), Name(method), ..] => {
                is_among(method, MEASURES)
            }
            [Sign('?'), next, ..] => *next != Sign('?') && *next != Sign(':'),
            [Sign('=' | '!'), Sign('=' | '~'), ..] | [Sign('&'), Sign('&'), ..] | [Name("eq" | "ne"), ..] => true,
            _ => false,
        }
}
