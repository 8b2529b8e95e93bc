//! `chmod`, which may take rights away from the command's own user.

use crate::effect::Change;
use crate::process::{Conduct, Follow, Kind, Process};
use crate::programs::common::files::{kind_of, lowers_rights};
use crate::programs::row::{Output, row};
use crate::programs::{Call, Role, Row};
use crate::text::Text;

pub const ROWS: &[Row] = &[row("chmod gchmod zf_chmod", "chmod -R go-r build\nchmod -x build")
    .operands(&[Role::Text, Role::Metadata])
    .prints(Output::Nothing)
    .options(&[
        ("-R --recursive", Role::Recursive),
        ("-h --no-dereference", Role::NoFollow),
        ("--reference=", Role::Lead),
    ])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    // A mode such as `-x` looks like an option, and then every operand is a file.
    let is_mode = |argument: &Text| {
        argument.strip_prefix('-').is_some_and(|mode| mode.starts_with(|c| "rwxXstugoa01234567".contains(c)))
    };
    let files = &call.operands
        [usize::from(!call.has_role(Role::Lead) && !call.arguments.iter().any(is_mode)).min(call.operands.len())..];
    let reach = call.reach();
    let mode = call.arguments.iter().find(|word| is_mode(word)).or(call.operands.first());
    for file in files {
        if let Some(real) = process.change(Change::Metadata, file, Follow::All, reach)
            && mode.is_some_and(|mode| lowers_rights(mode, kind_of(process, &real, Follow::All).unwrap_or(Kind::File)))
        {
            process.declare(Conduct::Restricts(real));
        }
    }
}
