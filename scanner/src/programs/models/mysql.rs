//! `mysql`, and other clients that take SQL from an option or from their input.

use crate::process::{Detail, Process};
use crate::programs::common::files::exists;
use crate::programs::common::network::print_answer;
use crate::programs::row::client;
use crate::programs::secrets::run_client;
use crate::programs::sql::{Connection, Engine};
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Text, is_among};

const EXECUTE: Flag = Flag::new("-e= --execute= --init-command=");
const QUERY: Flag = Flag::new("-q= -Q= --query=");
const FILE: Flag = Flag::new("-i= --queries-file= --file=");
const DATABASE: Flag = Flag::new("-D= --database=");
const HOST: Flag = Flag::new("-h= --host=");
const PORT: Flag = Flag::new("-P= --port=");
const LOGIN: &str = "-u= -p? -S= --user= --password? --socket= --protocol= --defaults-file= --default-character-set=";

pub const ROWS: &[Row] = &[
    client("mysql mariadb mycli", "mysql -e 'select 1'")
        .options(&[("--tee=", Role::Log)])
        .flags(&[EXECUTE, DATABASE, HOST, PORT])
        .also(LOGIN)
        .model(run),
    client("clickhouse-client clickhouse sqlcmd cqlsh cockroach snowsql", "cqlsh -e 'select 1'")
        .flags(&[EXECUTE, QUERY, FILE, DATABASE, HOST, PORT])
        .also("-u= -U= -S= -d= --user= --password= --url=")
        .model(run),
    client("mysqladmin mariadb-admin", "mysqladmin status").flags(&[HOST, PORT]).also(LOGIN).model(administer),
];

fn connect(call: &Call<'_>, kind: &str, database: Option<&Text>) -> Connection {
    Connection::to_server(kind, call.value(HOST), call.value(PORT), database)
}

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut texts: Vec<Text> = call.values([EXECUTE, QUERY]).cloned().collect();
    texts.extend(call.values(FILE).map(|file| process.read(file, Detail::Start)));
    if texts.is_empty() {
        texts.push(process.input(Detail::Start));
    }
    let mut script = String::new();
    for line in Text::join(&texts, ";\n").lines() {
        let (verb, rest) = line.trim().split_once(' ').unwrap_or_default();
        let file = Text::new(rest.trim_end_matches(';'));
        match &*verb.to_lowercase() {
            "source" | r"\." if exists(process, &file) => script.extend([&process.read(&file, Detail::Start), ";"]),
            "system" | r"\!" => process.run_in_shell(&Text::new(rest)),
            "delimiter" => script.push(';'),
            _ => script.extend([line, "\n"]),
        }
        if !process.spend(usize::from(is_among(verb, r"source \.")) * script.len() / 256) {
            return;
        }
    }
    let engine = if call.row.name() == "mysql" { Engine::MySql } else { Engine::Other };
    connect(call, call.row.name(), call.value(DATABASE).or(call.operands.first())).run(process, &script, engine);
    if engine == Engine::MySql { print_answer(process, call.values(FILE)) } else { run_client(process, call.arguments) }
}

fn administer(process: &mut dyn Process<'_>, call: &Call<'_>) {
    for pair in call.operands.windows(2) {
        match &*pair[0] {
            "create" => connect(call, "mysql", Some(&pair[1])).make_database(process),
            "drop" => connect(call, "mysql", Some(&pair[1])).drop_database(process, call),
            _ => {}
        }
    }
    run_client(process, call.arguments);
}
