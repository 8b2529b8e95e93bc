//! `ls`, whose names are worked out where something reads them.

use crate::process::{Circumstance, Follow, Kind, MOST_WORDS, Process};
use crate::programs::common::files::is_in_missing_directory;
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{NAME, Text, is_open, unordered};

const MORE_THAN_NAMES: Flag = Flag::new("-l -R");
const DIRECTORY: Flag = Flag::new("-d --directory");
const ALL: Flag = Flag::new("-a -A --all --almost-all");

pub const ROWS: &[Row] = &[row("ls dir vdir gls eza exa", "ls -la src")
    .flags(&[MORE_THAN_NAMES, DIRECTORY, ALL])
    .also("-I= -w= -T= --ignore=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    call.operands.iter().for_each(|file| process.complain_about(file));
    if !process.holds(Circumstance::OutputMatters) || call.has(MORE_THAN_NAMES) {
        return process.print(&Text::opaque(Default::default()));
    }
    let (here, mut names) = ([Text::new(".")], Vec::new());
    for operand in if call.operands.is_empty() { &here } else { &call.operands[..] } {
        let real = process.resolve(operand, Follow::All);
        match process.kind(&real) {
            Some(Kind::Directory) if !call.has(DIRECTORY) => {
                let mut listed = Vec::new();
                let is_complete = process.walk(&real, Follow::Parents, &mut |_, name, _, _| {
                    listed.extend((!name.is_empty()).then(|| name.to_owned()));
                    name.is_empty()
                });
                names.extend((!is_complete).then(|| Text::new(NAME).picked()));
                let shown = listed.into_iter().filter(|name| !name.starts_with('.') || call.has(ALL));
                names.extend(shown.map(|name| Text::new(name).picked()));
            }
            None if is_in_missing_directory(process) => names.push(operand.clone()),
            None if is_open(operand) || !operand.contains(['*', '.']) => names.push(Text::new(NAME)),
            _ => names.push(operand.clone()),
        }
    }
    let names = process.gather(names, MOST_WORDS);
    // The order depends on options and the locale.
    print_lines(process, unordered(names), '\n');
}
