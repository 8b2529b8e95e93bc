//! awk. It has no file functions: it redirects `print` and `getline` as a shell would.

use super::arguments::tokenize_with;
use super::calls::{Code, Operation, handed_in};
use super::tokens::{Syntax, Token};
use super::untyped::{Reader, first_argument, split_arguments};
use crate::text::{NUMBER, Text};

/// So many calls of a program's own functions are followed. In the others, the parameters stay unknown.
const MOST_CALLS: usize = 16;

/// Whether the program is one rule, whose action is `print length(…)`.
fn prints_only_lengths(tokens: &[Token<'_>]) -> bool {
    use Token::{Name, Sign};
    let (pattern, action) = tokens.split_at(tokens.iter().position(|token| *token == Sign('{')).unwrap_or(0));
    matches!(action, [Sign('{'), Name("print"), Name("length"), Sign('('), Name(_), Sign(')'), Sign('}')])
        && !pattern.iter().any(|token| matches!(token, Sign(';' | '\n')))
}

pub fn read(code: &mut Code<'_, '_>, source: &Text, assignments: &[Text], input: &Text, files: &[Text]) {
    let assigned = assignments
        .iter()
        .filter_map(|word| word.split_once('=').map(|(name, value)| (name.to_owned(), word.with(value))));
    let arguments =
        [&[Text::new("awk"), Text::new("awk")], files].concat().into_iter().map(handed_in).collect::<Vec<_>>();
    let mut reader = Reader {
        code,
        syntax: Syntax::Awk,
        variables: assigned.collect(),
        arguments: &arguments,
        flow: input.flow.clone(),
        printed: Default::default(),
        posted: Default::default(),
        pipes: Default::default(),
    };
    if let Some(line) =
        Some(input.trim_end()).filter(|line| !line.contains('\n') && reader.code.process.spend(line.len() / 8))
    {
        reader.variables.insert("$0".into(), input.with(line));
        reader
            .variables
            .extend(line.split_whitespace().enumerate().map(|(at, field)| (format!("${}", at + 1), input.with(field))));
    }
    reader.variables.extend(files.first().filter(|_| files.len() == 1).map(|file| ("FILENAME".into(), file.clone())));
    let tokens = tokenize_with(source, Syntax::Awk, &arguments);
    reader.statements(&tokens, 0);
    redirect(&mut reader, &tokens);
    // A function's redirects are made again for each call of it, with its parameters.
    for OwnCall { parameters, body, arguments } in calls(&tokens).into_iter().take(MOST_CALLS) {
        let (values, outer): (Vec<Text>, _) =
            (arguments.iter().map(|own| reader.value(own, 0)).collect(), reader.variables.clone());
        reader.variables.extend(parameters.into_iter().map(str::to_owned).zip(values));
        reader.statements(body, 0);
        redirect(&mut reader, body);
        reader.variables = outer;
    }
    if prints_only_lengths(&tokens) {
        return code.process.print(&Text::new(NUMBER));
    }
    let output = Text { span: input.span, ..Text::unknown(reader.flow) };
    if source.contains("/inet") {
        code.perform(Operation::SocketSend, std::slice::from_ref(&output));
    }
    // With no input, only the BEGIN and END blocks run.
    if !input.is_empty() || source.contains("BEGIN") || source.contains("END") {
        code.process.print(&output);
    }
}

/// A call of one of the program's own functions.
struct OwnCall<'t, 's> {
    parameters: Vec<&'s str>,
    body: &'t [Token<'s>],
    arguments: Vec<&'t [Token<'s>]>,
}

fn calls<'t, 's>(tokens: &'t [Token<'s>]) -> Vec<OwnCall<'t, 's>> {
    use Token::{Name, Sign};
    let mut calls = Vec::new();
    let definitions = (0..tokens.len()).filter(|at| matches!(tokens[*at], Name("function" | "func")));
    for start in definitions.take(MOST_CALLS) {
        let [Name(function), Sign('('), rest @ ..] = &tokens[start + 1..] else { continue };
        let (head, rest) = rest.split_at(rest.iter().position(|token| *token == Sign('{')).unwrap_or(0));
        let parameters: Vec<&str> =
            head.iter().filter_map(|token| if let Name(name) = token { Some(*name) } else { None }).collect();
        let body = &rest[..top_level(rest).next().unwrap_or(rest.len())];
        let is_call = |at: &usize| *at != start + 1 && tokens[*at..].starts_with(&[Name(function), Sign('(')]);
        let places = (0..tokens.len()).filter(is_call).take(MOST_CALLS);
        calls.extend(places.map(|at| OwnCall {
            parameters: parameters.clone(),
            body,
            arguments: split_arguments(&tokens[at + 2..], true),
        }));
    }
    calls
}

/// Follows each `getline` and `print` that has a file or a command.
fn redirect(reader: &mut Reader<'_, '_, '_>, tokens: &[Token<'_>]) {
    for statement in tokens.split(|token| matches!(token, Token::Sign(';' | '\n' | '{' | '}'))) {
        if let Some(at) = statement.iter().position(|token| *token == Token::Name("getline")) {
            if let [before @ .., Token::Sign('|')] = &statement[..at] {
                let start = before.iter().rposition(|token| matches!(token, Token::Sign('('))).map_or(0, |at| at + 1);
                reader.call(Operation::Run, &[&before[start..]]);
            }
            if let Some(from) = statement[at..].iter().position(|token| *token == Token::Sign('<')) {
                reader.call(Operation::Read, &[first_argument(&statement[at + from + 1..], true)]);
            }
        }
        let Some(start) = statement.iter().position(|token| matches!(token, Token::Name("print" | "printf"))) else {
            continue;
        };
        let printed = &statement[start + 1..];
        let exposed = reader.exposed(printed);
        reader.flow.add(&exposed);
        let Some(at) = top_level(printed).find(|at| matches!(printed[*at], Token::Sign('>' | '|'))) else { continue };
        let target = &printed[at + 1 + usize::from(matches!(printed.get(at + 1), Some(Token::Sign('>' | '&'))))..];
        let target = reader.value(target, 0);
        if printed[at] == Token::Sign('>') {
            let operation =
                if printed.get(at + 1) == Some(&Token::Sign('>')) { Operation::Amend } else { Operation::Write };
            reader.code.perform(operation, &[target, Text::unknown(reader.flow.clone())]);
        } else {
            let mut text = reader.value(&printed[..at], 0);
            text.flow.add(&reader.flow);
            reader.code.process.set_input(text);
            reader.code.perform(Operation::Run, &[target]);
        }
    }
}

/// The indices of the tokens that are outside all brackets, up to the first unmatched closing one.
pub fn top_level<'t>(tokens: &'t [Token<'_>]) -> impl Iterator<Item = usize> + 't {
    let mut depth = 0i32;
    let depths = tokens.iter().enumerate().map(move |(at, token)| {
        let before = depth;
        depth += i32::from(matches!(token, Token::Sign('(' | '[' | '{')))
            - i32::from(matches!(token, Token::Sign(')' | ']' | '}')));
        (at, before.max(depth), depth)
    });
    depths.take_while(|(_, _, after)| *after >= 0).filter(|(_, inside, _)| *inside == 0).map(|(at, ..)| at)
}
