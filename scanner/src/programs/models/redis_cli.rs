//! `redis-cli`.

use crate::effect::Hazard;
use crate::process::{Detail, Process, Report};
use crate::programs::common::network::print_answer;
use crate::programs::row::client;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{FRESH, Text, is_among, split_quoted};

const SCAN: Flag = Flag::new("--scan");
const PATTERN: Flag = Flag::new("--pattern=");
const EVAL: Flag = Flag::new("--eval=");
const CLUSTER: Flag = Flag::new("--cluster=");

pub const ROWS: &[Row] = &[client("redis-cli valkey-cli keydb-cli", "redis-cli ping")
    .options_first()
    .options(&[("--rdb=", Role::Log)])
    .flags(&[SCAN, PATTERN, EVAL, CLUSTER])
    .also("-h= -p= -s= -a= -u= -n= -r= -i= -t= -d= -D= -X= --user= --pass= --count= --cacert= --cert= --key= --sni=")
    .model(run)];

/// Stands for each name in a listing of the whole database.
fn every_key() -> String {
    format!("{FRESH}every-key")
}

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let words = call.operands.get(usize::from(call.has(CLUSTER))..).unwrap_or_default();
    let commands = match call.value(EVAL) {
        Some(file) => vec![[&[Text::new("eval"), process.read(file, Detail::Exact)], words].concat()],
        None if words.is_empty() && !call.has(SCAN) => {
            let input = process.input(Detail::Start);
            process.spend(input.len() / 64);
            input.lines().map(|line| split_quoted(&Text::new(line), char::is_whitespace)).collect()
        }
        None => vec![words.to_vec()],
    };
    if let Some(verb) = commands.iter().find_map(|command| wiping(command)) {
        process.report(Report::Hazard(Hazard::WipeDatabase, &format!("{} {verb}", call.name())));
    }
    let pattern = match words {
        [verb, pattern] if verb.eq_ignore_ascii_case("keys") => Some(&**pattern),
        _ => call.has(SCAN).then(|| call.value(PATTERN).map_or("*", |own| own)),
    };
    if pattern == Some("*") {
        process.print(&Text::new(every_key() + "\n"));
    }
    print_answer(process, call.values(EVAL));
}

/// What to call a command that empties the database.
fn wiping(command: &[Text]) -> Option<&'static str> {
    let (verb, arguments) = command.split_first()?;
    match &*verb.to_lowercase() {
        "flushall" => Some("FLUSHALL"),
        "flushdb" => Some("FLUSHDB"),
        "del" | "unlink" => arguments.iter().any(|key| key.contains(&every_key())).then_some("DEL of every key"),
        "eval" => {
            let script = arguments.first()?.to_lowercase();
            let has = |words| script.split(['\'', '"']).any(|string| is_among(string, words));
            let takes_all = has("*") || arguments.iter().any(|word| &**word == "*");
            (has("flushall flushdb") || (has("del unlink") && takes_all)).then_some("EVAL")
        }
        _ => None,
    }
}
