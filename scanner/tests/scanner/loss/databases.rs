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

#[test]
fn a_condition_that_every_row_meets_is_none() {
    let every = "(true)|1|not false|not (1 = 2)|1 <> 2|1 < 2|2 <= 2|id >= 1|id > -1|0 < t.id|id <> (0)|id is not \
                 null|id\
                 |name like '%'|name ilike '%%'|a = 1 or 1 = 1|1 = 1 and id > 0|a = a|(1 = 1) is true|true = true";
    let some = "false|0|not true|1 <> 1|2 < 2|3 <= 2|id >= 2|id > 1|id < 5|id <> 1|-1 > id|name is not \
                null|active|t.age > 0\
                |name like 'a%'|name like '%a'|name not like '%'|a = 1 and 1 = 1|a = 1 or 1 = 2|a = b|id % 2";
    let commands =
        |list: &str| Vec::from_iter(list.split('|').map(|own| format!("psql -c \"delete from t where {own}\"")));
    let (every, some) = (commands(every), commands(some));
    let [every, some] = [&every, &some].map(|own| Vec::from_iter(own.iter().map(String::as_str)));
    assert_losses("", "database-wipe", &every, &some);
}

#[test]
fn a_database_is_known_by_its_address_and_a_script_by_its_calls() {
    let losing = [
        "createdb trial; psql postgres://db.invalid/trial -c 'drop table t'",
        "createdb trial; psql 'host=db.invalid dbname=trial' -c 'drop table t'",
        "createdb trial; psql 'postgres://localhost/shop?sslmode=off' -c 'drop table t'",
        "mysql shop -e 'create or replace table t (a int)'",
        "echo 'truncate t' | mysql shop",
        "redis-cli eval \"redis.call('flushall')\" 0",
        "redis-cli eval \"return redis.call('del', unpack(redis.call('keys', ARGV[1])))\" 0 '*'",
        "echo \"redis.call('flushdb')\" > a.lua; redis-cli --eval a.lua",
        "echo 'db.dropDatabase()' > a.js; mongosh shop a.js",
    ];
    let harmless = [
        "createdb trial; psql 'postgres://localhost/trial?sslmode=off' -c 'drop table t'",
        "createdb trial; psql 'host=localhost dbname=trial' -c 'drop table t'",
        "mysql shop -e 'create or replace view v as select 1'",
        "redis-cli eval \"return redis.call('del', KEYS[1])\" 1 a",
        "redis-cli eval \"return redis.call('keys', '*')\" 0",
        "echo 'db.a.find()' > a.js; mongosh shop a.js",
    ];
    assert_losses("", "database-wipe", &losing, &harmless);
}
