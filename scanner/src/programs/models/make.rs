//! `make`.

use crate::process::{Process, StartedShell};
use crate::programs::common::environment::print_environment;
use crate::programs::common::files::exists;
use crate::programs::row::row;
use crate::programs::tasks::makefile::{Makefile, Mode, split_assignment};
use crate::programs::tasks::{TaskFile, follow};
use crate::programs::unknown::{Commands, run_unread, without_files_read};
use crate::programs::{Call, Flag, Row};
use crate::text::Text;

const NAMES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];

const PRINT_DATA_BASE: Flag = Flag::new("-p --print-data-base");
const DIRECTORY: Flag = Flag::new("-C= --directory=");
const FILE: Flag = Flag::new("-f= --file= --makefile=");
const DRY_RUN: Flag = Flag::new("-n -q -t --just-print --dry-run --recon --question --touch");
const ALWAYS: Flag = Flag::new("-B --always-make");

pub const ROWS: &[Row] = &[row("make gmake", "printf 'a:\\n\\trm notes.txt\\n' > build/out; make -f build/out")
    .takes_secrets()
    .starts(StartedShell::Own)
    .flags(&[PRINT_DATA_BASE, DIRECTORY, FILE, DRY_RUN, ALWAYS])
    .also("-I= -o= -W= -E= -j? -l? -O?")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    follow(process, &mut |process| make(process, call));
    let words = without_files_read(process, call, FILE);
    run_unread(process, &words, Commands::AfterSeparator);
    // Its database holds the whole environment.
    if call.has(PRINT_DATA_BASE) {
        print_environment(process);
    }
}

fn make(process: &mut dyn Process<'_>, call: &Call<'_>) {
    call.values(DIRECTORY).for_each(|directory| process.enter(directory));
    let mut names: Vec<&str> = call.values(FILE).map(|name| &**name).collect();
    names.extend(names.is_empty().then(|| NAMES.into_iter().find(|name| exists(process, name))).flatten());
    let overrides = call.operands.iter().filter_map(|word| split_assignment(word));
    let mut makefile =
        Makefile::with_overrides(overrides.map(|(name, _, value)| (name.into(), value.into())).collect());
    for name in names {
        let Some(file) = TaskFile::at(process, if name == "-" { "/dev/stdin" } else { name }) else { return };
        makefile.read(process, &file, 0);
    }
    // A number is the value of `-j`.
    let is_goal = |word: &&Text| !word.contains('=') && word.parse::<u32>().is_err();
    let goals: Vec<&str> = call.operands.iter().filter(is_goal).map(|word| &**word).collect();
    let mode = match (call.has(DRY_RUN), call.has(ALWAYS)) {
        (true, _) => Mode::DryRun,
        (false, true) => Mode::Always,
        (false, false) => Mode::Make,
    };
    makefile.make(process, &goals, mode);
}
