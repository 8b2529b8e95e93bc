//! `cdk` and `cdktf`.

use crate::effect::Hazard;
use crate::process::Process;
use crate::programs::row::client;
use crate::programs::secrets::run_client;
use crate::programs::verbs::{deletes, report_call};
use crate::programs::{Call, Flag, Role, Row};

const APPROVAL: Flag = Flag::new("--require-approval=");

pub const ROWS: &[Row] = &[client("cdk aws-cdk cdktf", "cdk diff")
    .options(&[("--no-execute", Role::Rehearsal)])
    .flags(&[APPROVAL])
    .also("-a= -c= -o= -r= -p= --app= --context= --output= --profile= --role-arn= --plugin= --proxy=")
    .verbs(&[deletes("destroy"), deletes("deploy|apply").with("--auto-approve")])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.words().first() == Some(&"deploy") && call.value(APPROVAL).is_some_and(|level| &**level == "never") {
        report_call(process, call, Hazard::DeleteInCloud);
    }
    run_client(process, call.arguments);
}
