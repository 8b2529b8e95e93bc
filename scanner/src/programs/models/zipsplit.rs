//! `zipsplit`.

use crate::path;
use crate::process::{Adding, Detail, Process};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, NUMBER, Text};

const DIRECTORY: Flag = Flag::new("-b=");

pub const ROWS: &[Row] = &[row("zipsplit", "zip -q build/a.zip notes.txt; zipsplit -b build build/a.zip")
    .flags(&[DIRECTORY])
    .also("-n= -r=")
    .model(run)];

/// The parts are numbered, after the start of the archive's name.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let folder = call.value(DIRECTORY).cloned().unwrap_or_else(|| Text::new("."));
    for archive in &call.operands {
        let content = process.read(archive, Detail::Flow).with(ANY);
        let stem: String = path::base_name(archive).chars().take_while(|own| *own != '.').take(7).collect();
        process.add_to(&archive.with(path::join(&folder, &format!("{stem}{NUMBER}.zip"))), &content, Adding::InPlace);
    }
}
