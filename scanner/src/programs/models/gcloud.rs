//! `gcloud`. Its groups nest to any depth, so the verb is the first word that is one, and what follows are names.

use crate::effect::Hazard;
use crate::process::Process;
use crate::programs::row::client;
use crate::programs::secrets::run_client;
use crate::programs::verbs::report_call;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::is_among;

const DELETING: &str = "delete destroy purge rm";
/// By the part before any dash, as in `get-iam-policy`.
const OTHER_VERBS: &str = "help topic describe list create update get set unset add remove ssh scp ls cp mv cat read \
                           tail \
                           start stop submit execute call connect export import publish pull enable disable activate \
                           search";
/// These groups are about this machine.
const LOCAL: &str = "config components auth";

const MIRROR: Flag = Flag::new("--delete-unmatched-destination-objects");

pub const ROWS: &[Row] = &[client("gcloud", "gcloud projects list")
    .options(&[("--dry-run --validate-only", Role::Rehearsal)])
    .flags(&[MIRROR])
    .also(
        "--project= --account= --configuration= --format= --filter= --verbosity= --billing-project= --zone= --region= \
           --location= --impersonate-service-account= --flags-file= --access-token-file=",
    )
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let words = call.words();
    let stem = |word: &&'_ str| word.split('-').next().unwrap_or_default().to_owned();
    let verb = words.iter().map(stem).find(|stem| is_among(stem, DELETING) || is_among(stem, OTHER_VERBS));
    let is_local = words.iter().find(|word| !is_among(word, "alpha beta")).is_some_and(|group| is_among(group, LOCAL));
    if call.has(MIRROR) || (!is_local && verb.is_some_and(|verb| is_among(&verb, DELETING))) {
        report_call(process, call, Hazard::DeleteInCloud);
    }
    run_client(process, call.arguments);
}
