//! `mongosh`: the calls in its JavaScript that empty a collection.

use crate::effect::Hazard;
use crate::process::{Detail, Process, Report};
use crate::programs::common::files::exists;
use crate::programs::inline::tokens::Token::{Name, Sign};
use crate::programs::inline::tokens::{Syntax, Token, tokenize};
use crate::programs::row::client;
use crate::programs::secrets::run_client;
use crate::programs::sql::{Connection, Object};
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, Text, is_among};

const EVAL: Flag = Flag::new("--eval=");
const FILE: Flag = Flag::new("-f= --file=");
const HOST: Flag = Flag::new("--host=");
const PORT: Flag = Flag::new("--port=");

pub const ROWS: &[Row] = &[client("mongosh mongo", "mongosh --eval 'db.stats()'")
    .flags(&[EVAL, FILE, HOST, PORT])
    .also("-u= -p= --username= --password= --authenticationDatabase= --authenticationMechanism= --apiVersion=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let (files, addresses): (Vec<&Text>, Vec<&Text>) = call.operands.iter().partition(|word| word.ends_with(".js"));
    let mut texts: Vec<Text> = call.values(EVAL).cloned().collect();
    for file in call.values(FILE).chain(files) {
        texts.extend(exists(process, file).then(|| process.read(file, Detail::Start)));
    }
    if texts.is_empty() {
        texts.push(process.input(Detail::Start));
    }
    let script = Text::join(&texts, "\n");
    let mut connection =
        Connection::to_server("mongodb", call.value(HOST), call.value(PORT), addresses.first().copied());
    let mut tokens = if process.spend(script.len() / 64) { tokenize(&script, Syntax::JavaScript) } else { Vec::new() };
    tokens.retain(|token| *token != Sign('\n'));
    for at in 0..tokens.len() {
        let (before, rest) = tokens.split_at(at);
        match rest {
            [Name("createCollection"), Sign('('), Token::String(name, _), ..] => {
                connection.make(process, &Object::Table(name.clone()))
            }
            [Name("use"), Name(name), ..] => connection.database = (*name).into(),
            [Name("use" | "getSiblingDB"), Sign('('), Token::String(name, _), ..] => connection.database = name.clone(),
            [Name(method), arguments @ ..]
                if empties(before, method, arguments) && !connection.is_own(process, &collection(before)) =>
            {
                process.report(Report::Hazard(Hazard::WipeDatabase, &format!("{} {method}", call.name())));
                break;
            }
            _ => {}
        }
    }
    run_client(process, call.arguments);
}

fn empties(before: &[Token<'_>], method: &str, arguments: &[Token<'_>]) -> bool {
    match (before, arguments) {
        ([.., Sign('.')], [Sign('('), Sign(')'), ..] | [Sign('('), Sign('{'), Sign('}'), ..]) => {
            is_among(method, "drop dropDatabase deleteMany remove updateMany")
        }
        ([.., Sign('.')], [Sign('('), ..])
        | ([.., Name("runCommand" | "adminCommand"), Sign('('), Sign('{')], [Sign(':'), ..]) => {
            is_among(method, "drop dropDatabase")
        }
        _ => false,
    }
}

/// The collection whose method is called next.
fn collection(before: &[Token<'_>]) -> Object {
    Object::Table(match before {
        [.., Name("db"), Sign('.'), Name(name), Sign('.')] => (*name).into(),
        [.., Name("getCollection"), Sign('('), Token::String(name, _), Sign(')'), Sign('.')] => name.clone(),
        _ => ANY.into(),
    })
}
