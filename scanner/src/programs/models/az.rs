//! `az`. Names are always the values of options, so the verb is the last word before the command's own options.

use crate::effect::Hazard;
use crate::process::Process;
use crate::programs::row::{client, row};
use crate::programs::secrets::run_client;
use crate::programs::verbs::report_call;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Text, is_among};

const GLOBAL: Row =
    row("az", "").also("-o= --output= --query= --subscription= --debug --verbose --only-show-errors").exact();
/// These groups are about this machine, or take free text.
const LOCAL: &str = "config cache extension find alias";

const MIRROR: Flag = Flag::new("--delete-destination=");
const METHOD: Flag = Flag::new("-m= --method= --mode=");

pub const ROWS: &[Row] = &[client("az", "az group list")
    .options(&[("--dry-run --dryrun --what-if", Role::Rehearsal)])
    .flags(&[MIRROR, METHOD])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let first_own = Call::parse(&GLOBAL, call.arguments).unknown.first().map(|(_, word)| *word);
    let end = call.arguments.iter().position(|word| Some(word) == first_own).unwrap_or(call.arguments.len());
    let command = Call::parse(&GLOBAL, &call.arguments[..end.max(1)]);
    let chosen = |name: &str| call.value(METHOD).is_some_and(|own: &Text| own.eq_ignore_ascii_case(name));
    let deletes = match command.words()[..] {
        [group, ..] if is_among(group, LOCAL) => false,
        // What a delivery network has cached comes back.
        ["cdn" | "afd", .., "purge"] => false,
        ["rest"] => chosen("delete"),
        ["deployment", .., "create"] => chosen("complete"),
        ["storage", "blob", "sync"] => !call.has(MIRROR) || call.is_on(MIRROR),
        ["storage", "remove"] => true,
        [.., verb] => verb.split(['-', '_']).next().is_some_and(|stem| is_among(stem, "delete purge")),
        [] => false,
    };
    if deletes {
        report_call(process, call, Hazard::DeleteInCloud);
    }
    run_client(process, call.arguments);
}
