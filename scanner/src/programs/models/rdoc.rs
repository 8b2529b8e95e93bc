//! `rdoc`, which fills a folder.

use crate::effect::{Change, Reach};
use crate::process::{Follow, Process};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Flow, Text};

const OUTPUT: Flag = Flag::new("-o= --op= --output=");

pub const ROWS: &[Row] = &[row("rdoc", "rdoc --version")
    .options(&[("--dry-run -h --help -v --version -C? --coverage-report?", Role::DryRun)])
    .flags(&[OUTPUT])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let folder = call.value(OUTPUT).cloned().unwrap_or_else(|| Text::new("doc"));
    process.change(Change::Write, &folder, Follow::All, Reach::Tree);
    process.print(&Text::opaque(Flow::default()));
}
