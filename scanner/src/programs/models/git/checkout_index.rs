//! `git checkout-index`.

use super::pathspecs::pathspecs;
use super::place::{self, perform};
use super::restoring::restoring;
use crate::effect::{Change, Reach};
use crate::loss::{Operation, Restoring};
use crate::path;
use crate::process::{Follow, Process};
use crate::programs::common::files::edit;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Flow, Text};

const PREFIX: Flag = Flag::new("--prefix=");
const ALL: Flag = Flag::new("-a --all");
const FORCE: Flag = Flag::new("-f --force").role(Role::Negatable);
const STDIN: Flag = Flag::new("--stdin");

pub const ROWS: &[Row] = &[row("checkout-index", "").flags(&[PREFIX, ALL, FORCE, STDIN]).also("--stage=").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if let Some(prefix) = call.value(PREFIX) {
        process.change(Change::Write, prefix, Follow::All, Reach::Inside);
        let mut files = call.operands.clone();
        if call.has(ALL) {
            let listed =
                process.capture(&mut |process| process.run(&["git", "ls-files", "-z", "--full-name"].map(Text::new)));
            files.extend(listed.split_terminator('\0').map(|file| listed.with(file)));
        }
        let top = place::top_level(process);
        for file in files {
            // The prefix goes before the name from the top of the worktree, which a listing has already.
            let resolved = process.resolve(&file, Follow::Parents);
            let name = path::within(&resolved, &top).filter(|_| call.operands.contains(&file)).unwrap_or(&file);
            let copy = Text { flow: file.flow.clone(), ..prefix.with(path::from(&top, &[&**prefix, name].concat())) };
            match call.has(FORCE) {
                true => process.write(&copy, &Text::opaque(Flow::default())),
                false => edit(process, &copy),
            }
        }
        return;
    }
    if let Some(mut chosen) = pathspecs(process, call, &call.operands).filter(|_| call.has(FORCE)) {
        chosen.extend((chosen.is_empty() && call.has([ALL, STDIN])).then(|| ".".into()));
        if !chosen.is_empty() {
            perform(process, Operation::Restore(Restoring { is_strict: false, ..restoring(chosen) }));
        }
    }
}
