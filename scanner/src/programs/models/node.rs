//! `node`, `bun` and `deno`.

use crate::process::{Channel, Process, Stream};
use crate::programs::common::environment::load;
use crate::programs::inline::tokens::Syntax;
use crate::programs::inline::{ReadProgram, interpret, joined, untyped};
use crate::programs::row::row;
use crate::programs::secrets::{run_client, run_unknown};
use crate::programs::tasks::follow;
use crate::programs::tasks::package::{Hooks, Package};
use crate::programs::{Call, Flag, Role, Row};
use crate::text::Text;

const EVAL: Flag = Flag::new("-e= --eval=");
const PRINT: Flag = Flag::new("-p= -pe= --print=");
const ENV_FILE: Flag = Flag::new("--env-file=").role(Role::Use);
const RUN: Flag = Flag::new("--run=");
const REQUIRE: Flag = Flag::new("-r= --require=");

pub const ROWS: &[Row] =
    &[row("node nodejs bun deno tsx ts-node", "node -e \"require('fs').writeFileSync('build/out', '')\"")
        .takes_secrets()
        .options_first()
        .options(&[("-c --check", Role::DryRun)])
        .flags(&[EVAL, PRINT, ENV_FILE, REQUIRE, RUN])
        .also("--import= --loader= --input-type=")
        .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let read: ReadProgram = |code, source, arguments| untyped::read(code, source, arguments, Syntax::JavaScript);
    let mut inline = joined(call.values([EVAL, PRINT]));
    if let Some(source) = inline.as_mut().filter(|_| call.has(PRINT)) {
        source.value = if source.contains([';', '\n']) {
            format!("{}\n;print", source.value)
        } else {
            format!("print({}\n)", source.value)
        };
    }
    call.values(ENV_FILE).for_each(|file| load(process, file));
    if call.values(REQUIRE).any(|module| module.starts_with("dotenv")) {
        load(process, &Text::new(".env"));
    }
    if call.name() == "bun" && inline.is_none() {
        super::npm::run_scripts(process, call.arguments);
    }
    for name in call.values(RUN) {
        follow(process, &mut |process| {
            let arguments = call.separator.map_or(&[][..], |at| &call.operands[at..]);
            Package::nearest(process).iter().for_each(|package| package.run(process, name, arguments, Hooks::Skipped));
        });
    }
    match &call.operands[..] {
        _ if call.has(RUN) => run_client(process, call.arguments),
        [verb, source, rest @ ..] if &**verb == "eval" => interpret(process, call, Some(source.clone()), rest, read),
        [verb, ..] if inline.is_none() && matches!(call.name(), "bun" | "deno") && !verb.contains('.') => {
            run_unknown(process, call.arguments)
        }
        [] if inline.is_none() && process.channel(Stream::Input) == Channel::Terminal => {
            run_unknown(process, call.arguments)
        }
        operands => interpret(process, call, inline, operands, read),
    }
}
