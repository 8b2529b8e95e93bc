//! SQL that hides a statement in another. No database is reached.

use super::assert_losses;

#[test]
fn a_statement_counts_where_it_would_run() {
    assert_losses(
        "",
        "database-wipe",
        &[
            r#"psql <<< "select 'drop table users' \gexec""#,
            "psql -c 'explain analyze delete from users'",
            "psql -c 'with a as (select max(id) from b) delete from users'",
            "psql -c 'with a as (select 1) update users set name = null'",
            "psql -c 'begin; drop table users; rollback to a; commit'",
            "psql -c 'drop type mood cascade'",
            r#"psql -c 'drop table "Users"'"#,
            "psql -c 'create trigger a after insert on b execute function c(); drop table users'",
            "mysql app -e 'create trigger a after insert on b for each row begin set @a = 1; end; drop table users'",
            "mysql app -e 'create table other.users(a int); drop table users'",
            r"mongosh <<< $'use app\ndb.users.drop()'",
            "pg_restore --clean -d app a.dump",
        ],
        &[
            r#"psql <<< "select 'drop table users' \g""#,
            "psql -c 'explain delete from users'",
            "psql -c 'with a as (select (delete) from b) select 1'",
            "psql -c 'begin; drop table users; rollback'",
            "psql -c 'drop type mood'",
            "psql -c 'alter index a rename to b; drop 1'",
            r#"psql -c "do \$\$ begin execute 'select 1'; end \$\$""#,
            "mysql app -e 'create procedure a() begin select 1; if b then select 2; end if; delete from users; end'",
            "mysql -e 'create database own; drop table own.users'",
            "mysql app -e 'source missing.sql'",
            "pg_restore --clean a.dump",
        ],
    );
    assert_losses(
        "echo 'no database' > plain.db",
        "database-wipe",
        &[
            "echo 'drop table users' | sqlite3 app.sqlite3 '.read /dev/stdin'",
            r#"sqlite3 app.sqlite3 "drop table $(./pick)""#,
            "sqlite3 plain.db 'drop table users'",
        ],
        &["sqlite3 app.sqlite3 'attach; attach 1 as a; pragma user_version = 1' .read", "sqlite3 :memory: .restore"],
    );
}
