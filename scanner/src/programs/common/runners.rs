//! Tools that run a command under one subcommand, and are unknown programs under the others.

use crate::effect::{Hazard, Nature};
use crate::process::{Circumstance, Conduct, Process};
use crate::programs::models::dotenv::LOADERS;
use crate::programs::secrets::run_unknown;
use crate::programs::verbs::report_call;
use crate::programs::{Call, Role};
use crate::text::{Flow, Text, is_among};

/// Tools that run a command under one subcommand, and are unknown programs under the others.
pub fn runner(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let runs = match call.row.name() {
        "npm" => "exec x dlx",
        "bundle" => "exec x",
        _ => "run",
    };
    match &call.operands[..] {
        [verb, ..] if is_among(verb, runs) => {
            let inner = Call::parse(call.row, &call.operands);
            let skipped = usize::from(call.name() == "direnv");
            let command = &inner.operands[inner
                .operands
                .iter()
                .position(|word| &**word == "--")
                .filter(|_| call.name() == "mise")
                .map_or(skipped, |at| at + 1)
                .min(inner.operands.len())..];
            inner.with_role(Role::Enter).for_each(|directory| process.enter(directory));
            inner.with_role(Role::Script).for_each(|text| process.run_in_shell(text));
            match command {
                [script, ..] if script.ends_with(".py") => process.run(&[&[Text::new("python")], command].concat()),
                _ => process.run(command),
            }
        }
        [verb, ..] if &**verb == "publish" && call.row.name() != "npm" => {
            if !call.operands.iter().any(|word| is_among(word, "--dry-run -h --help")) {
                report_call(process, call, Hazard::Publish);
            }
            run_unknown(process, call.arguments);
        }
        command @ [first, ..] if call.row.name() == "npm" && is_among(first, LOADERS) => process.run(command),
        [verb, ..]
            if is_among(verb, "init hook shellenv env activate export shell shell.bash shell.zsh")
                && process.holds(Circumstance::OutputMatters) =>
        {
            process.declare(Conduct::Nature(Nature::Opaque));
            process.print(&Text::unknown(Flow { settings: true, ..Flow::default() }));
        }
        _ => run_unknown(process, call.arguments),
    }
}
