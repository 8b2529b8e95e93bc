//! `entr`: runs a command when one of the files on its input changes.

use crate::process::{Detail, Process};
use crate::programs::row::wrapper;
use crate::programs::{Call, Flag, Row};
use crate::text::Text;

const SHELL: Flag = Flag::new("-s");

pub const ROWS: &[Row] = &[wrapper("entr", "echo notes.txt | entr -nz rm notes.txt").flags(&[SHELL]).model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let changed = process.input(Detail::Exact);
    let first = changed.with(changed.lines().next().unwrap_or_default());
    let command: Vec<Text> =
        call.operands.iter().map(|word| if &**word == "/_" { first.clone() } else { word.clone() }).collect();
    if call.has(SHELL) { process.run_in_shell(&Text::join(&command, " ")) } else { process.run(&command) }
}
