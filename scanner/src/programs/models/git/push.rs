//! `git push`.

use super::fetch::name_hosts;
use super::place;
use crate::effect::Hazard::{self, RewriteRemote};
use crate::loss::Operation;
use crate::process::{Process, Report};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};

const DELETE: Flag = Flag::new("-d --delete").role(Role::Danger(Hazard::RewriteRemote));

pub const ROWS: &[Row] = &[row("push send-pack", "")
    .options(&[
        ("--force -f", Role::Danger(Hazard::RewriteRemote)),
        ("--mirror", Role::Danger(Hazard::RewriteRemote)),
        ("--prune", Role::Danger(Hazard::RewriteRemote)),
        ("--no-verify", Role::Danger(Hazard::SkipHooks)),
        ("-n --dry-run", Role::DryRun),
        ("--receive-pack= --exec=", Role::Script),
    ])
    .flags(&[DELETE])
    .also("-o= --push-option= --repo= --force-with-lease? --force-if-includes")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if let Some(refspec) =
        call.operands.iter().skip(1).find(|refspec| refspec.starts_with(['+', ':']) && refspec.len() > 1)
    {
        process.report(Report::Hazard(RewriteRemote, &format!("git push {}", refspec.value)));
    }
    name_hosts(process, call);
    let mut words = call.operands.iter().map(|word| word.value.clone());
    let (remote, deletes) = (words.next(), if call.has(DELETE) { ":" } else { "" });
    place::attempt(
        process,
        Operation::Push { remote, refspecs: words.map(|word| [deletes, &word].concat()).collect() },
    );
}
