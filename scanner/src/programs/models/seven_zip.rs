//! `7z`.

use crate::effect::Reach;
use crate::loss::Existing;
use crate::path;
use crate::process::Process;
use crate::programs::common::archives::{Packing, absolute, extract};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, Text};

const TO_STDOUT: Flag = Flag::new("-so");
const DELETE_SOURCES: Flag = Flag::new("-sdel");
const OUTPUT_DIRECTORY: Flag = Flag::new("-o?");

pub const ROWS: &[Row] = &[row("7z 7za 7zr 7zz", "7z a build/a.7z src")
    .takes_secrets()
    .flags(&[TO_STDOUT, DELETE_SOURCES, OUTPUT_DIRECTORY])
    .also("-p? -x? -i? -t? -m?")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let [verb, archive, members @ ..] = &call.operands[..] else { return };
    match &**verb {
        "a" | "u" | "d" | "rn" => {
            Packing::of(process, members, &[]).write(process, Some(archive).filter(|_| !call.has(TO_STDOUT)));
            members.iter().filter(|_| call.has(DELETE_SOURCES)).for_each(|member| process.delete(member, Reach::Tree));
        }
        "x" | "e" => {
            let archive = absolute(process, archive);
            call.values(OUTPUT_DIRECTORY).for_each(|directory| process.enter(directory));
            extract(process, Some(&archive), members, Existing::Replaced, |name| {
                Some(if &**verb == "e" { path::base_name(name) } else { name }.into())
            });
        }
        _ => process.print(&Text::new(ANY)),
    }
}
