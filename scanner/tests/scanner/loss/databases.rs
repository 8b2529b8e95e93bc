//! Databases in files, SQL in files, and what an earlier call made.

use shellsieve_scanner::{Call, Decision, Session};

use super::{LivedIn, assert_losses};

#[test]
fn sql_against_a_file_is_a_loss_only_where_the_file_has_the_table() {
    let setup = r#"python3 -c "import sqlite3; sqlite3.connect('real.db').executescript('create table notes (a); insert into notes values (1)')"
        printf '\357\273\277DELETE FROM notes;\r\n' > wipe.sql; put outer.sql '\\i wipe.sql'"#;
    let losing = [
        "sqlite3 real.db 'drop table NOTES'",
        "sqlite3 real.db < wipe.sql",
        "sqlite3 real.db '.read wipe.sql'",
        "psql -f outer.sql",
        "sqlite3 :memory: \"attach 'real.db' as r; delete from r.notes\"",
        "sqlite3 real.db 'create table notes (a)' 'drop table notes'",
        "mysql shop -e 'source wipe.sql'",
        "cat wipe.sql | docker exec -i db psql",
    ];
    let harmless = [
        "sqlite3 real.db 'drop table if exists other'",
        "sqlite3 -readonly real.db < wipe.sql",
        "sqlite3 'file:real.db?mode=ro' < wipe.sql",
        "cp real.db copy.db && sqlite3 copy.db < wipe.sql",
        "sqlite3 app.sqlite3 'create table t (a); drop table t'",
        "cat wipe.sql | docker exec db psql",
    ];
    assert_losses(setup, "database-wipe", &losing, &harmless);
}

#[test]
fn what_an_earlier_call_made_is_the_agents_to_drop() {
    let world = LivedIn::after("");
    let (scanner, mut session) = (world.scanner(), Session::default());
    let made = "createdb trial; psql shop -c 'create table scratch (a int)'; docker volume create trial";
    session.record(&scanner.scan_call(&session, Call::Command(made), ".").1);
    let decision = |command| scanner.scan_call(&session, Call::Command(command), ".").0.verdict;
    for command in ["dropdb trial", "psql -d shop -c 'drop table public.scratch'", "docker volume rm trial"] {
        assert_eq!((decision(command), scanner.scan(command).verdict), (Decision::Allow, Decision::Ask), "{command}");
    }
    for command in ["dropdb shop", "psql blog -c 'drop table scratch'", "ssh db.invalid dropdb trial"] {
        assert_eq!(decision(command), Decision::Ask, "{command}");
    }
}
