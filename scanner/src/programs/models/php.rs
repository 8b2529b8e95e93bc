//! `php`.

use crate::process::{Detail, Process, StartedShell};
use crate::programs::common::environment::print_environment;
use crate::programs::inline::tokens::Syntax;
use crate::programs::inline::{ReadProgram, interpret, joined, untyped};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Text, is_known};

const INFO: Flag = Flag::new("-i --info");
const PROGRAM: Flag = Flag::new("-r=");
const SCRIPT_FILE: Flag = Flag::new("-f= -F=");
const LINE_PROGRAM: Flag = Flag::new("-R= -B= -E=");

pub const ROWS: &[Row] = &[row("php php.default", "php -r 'unlink(\"notes.txt\");'")
    .takes_secrets()
    .starts(StartedShell::System)
    .options_first()
    .options(&[("-l", Role::DryRun)])
    .flags(&[INFO, PROGRAM, SCRIPT_FILE, LINE_PROGRAM])
    .also("-d= -c= -S= -t= -z= --rf= --rc= --re= --rz= --ri=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.has(INFO) || call.values(PROGRAM).any(|code| code.contains("phpinfo()")) {
        print_environment(process);
    }
    let operands: Vec<Text> = call.values(SCRIPT_FILE).chain(&call.operands).cloned().collect();
    if let Some(script) =
        operands.first().filter(|own| !call.has([PROGRAM, LINE_PROGRAM]) && &***own != "-" && !own.starts_with("/dev/"))
    {
        let text = process.read(script, Detail::Exact);
        // A file without an opening tag has no code, and is printed as it is.
        if is_known(&text) && !text.is_empty() && !text.contains("<?") {
            return process.print(&text);
        }
    }
    let read: ReadProgram = |code, source, arguments| untyped::read(code, source, arguments, Syntax::Php);
    interpret(process, call, joined(call.values([PROGRAM, LINE_PROGRAM])), &operands, read);
}
