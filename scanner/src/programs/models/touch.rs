//! `touch`.

use crate::process::{Adding, Process};
use crate::programs::common::files::is_directory;
use crate::programs::row::{Output, row};
use crate::programs::{Call, Role, Row};
use crate::text::Text;

pub const ROWS: &[Row] = &[row("touch gtouch", "touch -r notes.txt build/new")
    .operands(&[Role::Edit])
    .prints(Output::Nothing)
    .also("-d= -r= -t= -A= --date= --reference= --time=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    for file in &call.operands {
        // A directory only gets a new time.
        if !is_directory(process, file) {
            process.add_to(file, &Text::default(), Adding::AtEnd);
        }
    }
}
