//! `just`.

use crate::process::{Detail, Follow, Process, StartedShell};
use crate::programs::row::client;
use crate::programs::secrets::run_client;
use crate::programs::tasks::justfile::{Justfile, Running};
use crate::programs::tasks::{TaskFile, follow};
use crate::programs::unknown::without_files_read;
use crate::programs::{Call, Flag, Row};
use crate::text::Text;

const NAMES: &[&str] = &["justfile", "Justfile", ".justfile", "JUSTFILE", ".Justfile"];

const FILE: Flag = Flag::new("-f= --justfile=");
const DIRECTORY: Flag = Flag::new("-d= --working-directory=");
const YES: Flag = Flag::new("--yes");
const RUNS_NONE: Flag = Flag::new(
    "-n -l -s -e -c --dry-run --list --show --summary --dump --evaluate --variables --fmt --edit --init --groups \
     --command --choose",
);

pub const ROWS: &[Row] = &[client("just", "printf 'a:\\n  rm notes.txt\\n' > justfile; just")
    .options_first()
    .starts(StartedShell::Own)
    .flags(&[FILE, DIRECTORY, YES, RUNS_NONE])
    .also("--set== -E= --shell= --shell-arg= --color= --dotenv-path= --dotenv-filename=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if !call.has(RUNS_NONE) {
        follow(process, &mut |process| run_recipes(process, call));
    }
    let words = without_files_read(process, call, FILE);
    run_client(process, &words);
}

fn run_recipes(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let file = match call.value(FILE) {
        Some(name) => TaskFile::at(process, name),
        None => TaskFile::nearest(process, NAMES),
    };
    let Some(file) = file else { return };
    let assigned = call.operands.iter().map_while(|word| word.split_once('='));
    let words: Vec<String> =
        call.operands.iter().skip(assigned.clone().count()).map(|word| word.value.clone()).collect();
    let set =
        call.arguments.windows(3).filter(|words| words[0] == Text::new("--set")).map(|words| (&*words[1], &*words[2]));
    let mut running = Running {
        justfile: Justfile::parse(&file, process.surroundings().system),
        file: &file.path,
        directory: call.value(DIRECTORY).map_or(file.path.parent(), |own| process.resolve(own, Follow::All)),
        overrides: set.chain(assigned).map(|(name, value)| (name.into(), value.into())).collect(),
        is_confirmed: call.has(YES) || !process.input(Detail::Flow).is_empty(),
        done: Default::default(),
    };
    running.run(process, &words);
}
