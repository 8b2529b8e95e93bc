//! `pod2html`.

use crate::path;
use crate::process::{Detail, Process};
use crate::programs::common::streams::{print_or_write, read_all};
use crate::programs::row::filter;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{ANY, Flow, Text};

const CACHEDIR: Flag = Flag::new("--cachedir=");
const INFILE: Flag = Flag::new("--infile=").role(Role::Read);
const OUTFILE: Flag = Flag::new("--outfile=").role(Role::Write);

pub const ROWS: &[Row] = &[filter("pod2html", "pod2html --infile notes.txt --outfile build/out")
    .flags(&[CACHEDIR, INFILE, OUTFILE])
    .also("--htmldir= --htmlroot= --podpath= --podroot= --css= --title=")
    .model(run)];

/// It keeps a cache beside its work.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let folder = call.value(CACHEDIR).cloned().unwrap_or_else(|| Text::new("."));
    process.write(&folder.with(path::join(&folder, "pod2htmd.tmp")), &Text::opaque(Flow::default()));
    let sources: Vec<Text> = call.values(INFILE).chain(&call.operands).cloned().collect();
    let page = read_all(process, &sources, Detail::Flow).with(ANY);
    print_or_write(process, call.values(OUTFILE), &page);
}
