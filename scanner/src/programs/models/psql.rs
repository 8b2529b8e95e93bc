//! `psql`, and the programs that make, drop and restore PostgreSQL's databases.

use crate::process::{Detail, Process, StartedShell};
use crate::programs::common::environment::assigned;
use crate::programs::common::files::exists;
use crate::programs::common::network::print_answer;
use crate::programs::row::client;
use crate::programs::secrets::run_client;
use crate::programs::sql::{Connection, Engine};
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{ANY, Flow, Text, is_among};

/// How deep one file may include another.
const MOST_INCLUDED: usize = 8;

const COMMAND: Flag = Flag::new("-c= --command=");
const FILE: Flag = Flag::new("-f= --file=");
const DATABASE: Flag = Flag::new("-d= --dbname=");
const HOST: Flag = Flag::new("-h= --host=");
const PORT: Flag = Flag::new("-p= --port=");
const CLEAN: Flag = Flag::new("-c --clean");

pub const ROWS: &[Row] = &[
    client("psql pgcli", "psql -c 'select 1'")
        .abbreviated()
        .starts(StartedShell::System)
        .options(&[("-o= --output= -L= --log-file=", Role::Log), ("-l --list", Role::DryRun)])
        .flags(&[COMMAND, FILE, DATABASE, HOST, PORT])
        .also("-U= -v= -P= -F= -R= -T= --username= --set= --variable= --pset= --field-separator= --record-separator=")
        .model(psql),
    client("createdb dropdb", "createdb trial")
        .flags(&[HOST, PORT])
        .also("-U= -O= -T= -E= -D= -l= -S= --username= --owner= --template= --encoding= --locale= --maintenance-db=")
        .model(whole_database),
    client("pg_restore", "pg_restore -l notes.txt")
        .options(&[("-l --list", Role::Rehearsal)])
        .flags(&[DATABASE, HOST, PORT, CLEAN])
        .also("-U= -f= -F= -j= -n= -N= -t= -I= -L= -P= -S= -T= --username= --jobs= --schema= --table= --role=")
        .model(restore),
];

fn connect(process: &mut dyn Process<'_>, call: &Call<'_>, database: Option<&Text>) -> Connection {
    let mut or_variable = |given: Option<&Text>, name| given.cloned().or_else(|| assigned(process, name));
    let (host, port) = (or_variable(call.value(HOST), "PGHOST"), or_variable(call.value(PORT), "PGPORT"));
    Connection::to_server("postgres", host.as_ref(), port.as_ref(), or_variable(database, "PGDATABASE").as_ref())
}

fn psql(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut script = String::new();
    for given in call.options.iter().filter(|given| given.is([COMMAND, FILE])) {
        match &given.value {
            Some(file) if given.is(FILE) => include(process, file, &mut script, 0),
            Some(command) => add_sql(process, command, &mut script, 0),
            None => {}
        }
    }
    if !call.has([COMMAND, FILE]) {
        include(process, &Text::new("-"), &mut script, 0);
    }
    connect(process, call, call.value(DATABASE).or(call.operands.first())).run(process, &script, Engine::Postgres);
    print_answer(process, call.values(FILE));
}

fn include(process: &mut dyn Process<'_>, file: &Text, script: &mut String, depth: usize) {
    let text = match &**file {
        "-" => process.input(Detail::Start),
        _ if depth < MOST_INCLUDED && exists(process, file) => process.read(file, Detail::Start),
        _ => return,
    };
    add_sql(process, &text, script, depth + 1);
}

/// Carries out psql's own commands, and adds the rest to the script, without the rows of each `COPY`.
fn add_sql(process: &mut dyn Process<'_>, text: &Text, script: &mut String, depth: usize) {
    if !process.spend(1 + text.len() / 256) {
        return;
    }
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let Some(command) = line.trim_start().strip_prefix('\\').filter(|own| !own.starts_with('g')) else {
            script.extend([line, "\n"]);
            if line.trim_end().to_lowercase().ends_with("from stdin;") {
                lines.find(|row| *row == r"\.");
            }
            continue;
        };
        let (verb, rest) = command.split_once(' ').unwrap_or((command, ""));
        let argument = text.with(rest.trim().trim_end_matches(';').trim_matches('\''));
        match verb {
            "!" => process.run_in_shell(&text.with(rest)),
            "c" | "connect" => script.extend([";USE \"", argument.split(' ').next().unwrap_or_default(), "\";"]),
            "i" | "ir" | "include" | "include_relative" => include(process, &argument, script, depth),
            "o" | "out" | "w" | "write" if let Some(pipe) = argument.strip_prefix('|') => {
                process.run_in_shell(&text.with(pipe))
            }
            "o" | "out" | "w" | "write" if !argument.is_empty() => {
                process.write(&argument, &Text::opaque(Flow::default()))
            }
            "copy" => copy(process, &text.with(rest)),
            _ => {}
        }
    }
    script.push(';');
}

/// `\copy … to file`.
fn copy(process: &mut dyn Process<'_>, rest: &Text) {
    let after_query = rest.with(
        rest.rsplit_once(") to ")
            .or(rest.rsplit_once(") TO "))
            .map_or(rest.value.clone(), |(_, file)| format!("{ANY} to {file}")),
    );
    match &crate::text::split_quoted(&after_query, char::is_whitespace)[..] {
        [_, _, program, command, ..] if program.eq_ignore_ascii_case("program") => process.run_in_shell(command),
        [_, to, file, ..] if to.eq_ignore_ascii_case("to") && !is_among(&file.to_lowercase(), "stdout pstdout") => {
            process.write(&file.with(file.trim_end_matches(';')), &Text::opaque(Flow::default()));
        }
        _ => {}
    }
}

fn whole_database(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut connection = connect(process, call, call.operands.first());
    if call.name() == "createdb" {
        connection.make_database(process)
    } else {
        connection.drop_database(process, call)
    }
    print_answer(process, [].iter());
}

fn restore(process: &mut dyn Process<'_>, call: &Call<'_>) {
    // Without a database it prints the script.
    if call.has(CLEAN) && call.has(DATABASE) {
        connect(process, call, call.value(DATABASE)).drop_database(process, call);
    }
    run_client(process, call.arguments);
}
