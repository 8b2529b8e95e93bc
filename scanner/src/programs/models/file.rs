//! `file`.

use crate::path;
use crate::process::Process;
use crate::programs::common::streams::listed_in;
use crate::programs::row::{Output, filter};
use crate::programs::{Call, Flag, Role, Row, roles};
use crate::text::{ANY, FRESH, Text};

const COMPILE: Flag = Flag::new("-C --compile");
const MAGIC_FILE: Flag = Flag::new("-m= --magic-file=");

pub const ROWS: &[Row] = &[filter("file", "file notes.txt")
    .prints(Output::Line(FRESH))
    .options(&[("-f= --files-from=", Role::ReadListed)])
    .flags(&[COMPILE, MAGIC_FILE])
    .also("-F= -e= -P=")
    .model(run)];

/// `file -C` compiles a list of patterns into the working directory.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    call.with_role(Role::ReadListed).for_each(|list| drop(listed_in(process, list)));
    if !call.has(COMPILE) {
        return roles::apply_operands(process, call);
    }
    let lists = call.value(MAGIC_FILE).cloned().unwrap_or_else(|| Text::new("magic"));
    for list in lists.split(':') {
        process.write(&lists.with(format!("{}.mgc", path::base_name(list).trim_end_matches(".mgc"))), &Text::new(ANY));
    }
}
