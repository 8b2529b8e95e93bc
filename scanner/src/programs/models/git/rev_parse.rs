//! `git rev-parse`, where it prints a place.

use super::place;
use crate::path;
use crate::process::Process;
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, FRESH, Text};

const GIT_PATH: Flag = Flag::new("--git-path=");
const GIT_DIRECTORY: Flag = Flag::new("--git-dir --absolute-git-dir --git-common-dir");
const SHOW_TOPLEVEL: Flag = Flag::new("--show-toplevel");
const SHOW_CDUP: Flag = Flag::new("--show-cdup");
const SHOW_PREFIX: Flag = Flag::new("--show-prefix");

pub const ROWS: &[Row] =
    &[row("rev-parse", "").flags(&[GIT_PATH, GIT_DIRECTORY, SHOW_TOPLEVEL, SHOW_CDUP, SHOW_PREFIX]).model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let top = place::top_level(process);
    let line = match call.value(GIT_PATH) {
        Some(inside) => path::join(&top, &path::join(".git", inside)),
        None if call.has(GIT_DIRECTORY) => path::join(&top, ".git"),
        None if call.has(SHOW_TOPLEVEL) => top.into(),
        None if call.has(SHOW_CDUP) => [&top, "/"].concat(),
        None if call.has(SHOW_PREFIX) => ANY.into(),
        None => FRESH.into(),
    };
    print_lines(process, [Text::new(line)], '\n');
}
