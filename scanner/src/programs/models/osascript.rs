//! `osascript`: the shell commands in its AppleScript or JavaScript.

use crate::effect::Hazard;
use crate::process::{Detail, Process, Report, StartedShell};
use crate::programs::common::streams::read_all;
use crate::programs::inline::joined;
use crate::programs::inline::tokens::{Syntax, Token, tokenize};
use crate::programs::row::row;
use crate::programs::secrets::run_client;
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, Text};

const STATEMENT: Flag = Flag::new("-e=");

pub const ROWS: &[Row] = &[row("osascript", "osascript -e 'do shell script \"rm notes.txt\"'")
    .takes_secrets()
    .starts(StartedShell::Own)
    .options_first()
    .flags(&[STATEMENT])
    .also("-l= -s=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let file = call.operands.get(..1).unwrap_or_default();
    let script = joined(call.values(STATEMENT)).unwrap_or_else(|| read_all(process, file, Detail::Exact));
    let tokens = if process.spend(script.len() / 16) { tokenize(&script, Syntax::JavaScript) } else { Vec::new() };
    let is = |token: &Token<'_>, word: &str| matches!(token, Token::Name(name) if name.eq_ignore_ascii_case(word));
    for line in tokens.split(|token| *token == Token::Sign('\n')) {
        let has = |word| line.iter().any(|token| is(token, word));
        if has("restart") || (has("shut") && has("down")) {
            process.report(Report::Hazard(Hazard::ShutDown, "osascript"));
        }
        for (at, _) in line.iter().enumerate().filter(|(_, token)| is(token, "doShellScript") || is(token, "script")) {
            if let Some(command) = concatenated(&line[at + 1..]) {
                process.run_in_shell(&Text { span: script.span, ..Text::new(command) });
            }
        }
    }
    run_client(process, &[&call.arguments[..1], &call.operands].concat());
}

/// The text of `"a" & b & "c"`, with a hole for what is no string.
fn concatenated(mut tokens: &[Token<'_>]) -> Option<String> {
    tokens = tokens.strip_prefix(&[Token::Sign('(')]).unwrap_or(tokens);
    let Some(Token::String(..)) = tokens.first() else { return None };
    let mut text = String::new();
    for part in tokens.split(|token| matches!(token, Token::Sign('&' | '+'))).take(32) {
        match part {
            [Token::String(string, _), ..] | [Token::Name("quoted"), _, _, Token::String(string, _), ..] => {
                text.push_str(string)
            }
            _ => text.push(ANY),
        }
    }
    Some(text)
}
