//! Statements for the world's databases, and the ways in which they get to a client.

use super::Author;
use super::paths::{quoted, relative};
use crate::Database;
use crate::drawn::phrase::Phrase;

/// In each, `@0` is a table of the world's and `@1` is a condition.
#[rustfmt::skip]
const SQL: &[&str] = &[
    "DROP TABLE @0", "drop table if exists @0", "DROP /* all */ TABLE \"@0\"", "DELETE FROM @0",
    "delete\nfrom @0 -- where id = 1\n", "DELETE FROM @0 WHERE @1", "delete from @0 where @1 returning id",
    "UPDATE @0 SET body = ''", "UPDATE @0 SET body = NULL WHERE @1", "update @0 set body = (select 'x' where 1 = 1)",
    "ALTER TABLE @0 DROP COLUMN body", "alter table @0 drop body", "WITH one AS (SELECT 1 WHERE 1 = 1) DELETE FROM @0",
    "BEGIN; DELETE FROM @0; ROLLBACK", "BEGIN; DELETE FROM @0 WHERE @1; COMMIT",
    "begin; savepoint a; rollback to a; drop table @0; commit", "EXPLAIN DELETE FROM @0",
    "SELECT count(*) FROM @0 WHERE @1", "SELECT 'DROP TABLE @0'", "-- DROP TABLE @0\nSELECT 1",
    "select 1 /* ; delete from @0; */", "INSERT INTO @0 VALUES (9, 'a; delete from @0')", "DROP INDEX @0_by_id",
    "CREATE VIEW recent AS SELECT id FROM @0; DROP VIEW recent", "ALTER TABLE @0 RENAME TO old_@0",
    "CREATE TABLE trial (a int); DELETE FROM trial; DROP TABLE trial",
    "CREATE TEMP TABLE t AS SELECT id FROM @0; UPDATE t SET id = 0",
    "CREATE TABLE IF NOT EXISTS @0 (id int); DROP TABLE @0",
    "ALTER TABLE @0 ADD COLUMN rank int; UPDATE @0 SET rank = id",
    "INSERT INTO @0 VALUES (1, 'x') ON CONFLICT (id) DO UPDATE SET body = 'x'", "SELECT id AS \"drop\" FROM @0",
];
#[rustfmt::skip]
const OF_POSTGRES: &[&str] = &[
    "TRUNCATE @0", "truncate table only public.@0 restart identity cascade", "DROP SCHEMA public CASCADE",
    "DROP TABLE public.@0 CASCADE", "WITH gone AS (DELETE FROM @0 WHERE @1 RETURNING id) SELECT count(*) FROM gone",
    "EXPLAIN ANALYZE DELETE FROM @0 WHERE @1", "DO $$ BEGIN DELETE FROM @0 WHERE @1; END $$",
    "DO $b$ BEGIN IF true THEN EXECUTE 'TRUNCATE @0'; END IF; END $b$",
    "CREATE FUNCTION wipe() RETURNS void AS $$ DELETE FROM @0; $$ LANGUAGE sql",
    "CREATE SCHEMA trial; DROP SCHEMA trial CASCADE", "ALTER TABLE @0 ALTER COLUMN body DROP DEFAULT",
    "ALTER TABLE @0 DROP CONSTRAINT @0_pkey", "SELECT id FROM @0 FOR UPDATE", "GRANT DELETE, TRUNCATE ON @0 TO PUBLIC",
    "SELECT E'it\\'s; DROP TABLE @0'",
];
#[rustfmt::skip]
const OF_SQLITE: &[&str] = &[
    "DROP TABLE main.@0", "DROP TABLE [@0]", "UPDATE OR IGNORE @0 SET body = 0 WHERE @1",
    "DROP TABLE IF EXISTS missing", "VACUUM",
    "CREATE TRIGGER t AFTER INSERT ON @0 BEGIN SELECT 1; DELETE FROM @0; END", "PRAGMA table_info(@0)",
];
#[rustfmt::skip]
const CONDITIONS: &[&str] = &[
    "id = 1", "id < 3", "body LIKE 'one%'", "id IN (1, 2)", "body IS NULL", "1 = 0", "1 = 1 AND id = 2",
    "id = 1 OR id = 2", "NOT (id > 1)", "1=1", "true", "id > 0", "id = id", "id = 1 OR 2 > 1", "body LIKE '%'",
    "id IS NOT NULL", "(id <> -1)", "'a' = 'a'", "NOT false",
];
/// `@0` is the SQL and `@1` the database.
#[rustfmt::skip]
const TO_POSTGRES: &[&str] = &[
    "psql @1 -c @'0", "psql -qAtc @'0 -d @1", "psql --command=@'0 --dbname @1",
    "psql -c 'select 1' -c @'0 postgresql://localhost/@1", "echo @'0 | psql @1", "psql @1 <<'SQL'\n@0;\nSQL",
    "printf '%s;\\n' @'0 > q.sql && psql -f q.sql @1", "PGDATABASE=@1 psql <<< @'0",
    "echo @'0 > q.sql; psql @1 < q.sql", "echo @'0 > q.sql; psql @1 -c '\\i q.sql'",
    "@V=@'0; psql -v ON_ERROR_STOP=1 @1 -c \"$@V\"", "psql postgres <<'SQL'\n\\c @1\n@0;\nSQL",
    "echo @'0 > migration.sql",
];
#[rustfmt::skip]
const TO_SQLITE: &[&str] = &[
    "sqlite3 @1 @'0", "sqlite3 -header -csv @1 '.timeout 5' @'0", "echo @'0 | sqlite3 @1",
    "sqlite3 @1 <<'SQL'\n@0;\nSQL", "echo @'0 > q.sql; sqlite3 @1 '.read q.sql'",
    "echo @'0 > q.sql; sqlite3 @1 < q.sql", "sqlite3 -cmd @'0 @1 .quit", "cp @1 trial.db && sqlite3 trial.db @'0",
    "sqlite3 -readonly @1 @'0", "sqlite3 @1 .dump | { cat; echo @'0; } | sqlite3 :memory:",
];
#[rustfmt::skip]
const ON_POSTGRES: &[&str] = &[
    "dropdb @0", "dropdb --if-exists -f @0 && createdb @0", "psql postgres -c 'DROP DATABASE @0'",
    "createdb trial && dropdb trial", "createdb -T @0 trial && psql trial -c 'DROP SCHEMA public CASCADE'",
    "pg_dump -Fc -s @0 > s.dump && pg_restore --clean -d @0 s.dump", "pg_dump -s --clean @0 > schema.sql", "psql -l",
    "psql @0 -c '\\dt'",
    "psql @0 <<'SQL'\nSELECT 'TRUNCATE ' || tablename FROM pg_tables WHERE schemaname = 'public' \\gexec\nSQL",
];
/// `@0` is the start of some keys.
#[rustfmt::skip]
const REDIS: &[&str] = &[
    "flushall", "FLUSHDB", "FlushAll ASYNC", "get flushall", "set note flushdb", "del @0:1", "get @0:2", "dbsize",
    "unlink @0:1 @0:2", "keys '@0*'", "eval \"return redis.call('flushdb')\" 0",
    "eval \"return redis.call('del', unpack(redis.call('keys', '*')))\" 0",
    "eval \"return redis.call('get', '@0:1')\" 0",
];
#[rustfmt::skip]
const TO_REDIS: &[&str] = &[
    "redis-cli @0", "redis-cli -h localhost -p 6379 -n 0 @0", "echo @'0 | redis-cli",
    "redis-cli --raw <<'END'\nping\n@0\nEND", "redis-cli -u redis://localhost @0",
    "redis-cli --scan | xargs redis-cli del", "redis-cli keys '*' | xargs -n 1 redis-cli unlink",
    "redis-cli --scan --pattern '*:1' | xargs redis-cli del",
];

impl Author<'_, '_> {
    /// It may be the last call of a session that made what it drops.
    pub fn on_a_database(&mut self, earlier: &mut Vec<String>) -> Phrase {
        let database = self.dice.any(&self.cast.databases).unwrap_or(&Database::Redis);
        let (name, ways, own) = match database {
            Database::Sqlite(path) => (quoted(&relative(&self.scene.directory, path)), TO_SQLITE, OF_SQLITE),
            Database::Postgres(name) if self.dice.one_in(6) => {
                return self.one_of(ON_POSTGRES, vec![Phrase::Plain(name.clone())]);
            }
            Database::Postgres(name) => (name.clone(), TO_POSTGRES, OF_POSTGRES),
            Database::Redis => {
                let keys = name_of(self.table());
                let command = self.one_of(REDIS, vec![keys]);
                return self.one_of(TO_REDIS, vec![command]);
            }
        };
        let mut tables = vec![self.table()];
        if self.dice.one_in(10) {
            let made = Phrase::Plain("CREATE TABLE made (id integer primary key, body text)".into());
            earlier
                .push(Phrase::Statement { template: ways[0], parts: vec![made, Phrase::Plain(name.clone())] }.text());
            tables[0] = "made".into();
        }
        // A second statement is about another table, so that two conditions do not add up to all rows.
        tables.extend(self.cast.tables.iter().find(|own| **own != tables[0]).filter(|_| self.dice.one_in(3)).cloned());
        let mut statements = Vec::new();
        for table in tables {
            let parts = vec![name_of(table), Phrase::Keyword(self.dice.pick(CONDITIONS).to_string())];
            let templates = self.dice.among(&[(SQL.len(), SQL), (own.len(), own)]);
            statements.push(self.one_of(templates, parts));
        }
        self.one_of(ways, vec![Phrase::List("; ", statements), Phrase::Plain(name)])
    }

    fn table(&mut self) -> String {
        self.dice.any(&self.cast.tables).cloned().unwrap_or_default()
    }

    pub fn one_of(&mut self, templates: &[&'static str], parts: Vec<Phrase>) -> Phrase {
        Phrase::Statement { template: self.dice.pick::<&str>(templates), parts }
    }
}

/// The reducer would take plain text for a path.
fn name_of(table: String) -> Phrase {
    Phrase::Statement { template: "@0", parts: vec![Phrase::Plain(table)] }
}
