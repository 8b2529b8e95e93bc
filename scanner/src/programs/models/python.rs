//! `python`: finds its program or module.

use crate::process::Process;
use crate::programs::inline::{self, interpret};
use crate::programs::row::{filter, row};
use crate::programs::secrets::run_unknown;
use crate::programs::{Call, Flag, Role, Row, roles, verbs};
use crate::text::Text;

const JSON_TOOL: Row = filter("python", "").operands(&[Role::Read, Role::Write]).also("--indent=");

const PYTHON: Row =
    row("python", "").options_first().flags(&[MODULE, PROGRAM]).also("-W= -X= --check-hash-based-pycs=");

const MODULE: Flag = Flag::new("-m=");
const PROGRAM: Flag = Flag::new("-c=");

const EXAMPLES: &str = "python3 -c \"open('build/out', 'w')\"\npython3 -m json.tool build/settings.json build/out";

pub const ROWS: &[Row] = &[row("python pypy ipython", EXAMPLES).takes_secrets().model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    // `-c` and `-m` end the options too.
    let ends = |word: &Text| {
        word.starts_with('-')
            && !word.starts_with("--")
            && word.trim_start_matches(|c| "-bBdEiIOqsSuvx".contains(c)).starts_with(['c', 'm'])
    };
    let end = call.arguments.iter().position(ends).map_or(call.arguments.len(), |at| {
        at + 1 + usize::from(call.arguments[at].len() <= 4 && call.arguments[at].ends_with(['c', 'm']))
    });
    let (own, rest) = call.arguments.split_at(end.min(call.arguments.len()));
    let own = Call::parse(&PYTHON, own);
    let operands = [&own.operands, rest].concat();
    match own.value(MODULE).map(|module| (&**module, [std::slice::from_ref(module), &operands].concat())) {
        Some(("json.tool", arguments)) => roles::apply(process, &Call::parse(&JSON_TOOL, &arguments)),
        Some(("base64" | "dotenv", arguments)) => process.run(&arguments),
        Some((_, arguments)) => {
            verbs::report_script(process, &arguments);
            run_unknown(process, &arguments);
        }
        None => interpret(process, call, own.value(PROGRAM).cloned(), &operands, inline::python::read),
    }
}
