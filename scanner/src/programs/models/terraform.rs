//! `terraform` and its kin: tearing down, and applying a plan that nobody has seen.

use crate::effect::Hazard;
use crate::process::{Detail, Follow, Process, Property};
use crate::programs::common::environment::assigned;
use crate::programs::common::files::edit;
use crate::programs::row::client;
use crate::programs::secrets::run_client;
use crate::programs::verbs::{deletes, harmless, report_call};
use crate::programs::{Call, Flag, Role, Row};

const UNASKED: Flag =
    Flag::new("-auto-approve --auto-approve -destroy --destroy --non-interactive --terragrunt-non-interactive");
const OUT: Flag = Flag::new("-out= --out=");

pub const ROWS: &[Row] = &[client("terraform tofu terragrunt", "terraform plan")
    .options(&[("-dry-run", Role::Rehearsal)])
    .flags(&[UNASKED, OUT])
    .also(
        "-var= -var-file= -target= -replace= -state= -parallelism= -lock-timeout= --var= --var-file= --target= \
           --working-dir= --terragrunt-working-dir=",
    )
    .verbs(&[
        harmless("run|run-all plan"),
        deletes("destroy|destroy-all"),
        deletes("run|run-all destroy"),
        deletes("run-all apply"),
        deletes("state rm"),
        deletes("state push").with("-force"),
        deletes("workspace delete"),
    ])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let is_unseen = match call.words()[..] {
        ["apply", ..] | ["run", "apply", ..] if call.is_on(UNASKED) => true,
        ["apply"] => {
            let added = ["TF_CLI_ARGS", "TF_CLI_ARGS_apply"].map(|name| assigned(process, name).unwrap_or_default());
            !process.input(Detail::Flow).is_empty() || added.iter().any(|own| own.contains("auto-approve"))
        }
        // A saved plan is applied without a question. One from an earlier call has been shown.
        ["apply", plan] => {
            let path = process.resolve(plan, Follow::All);
            !process.is(&path, Property::Untouched)
        }
        _ => false,
    };
    if is_unseen {
        report_call(process, call, Hazard::DeleteInCloud);
    }
    call.values(OUT).for_each(|plan| edit(process, plan));
    run_client(process, call.arguments);
}
