//! `zip`.

use crate::effect::Reach;
use crate::path;
use crate::process::{Detail, Process, StartedShell};
use crate::programs::common::archives::Packing;
use crate::programs::common::files::is_directory;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::Text;

const NAMES_ON_INPUT: Flag = Flag::new("-@");
const JUNK_PATHS: Flag = Flag::new("-j --junk-paths");
const MOVE: Flag = Flag::new("-m --move");

pub const ROWS: &[Row] = &[row("zip", "zip -qr build/a.zip src\nzip -qm build/a notes.txt")
    .takes_secrets()
    .starts(StartedShell::System)
    .options(&[
        ("-r -R --recurse-paths", Role::Recursive),
        ("-TT= --unzip-command=", Role::Script),
        ("-O= --out= --output-file= -lf= --logfile-path=", Role::Log),
    ])
    .flags(&[NAMES_ON_INPUT, JUNK_PATHS, MOVE])
    .also("-x= -i= -P= -b= -n= -t= -tt= -Z= -s=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let [archive, listed @ ..] = &call.operands[..] else { return };
    if listed.is_empty() && call.unknown.is_empty() && !call.has(NAMES_ON_INPUT) {
        return;
    }
    // Every word after `-x` is a pattern, up to the next option.
    let patterns = call.arguments.iter().skip_while(|word| &***word != "-x").filter(|word| &***word != "-x");
    let excluded: Vec<&Text> = patterns.take_while(|word| !word.starts_with('-')).collect();
    let mut members: Vec<Text> = listed.iter().filter(|member| !excluded.contains(member)).cloned().collect();
    if call.has(NAMES_ON_INPUT) {
        let names = process.input(Detail::Exact);
        members.extend(names.lines().map(|name| names.with(name)));
    }
    members.retain(|member| call.has_role(Role::Recursive) || !is_directory(process, member));
    let archive = match &**archive {
        "-" => None,
        name if path::base_name(name).contains('.') => Some(archive.clone()),
        name => Some(archive.with(format!("{name}.zip"))),
    };
    let mut packing = Packing::of(process, &members, &excluded);
    if call.has(JUNK_PATHS) {
        packing.rename(|name| crate::path::base_name(name).into());
    }
    packing.write(process, archive.as_ref());
    members.iter().filter(|_| call.has(MOVE)).for_each(|member| process.delete(member, Reach::Tree));
}
