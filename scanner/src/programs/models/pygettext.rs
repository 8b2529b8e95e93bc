//! `pygettext`.

use crate::process::Process;
use crate::programs::common::streams::print_or_write;
use crate::programs::row::filter;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Flow, Text};

const DEFAULT_DOMAIN: Flag = Flag::new("-d= --default-domain=");
const OUTPUT: Flag = Flag::new("-o= --output=");

pub const ROWS: &[Row] = &[filter("pygettext", "pygettext3 -o build/out src/main.py")
    .options(&[("-p= --output-dir=", Role::Enter)])
    .flags(&[DEFAULT_DOMAIN, OUTPUT])
    .also("-k= -S= -w= -x= -X= --keyword= --style= --width= --exclude-file= --no-docstrings=")
    .model(run)];

/// The catalogue is named after its domain, unless a file is given.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let domain = call.value(DEFAULT_DOMAIN).cloned().unwrap_or_else(|| Text::new("messages"));
    let named = domain.with(format!("{}.pot", domain.value));
    let catalogue = call.value(OUTPUT).unwrap_or(&named);
    print_or_write(process, [catalogue].into_iter(), &Text::opaque(Flow::default()));
}
