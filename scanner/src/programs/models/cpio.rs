//! `cpio`: packs the files that its input names, unpacks, or copies.

use crate::loss::Existing;
use crate::path;
use crate::process::{Copying, Detail, Process};
use crate::programs::common::archives::{Packing, extract};
use crate::programs::common::files::is_directory;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{ANY, Text};

const ARCHIVE: Flag = Flag::new("-F= -I= -O= --file=");
const APPEND: Flag = Flag::new("-A --append");
const LIST: Flag = Flag::new("-t --list");
const EXTRACT: Flag = Flag::new("-i --extract");
const PASS_THROUGH: Flag = Flag::new("-p --pass-through");

pub const ROWS: &[Row] = &[row("cpio", "echo notes.txt | cpio -pd build")
    .options(&[("-D= --directory=", Role::Enter)])
    .flags(&[APPEND, ARCHIVE, LIST, EXTRACT, PASS_THROUGH])
    .also("-o -H= -R= -E= --pattern-file= --rsh-command= --create --format=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let archive = call.value(ARCHIVE);
    if call.has(LIST) {
        return process.print(&Text::new(ANY));
    }
    if call.has(EXTRACT) {
        return extract(process, archive, &call.operands, Existing::Replaced, |name| Some(name.into()));
    }
    let names = process.input(Detail::Exact);
    let mut members: Vec<Text> =
        names.split(['\n', '\0']).filter(|name| !name.is_empty()).map(|name| names.with(name)).collect();
    members.retain(|member| !is_directory(process, member));
    match call.operands.first().filter(|_| call.has(PASS_THROUGH)) {
        Some(directory) => members.iter().for_each(|member| {
            process.copy(member, &directory.with(path::join(directory, member)), Copying::Entry, Existing::Replaced);
        }),
        None => {
            let mut packing = Packing::of(process, &members, &[]);
            packing.is_added = call.has(APPEND);
            packing.write(process, archive);
        }
    }
}
