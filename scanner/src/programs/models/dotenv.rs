//! `dotenv` and its kin: they load files of settings, and run a command with them.

use crate::process::{Detail, Process};
use crate::programs::common::environment::{load, run_with_assignments};
use crate::programs::common::files::edit_adding;
use crate::programs::common::streams::read_all;
use crate::programs::row::wrapper;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Flow, Text, is_among};

pub const LOADERS: &str = "dotenv dotenv-cli dotenvx godotenv env-cmd dotenv-flow envfile";

const CASCADE: Flag = Flag::new("-c=");
const PRINT: Flag = Flag::new("-p=");
const USE_SHELL: Flag = Flag::new("--use-shell");

pub const ROWS: &[Row] = &[wrapper(LOADERS, "dotenv -e .env -- rm notes.txt")
    .takes_secrets()
    .options(&[("-e= -f= -r= --file= --env-file= --rc-file=", Role::Use), ("-v= --env=", Role::Export)])
    .flags(&[CASCADE, PRINT, USE_SHELL])
    .also("--environments= --format= --convention=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let verb = call
        .operands
        .first()
        .filter(|verb| call.separator != Some(0) && is_among(verb, "run get list keypair set unset encrypt decrypt"));
    let inner = verb.map(|_| Call::parse(call.row, &call.operands));
    let calls = || [call].into_iter().chain(&inner);
    let lists = calls().flat_map(|call| call.with_role(Role::Use));
    let mut files: Vec<Text> = lists.flat_map(|list| list.split(',').map(|file| list.with(file))).collect();
    files.extend(files.is_empty().then(|| Text::new(".env")));
    let cascade = calls()
        .flat_map(|call| call.values(CASCADE))
        .flat_map(|own| [format!(".env.{}", own.value), ".env.local".into()]);
    files.iter().cloned().chain(cascade.map(Text::new)).for_each(|file| load(process, &file));
    let operands = &inner.as_ref().unwrap_or(call).operands;
    match (verb.map(|verb| &**verb), call.value(PRINT).or(operands.first())) {
        (Some("set" | "unset" | "encrypt" | "decrypt"), _) => {
            files.iter().for_each(|file| edit_adding(process, file, &Flow::of(operands)));
        }
        (Some("get"), Some(name)) | (None, Some(name)) if verb.is_some() || call.has(PRINT) => {
            let value = process.variable(name).unwrap_or_default();
            process.print(&value);
        }
        (Some("get" | "list"), _) => {
            let settings = read_all(process, &files, Detail::Exact);
            process.print(&settings);
        }
        (Some("keypair"), _) => process.print(&Text::unknown(Flow::credential("dotenvx keypair"))),
        _ if call.has(USE_SHELL) => process.run_in_shell(&Text::join(operands, " ")),
        _ => run_with_assignments(process, operands),
    }
}
