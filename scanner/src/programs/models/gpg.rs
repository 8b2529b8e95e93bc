//! `gpg`.

use crate::process::{Detail, Process};
use crate::programs::row::filter;
use crate::programs::{Call, Flag, Role, Row, roles};
use crate::text::ANY;

const PACK: Flag = Flag::new("-c -e -s --symmetric --encrypt --sign --store");
const AS_TEXT: Flag = Flag::new("--clearsign --clear-sign --enarmor");
const ARMOR: Flag = Flag::new("-a --armor");
const DETACH_SIGN: Flag = Flag::new("-b --detach-sign");
const DEARMOR: Flag = Flag::new("--dearmor");

pub const ROWS: &[Row] = &[filter("gpg gpg2", "gpg -o build/out --enarmor notes.txt")
    .takes_secrets()
    .options(&[
        ("-o= --output=", Role::Write),
        ("--passphrase-file=", Role::Use),
        ("--log-file= --status-file=", Role::Edit),
    ])
    .flags(&[PACK, AS_TEXT, ARMOR, DETACH_SIGN, DEARMOR])
    .also("-r= -u= --recipient= --passphrase= --homedir= --keyserver=")
    .model(run)];

/// Without `-o`, what gpg makes of a file goes beside it.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let packs = call.has(PACK);
    let suffix = match () {
        () if call.has_role(Role::Write) || call.operands.is_empty() => None,
        () if call.has(AS_TEXT) => Some(".asc"),
        () if call.has(ARMOR) && (packs || call.has(DETACH_SIGN)) => Some(".asc"),
        () if call.has(DETACH_SIGN) => Some(".sig"),
        () => (packs || call.has(DEARMOR)).then_some(".gpg"),
    };
    let Some(suffix) = suffix else { return roles::apply_operands(process, call) };
    for file in &call.operands {
        let content = process.read(file, Detail::Flow);
        process.write(&file.with([file, suffix].concat()), &content.with(ANY));
    }
}
