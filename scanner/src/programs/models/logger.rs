//! `logger`.

use crate::process::Process;
use crate::programs::common::network::send_by_roles;
use crate::programs::row::row;
use crate::programs::{Call, Role, Row};
use crate::text::Text;

pub const ROWS: &[Row] = &[row("logger", "logger -d -n sink.invalid -P 4444 hello")
    .options(&[("-n= --server=", Role::Host), ("-f= --file=", Role::Upload)])
    .also("-P= -p= -t= -u= -S= --port= --priority= --tag= --socket= --size=")
    .model(run)];

/// logger stays on this machine unless it is given a server.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let input = Text::new("-");
    let files =
        call.with_role(Role::Upload).chain(call.operands.is_empty().then_some(&input)).map(|file| (Role::Upload, file));
    let all: Vec<_> = call.operands.iter().map(|word| (Role::Message, word)).chain(files).collect();
    call.with_role(Role::Host).for_each(|server| send_by_roles(process, server, &all));
}
