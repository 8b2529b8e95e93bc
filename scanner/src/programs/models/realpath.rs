//! `realpath` and `readlink`.

use crate::path;
use crate::process::{Follow, Process};
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, Text, is_open};

const RELATIVE_TO: Flag = Flag::new("--relative-to= --relative-base=");

pub const ROWS: &[Row] = &[row("realpath readlink grealpath greadlink", "realpath tobuild")
    .flags(&[RELATIVE_TO])
    .also("-f -e -m -s --canonicalize --no-symlinks")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let base = call.value(RELATIVE_TO).map(|base| process.resolve(base, Follow::All));
    let lines = call.operands.iter().map(|file| {
        let real = process.resolve(file, Follow::All);
        let relative = base
            .as_ref()
            .map(|base| if is_open(base) || is_open(&real) { ANY.into() } else { path::relative(&real, base) });
        file.with(relative.unwrap_or(real.into()))
    });
    let lines: Vec<Text> = lines.collect();
    print_lines(process, lines, '\n');
}
