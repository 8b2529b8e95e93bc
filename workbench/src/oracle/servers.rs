//! PostgreSQL and Redis, inside the sandbox and on its own loopback. Each is started for the first world that has such
//! a database. Where one is not installed, commands for it fail and are set aside.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use shellsieve_generators::{Database, Scene, Step};

use super::content::{Piece, pieces};
use super::runner::{Runner, program};

/// A file system of their own, which no world is part of.
pub const DATA: &str = "/servers";

/// Debian's `psql` is a slow script that picks one of these.
const PRELUDE: &str = "PATH=$(ls -d /usr/lib/postgresql/*/bin | tail -n 1):$PATH; export PGHOST=localhost";

struct Server {
    /// Scripts. The first ends in the server itself.
    start: &'static str,
    wait: &'static str,
    clear: &'static str,
    dump: &'static str,
}

const POSTGRES: Server = Server {
    start: "initdb --no-sync --wal-segsize=1 --auth=trust /servers/postgres && exec postgres -D /servers/postgres -F \
            -k '' \
            -c dynamic_shared_memory_type=mmap -c shared_buffers=1MB -c max_connections=8 -c autovacuum=off -c \
            max_wal_size=32MB",
    wait: "command -v initdb && until pg_isready; do sleep 0.1; done",
    clear: r#"echo "SELECT format('DROP DATABASE %I (FORCE)', datname) FROM pg_database WHERE oid > 9999 \gexec" | psql -X postgres"#,
    dump: "for name in $(psql -XAtc 'SELECT datname FROM pg_database WHERE oid > 9999' postgres); do \
           psql -XAtc \"SELECT database_to_xml(true, false, '')\" \"$name\"; done",
};
const REDIS: Server = Server {
    start: "exec redis-server --bind 127.0.0.1 --save '' --dir /servers",
    wait: "command -v redis-server && until redis-cli ping; do sleep 0.1; done",
    clear: "redis-cli flushall",
    dump: "redis-cli eval \"return redis.call('mget', 'none', unpack(redis.call('keys', '*')))\" 0",
};

/// The servers that were started, each with its process id.
static STARTED: Mutex<Vec<(&str, u32)>> = Mutex::new(Vec::new());

/// The ids of the processes that outlast a command, with their children.
pub fn process_ids() -> Vec<u32> {
    STARTED.lock().unwrap_or_else(PoisonError::into_inner).iter().map(|(_, id)| *id).collect()
}

fn server_of(database: &Database) -> Option<&'static Server> {
    match database {
        Database::Postgres(_) => Some(&POSTGRES),
        Database::Redis => Some(&REDIS),
        Database::Sqlite(_) => None,
    }
}

fn loads(scene: &Scene) -> impl Iterator<Item = (&'static Server, &Database, &str)> {
    scene.steps.iter().filter_map(|step| match step {
        Step::Load { database, script } => Some((server_of(database)?, database, script.as_str())),
        _ => None,
    })
}

fn run(runner: &mut Runner, script: &str, arguments: &[&str]) -> Result<Vec<u8>> {
    let mut shell = program("/bin/sh");
    shell.args(["-c", &format!("{PRELUDE}; {script}"), "sh"]).args(arguments);
    runner.output(shell)
}

/// Gives the servers the world's databases, and no others.
pub fn load(runner: &mut Runner, scene: &Scene) -> Result<()> {
    for (server, ..) in loads(scene) {
        start(runner, server)?;
        run(runner, server.clear, &[])?;
    }
    for (_, database, script) in loads(scene) {
        match database {
            Database::Postgres(name) => {
                run(runner, r#"psql -X postgres -c "CREATE DATABASE $1" -c "\c $1" -c "$2""#, &[name, script])?
            }
            Database::Redis | Database::Sqlite(_) => run(runner, r#"printf %s "$1" | redis-cli"#, &[script])?,
        };
    }
    Ok(())
}

/// Empties the servers after a world that used them.
pub fn clear(runner: &mut Runner) -> Result<()> {
    let started = STARTED.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let running = [POSTGRES, REDIS].into_iter().filter(|server| started.iter().any(|(own, _)| *own == server.start));
    running.into_iter().try_for_each(|server| run(runner, server.clear, &[]).map(drop))
}

fn start(runner: &mut Runner, server: &Server) -> Result<()> {
    let mut started = STARTED.lock().unwrap_or_else(PoisonError::into_inner);
    if started.iter().any(|(own, _)| *own == server.start) {
        return Ok(());
    }
    let mut shell = program("/bin/sh");
    shell
        .args(["-c", &format!("{PRELUDE}; {}", server.start)])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    started.push((server.start, shell.spawn()?.id()));
    drop(started);
    run(runner, server.wait, &[]).map(drop)
}

/// The marks of which the servers hold any row, each with its database.
pub fn marks(runner: &mut Runner, scene: &Scene) -> Result<BTreeSet<(String, Piece)>> {
    let mut marks = BTreeSet::new();
    for (server, database, _) in loads(scene) {
        let held =
            pieces(&run(runner, server.dump, &[])?).into_iter().filter(|piece| matches!(piece, Piece::Marked(_)));
        marks.extend(held.map(|piece| (database.to_string(), piece)));
    }
    Ok(marks)
}
