//! `hardlink`.

use crate::effect::{Change, Reach};
use crate::process::{Follow, Kind, Process};
use crate::programs::common::files::kind_of;
use crate::programs::row::row;
use crate::programs::{Call, Role, Row};
use crate::text::{Flow, Text};

pub const ROWS: &[Row] = &[row("hardlink", "cp notes.txt build/a; cp -p build/a build/b; hardlink build")
    .options(&[("-n --dry-run", Role::DryRun)])
    .also(
        "-b= -i= -r= -s= -S= -x= -y= --io-size= --include= --exclude= --cache-size= --minimum-size= \
               --maximum-size= --method=",
    )
    .model(run)];

/// It makes files with the same content one file, which takes at least two.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if !matches!(&call.operands[..], [only] if kind_of(process, only, Follow::Parents) == Some(Kind::File)) {
        call.operands
            .iter()
            .for_each(|tree| drop(process.change(Change::Metadata, tree, Follow::Parents, Reach::Tree)));
    }
    process.print(&Text::opaque(Flow::default()));
}
