//! `git fetch`.

use super::place;
use crate::effect::Route;
use crate::loss::Operation;
use crate::process::Process;
use crate::programs::common::network::named_host;
use crate::programs::row::row;
use crate::programs::{Call, Role, Row};
use crate::text::Flow;

pub const ROWS: &[Row] = &[row("fetch ls-remote", "").options(&[("--upload-pack=", Role::Script)]).model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    name_hosts(process, call);
    place::perform(process, Operation::Fetch);
}

pub fn name_hosts(process: &mut dyn Process<'_>, call: &Call<'_>) {
    for word in &call.operands {
        let secret = Flow { secret: word.flow.secret.clone(), ..Flow::default() };
        process.send(Route::Client, named_host(word), &secret, word);
    }
}
