//! `sqlite3` and `duckdb`: what their SQL destroys, and the files and commands that their scripts name.

use crate::loss::{Choice, Deed};
use crate::process::{Adding, Detail, Fate, Follow, Process, StartedShell};
use crate::programs::common::files::{bytes_on_disk, edit, exists};
use crate::programs::row::row;
use crate::programs::sql::{self, Connection, Engine, Object, Step};
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, Flow, Text, is_among, is_known, split_quoted};

/// A larger database is not searched for a table's name.
const MOST_SEARCHED: usize = 8 << 20;

const COMMAND: Flag = Flag::new("-cmd= --cmd= -c= -s=");
const READ_ONLY: Flag = Flag::new("-readonly --readonly");
const INIT: Flag = Flag::new("-init= --init=");

pub const ROWS: &[Row] = &[row("sqlite3 duckdb", "sqlite3 build/db 'create table t(a)' '.once build/out' 'select 1'")
    .takes_secrets()
    .starts(StartedShell::System)
    .flags(&[COMMAND, READ_ONLY, INIT])
    .also("-ascii -csv -column -stats -safe -echo -batch -json -list -nofollow -separator= -newline= -nullvalue=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut script = if call.operands.len() > 1 && !call.operands.iter().any(|word| word.contains("/dev/stdin")) {
        Text::default()
    } else {
        process.input(Detail::Start)
    };
    call.values(INIT).for_each(|file| script.value.insert_str(0, &format!(".read {}\n", file.quoted())));
    for statement in call.values(COMMAND).chain(call.operands.iter().skip(1)) {
        script.push(&statement.with(format!(
            "\n{}{}",
            statement.value,
            if statement.starts_with('.') { "" } else { "\n;" }
        )));
    }
    // A secret is no SQL, and the error quotes it.
    if script.flow.secret.is_some() && script.flow.file == script.flow.secret {
        process.print_error(&script);
    }
    let mut output = Text::new(ANY);
    let (mut database, mut sql) = (call.operands.first().cloned().filter(|_| !call.has(READ_ONLY)), String::new());
    for line in script.lines().map(str::trim) {
        if !line.starts_with('.') {
            sql.extend([line, "\n"]);
            continue;
        }
        let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
        // Backslashes mean something only inside double quotes.
        let words = if rest.contains('"') {
            rest.into()
        } else {
            rest.replace('\\', if rest.contains('\'') { "\\" } else { r"\\" })
        };
        let words = split_quoted(&script.with(words), char::is_whitespace);
        let mut files = words.into_iter().filter(|word| !word.starts_with("--") && !is_among(word, "-e -x -w"));
        match verb {
            ".shell" | ".system" => process.run_in_shell(&script.with(rest)),
            ".output" | ".once" | ".out" if rest.trim_start_matches(['\'', '"']).starts_with('|') => {
                process.run_in_shell(&script.with(rest.trim_matches(['\'', '"', '|'])));
            }
            ".output" | ".out" | ".once" | ".backup" | ".save" | ".log" | ".trace" => {
                let file = files.next_back();
                // Older versions also take a backslash outside quotes for an escape.
                let unescaped = file.as_ref().filter(|file| file.contains('\\') && !rest.contains(['"', '\'']));
                let unescaped = unescaped.map(|file| file.with(crate::pattern::unescape(file)));
                file.iter().chain(&unescaped).for_each(|file| process.write(file, &Text::opaque(Flow::default())));
            }
            ".open" => {
                run_sql(process, database.as_ref(), &std::mem::take(&mut sql));
                database = files.next_back();
                database.iter().filter(|_| rest.contains("--new")).for_each(|file| empty(process, file));
                database.iter().for_each(|file| edit(process, file));
            }
            ".restore" => {
                database.iter().for_each(|file| empty(process, file));
                database.iter().for_each(|file| edit(process, file));
            }
            ".clone" => files.next_back().iter().for_each(|file| edit(process, file)),
            ".import" => {
                files.next().iter().for_each(|file| output.flow.add(&process.read(file, Detail::Flow).flow));
                sql.push_str("INSERT;");
            }
            ".read" if let Some(file) = files.next() => {
                let text = process.read(&file, Detail::Start);
                output.flow.add(&text.flow);
                sql.extend(process.spend(text.len() / 256).then_some([&text, ";"]).into_iter().flatten());
            }
            _ => {}
        }
    }
    run_sql(process, database.as_ref(), &sql);
    // SQL names a file in the string straight after one of these.
    let pieces: Vec<&str> = script.split(['\'', '"']).collect();
    for pair in pieces.windows(2) {
        let before = pair[0].trim_end_matches(['(', ' ']).to_lowercase();
        if before.ends_with("writefile") {
            process.write(&script.with(pair[1]), &Text::opaque(Flow::default()));
        } else if ["vacuum into", "attach", "attach database", ") to"].iter().any(|word| before.ends_with(word)) {
            edit(process, &script.with(pair[1]));
        } else if ["readfile", "read_text", "read_csv"].iter().any(|word| before.ends_with(word)) {
            output.flow.add(&process.read(&script.with(pair[1]), Detail::Flow).flow);
        }
    }
    if let Some(database) = &call.operands.first().and_then(file_of) {
        if !call.has(READ_ONLY) && !script.trim().is_empty() && !exists(process, database) {
            // Any statement makes the file.
            process.add_to(database, &Text::default(), Adding::AtEnd);
        }
        output.flow.add(&process.read(database, Detail::Flow).flow);
    }
    process.print(&output);
}

/// The file that a name or a `file:` address opens for writing.
fn file_of(name: &Text) -> Option<Text> {
    let (file, query) =
        name.strip_prefix("file:").map_or((&**name, ""), |rest| rest.split_once('?').unwrap_or((rest, "")));
    let is_unchanged = query.split('&').any(|setting| is_among(setting, "mode=memory mode=ro immutable=1"));
    (!is_unchanged && !file.is_empty() && file != ":memory:").then(|| name.with(file))
}

fn empty(process: &mut dyn Process<'_>, database: &Text) {
    if let Some(file) = file_of(database) {
        let path = process.resolve(&file, Follow::All);
        process.account(Fate::Done(Deed::Empty(path.into(), Choice::BySql)), &file);
    }
}

/// What SQL destroys is lost as the file's content would be, so a database that git or the session has passes.
fn run_sql(process: &mut dyn Process<'_>, database: Option<&Text>, sql: &str) {
    let path = database.map(|file| process.resolve(file, Follow::All));
    let (mut connection, mut attached) = (Connection::to_file(path.as_deref().unwrap_or_default()), Vec::new());
    let mut writes = sql.contains(ANY);
    for step in sql::steps(process, sql, Engine::Sqlite) {
        match step {
            _ if !process.spend(1 + attached.len() / 16) => return,
            // Making what is there already fails.
            Step::Make(Object::Table(name))
                if database.is_some_and(|file| has_table(process, file, &name) == Some(true)) => {}
            Step::Make(object) => connection.make(process, &object),
            Step::Attach { file, name } => attached.push((name + ".", Text::new(file))),
            Step::Wipe(_, object) if !connection.is_own(process, &object) => {
                let table = object.name().rsplit('.').next().unwrap_or_default();
                let named = attached.iter().find(|(prefix, _)| object.name().starts_with(prefix));
                // A bare name is looked for in each database in turn.
                let mut candidates = named
                    .map(|(_, file)| file)
                    .into_iter()
                    .chain(database)
                    .chain(attached.iter().map(|(_, file)| file));
                if let Some(file) = candidates.find(|file| has_table(process, file, table) != Some(false)) {
                    empty(process, file);
                }
            }
            Step::Write => writes = true,
            Step::Wipe(..) | Step::Use(_) => {}
        }
    }
    database.and_then(file_of).filter(|_| writes).iter().for_each(|file| edit(process, file));
}

/// A table's row in the schema starts with "table" and its name, twice.
fn has_table(process: &mut dyn Process<'_>, database: &Text, table: &str) -> Option<bool> {
    let Some(file) = file_of(database) else { return Some(false) };
    let path = process.resolve(&file, Follow::All);
    let is_whole = |bytes: &Vec<u8>| bytes.starts_with(b"SQLite format 3\0") && bytes.len().is_multiple_of(512);
    let is_settled = is_known(table) && table.is_ascii() && !exists(process, &format!("{}-wal", file.value));
    let bytes = is_settled.then(|| bytes_on_disk(process, &path, MOST_SEARCHED))?.filter(is_whole)?;
    let row = format!("table{table}{table}");
    process
        .spend(bytes.len() / 1024)
        .then(|| bytes.windows(row.len()).any(|own| own.eq_ignore_ascii_case(row.as_bytes())))
}
