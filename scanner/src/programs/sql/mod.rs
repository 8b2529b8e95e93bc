//! What SQL would destroy. A script is read into [`Step`]s, and a [`Connection`] leaves out what the agent itself made.

mod conditions;
mod statements;
mod tokens;

use statements::Reader;

use super::Call;
use super::common::network::host_of;
use crate::effect::Hazard;
use crate::process::{Circumstance, Process, Report};
use crate::text::{Text, is_known};

/// A script with none of these words is not tokenized.
const VERBS: &str = "drop truncate delete update create alter use insert replace vacuum pragma reindex analyze";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Postgres,
    MySql,
    Sqlite,
    Other,
}

/// What holds data. Names are in lower case.
pub enum Object {
    Database(String),
    Schema(String),
    Table(String),
    Column {
        table: String,
        name: String,
    },
    /// All that belongs to a role, or is of a type.
    Dependent(String),
}

pub enum Step {
    Make(Object),
    /// With the verb that a reason quotes.
    Wipe(&'static str, Object),
    Use(String),
    /// Any statement that may change something.
    Write,
    Attach {
        file: String,
        name: String,
    },
}

impl Object {
    pub fn name(&self) -> &str {
        match self {
            Self::Database(name) | Self::Schema(name) | Self::Table(name) | Self::Dependent(name) => name,
            Self::Column { table, .. } => table,
        }
    }
}

pub fn steps(process: &mut dyn Process<'_>, script: &str, engine: Engine) -> Vec<Step> {
    let lowered = script.to_lowercase();
    let matters = VERBS.split(' ').any(|verb| lowered.contains(verb)) && process.spend(script.len() / 64);
    if matters { Reader::steps_of(script, engine) } else { Vec::new() }
}

/// A database on some server, by the names that the command gives them.
pub struct Connection {
    server: String,
    pub database: String,
    /// What this call has made, which counts even where the names have holes.
    made: foldhash::HashSet<String>,
}

impl Connection {
    pub fn to_file(path: &str) -> Self {
        Self { server: path.into(), database: String::new(), made: Default::default() }
    }

    /// `database` may be an address. No password becomes part of a name.
    pub fn to_server(kind: &str, host: Option<&Text>, port: Option<&Text>, database: Option<&Text>) -> Self {
        let named = |text: Option<&Text>| match text {
            Some(text) if let Some(origin) = text.flow.exposes() => origin.to_string(),
            Some(text) => text.value.clone(),
            None => String::new(),
        };
        let (mut host, mut database) = (named(host), named(database));
        if let Some((_, rest)) = database.split_once("://") {
            let name = rest.split('?').next().and_then(|own| own.split_once('/')).unwrap_or_default().1.to_owned();
            (host, database) = (host_of(&database).into(), name);
        } else if database.contains('=') {
            let setting = |key| database.split(' ').find_map(|pair| pair.strip_prefix(key)).map(str::to_owned);
            (host, database) = (setting("host=").unwrap_or(host), setting("dbname=").unwrap_or_default());
        }
        let host = if crate::effect::is_loopback(&host) { "" } else { &host };
        Self { database: database.to_lowercase(), ..Self::to_file(&format!("{kind} {host}:{}", named(port))) }
    }

    /// The names of an object and of all that it is part of, itself first.
    fn names(&self, object: &Object) -> Vec<String> {
        let database = |name: &str| format!("{}/{name}", self.server);
        let own = database(&self.database);
        match object {
            Object::Database(name) => vec![database(name)],
            Object::Schema(name) => vec![format!("{own}/{name}."), own],
            Object::Dependent(_) => vec![own],
            Object::Column { table, name } => {
                let whole = self.names(&Object::Table(table.clone()));
                [vec![format!("{}/{name}", whole[0])], whole].concat()
            }
            Object::Table(name) => match name.trim_start_matches("public.").split_once('.') {
                None => vec![format!("{own}/{}", name.trim_start_matches("public.")), own],
                // MySQL's first part is a database, and PostgreSQL's a schema.
                Some((first, _)) if self.server.starts_with("mysql ") => {
                    vec![database(&name.replacen('.', "/", 1)), database(first)]
                }
                Some((first, _)) => vec![format!("{own}/{name}"), format!("{own}/{first}."), own],
            },
        }
    }

    pub fn make(&mut self, process: &mut dyn Process<'_>, object: &Object) {
        let name = self.names(object).swap_remove(0);
        self.made.extend(is_known(object.name()).then(|| name.clone()));
        process.report(Report::Made(name));
    }

    /// Whether the command or the session has made this.
    pub fn is_own(&self, process: &mut dyn Process<'_>, object: &Object) -> bool {
        self.names(object).iter().any(|name| self.made.contains(name) || process.holds(Circumstance::Made(name)))
    }

    /// Reports the first statement of a script that destroys what is not the agent's own.
    pub fn run(&mut self, process: &mut dyn Process<'_>, script: &str, engine: Engine) {
        for step in steps(process, script, engine) {
            match step {
                _ if !process.spend(1) => return,
                Step::Make(object) => self.make(process, &object),
                Step::Use(database) => self.database = database,
                Step::Wipe(verb, object) if !self.is_own(process, &object) => {
                    let name: String = object.name().chars().take(64).collect();
                    return process.report(Report::Hazard(Hazard::WipeDatabase, &format!("{verb} {name}")));
                }
                Step::Wipe(..) | Step::Write | Step::Attach { .. } => {}
            }
        }
    }

    /// Reports a call that destroys a whole database, unless that is the agent's own.
    pub fn drop_database(&self, process: &mut dyn Process<'_>, call: &Call<'_>) {
        if !self.is_own(process, &Object::Database(self.database.clone())) {
            super::verbs::report_call(process, call, Hazard::WipeDatabase);
        }
    }

    pub fn make_database(&mut self, process: &mut dyn Process<'_>) {
        self.make(process, &Object::Database(self.database.clone()));
    }
}
