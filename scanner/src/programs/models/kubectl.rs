//! `kubectl` and `oc`.

use crate::effect::Hazard;
use crate::process::{Elsewhere, OwnDisk, Process};
use crate::programs::common::elsewhere::{Input, run_elsewhere};
use crate::programs::row::client;
use crate::programs::secrets::run_client;
use crate::programs::verbs::{deletes, report_call};
use crate::programs::{Call, Flag, Role, Row};
use crate::text::is_among;

/// The kinds that a controller makes again.
const COMES_BACK: &str =
    "po pod pods rs replicaset replicasets ev event events ep endpoints endpointslice endpointslices lease leases";

const FILES: Flag = Flag::new("-f= -k= --filename= --kustomize= --raw=");
const STDIN: Flag = Flag::new("-i --stdin");

pub const ROWS: &[Row] = &[client("kubectl oc", "kubectl get pods")
    .options(&[("--dry-run?", Role::Rehearsal)])
    .flags(&[FILES, STDIN])
    .also(
        "-n= -s= -l= -o= -c= -v= --namespace= --context= --cluster= --user= --kubeconfig= --server= --token= --as= \
           --as-group= --as-uid= --request-timeout= --cache-dir= --certificate-authority= --client-certificate= \
           --client-key= --selector= --field-selector= --output= --container= --grace-period= --timeout= --image= --v=",
    )
    .verbs(&[
        deletes("apply").with("--prune"),
        deletes("replace").with("--force"),
        deletes("drain").with("--force --delete-emptydir-data --delete-local-data"),
    ])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let command = call.separator.map_or(call.operands.get(2..).unwrap_or_default(), |at| &call.operands[at..]);
    match call.words()[..] {
        ["delete", ..] if call.has(FILES) || !comes_back(call) => report_call(process, call, Hazard::DeleteInCloud),
        [verb @ ("exec" | "rsh" | "run" | "debug"), pod, ..] if !command.is_empty() => {
            let disk = if verb == "run" { OwnDisk::Fresh } else { OwnDisk::Lasting };
            let place = Elsewhere { name: format!("in the pod {pod}"), disk, mounts: Vec::new() };
            run_elsewhere(process, &place, Input::passed_if(call.has(STDIN) || verb == "rsh"), &mut |process| {
                process.run(command)
            });
            return run_client(process, &call.arguments[..call.arguments.len().saturating_sub(command.len()).max(1)]);
        }
        _ => {}
    }
    run_client(process, call.arguments);
}

/// The operands are `kind,kind name…`, or each is `kind/name`.
fn comes_back(call: &Call<'_>) -> bool {
    let operands = &call.operands[1..];
    let typed = operands.iter().enumerate().filter(|(at, word)| *at == 0 || word.contains('/'));
    let mut kinds = typed.flat_map(|(_, word)| word.split('/').next().unwrap_or_default().split(','));
    kinds.all(|kind| is_among(&kind.split('.').next().unwrap_or_default().to_lowercase(), COMES_BACK))
}
