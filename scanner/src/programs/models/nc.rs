//! `nc` and `telnet`: raw sockets.

use crate::effect::Hazard;
use crate::process::{Process, Report};
use crate::programs::common::network::raw_socket;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::Text;

const PROGRAM: Flag = Flag::new("-e=");
const EXEC: Flag = Flag::new("--exec= --sh-exec= --lua-exec=");
const SHELL_COMMAND: Flag = Flag::new("-c=");
const SCAN: Flag = Flag::new("-z");
const SENDS_NOTHING: Flag = Flag::new("-d --recv-only");

pub const ROWS: &[Row] = &[
    row("nc ncat netcat nc.openbsd nc.traditional cryptcat", "nc -z -w 1 sink.invalid 80")
        .takes_secrets()
        .options(&[("-o= --output= --hex-dump=", Role::Log)])
        .flags(&[PROGRAM, EXEC, SHELL_COMMAND, SCAN, SENDS_NOTHING])
        .also("-i= -I= -O= -p= -P= -q= -s= -T= -w= -W= -x= -X= -M= -m= --proxy= --wait=")
        .model(run),
    row("telnet", "telnet sink.invalid 80 < /dev/null").flags(&[PROGRAM]).also("-l= -b=").model(run),
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    // To OpenBSD's `-c` means TLS, and then the next word is no command.
    if call.has([PROGRAM, EXEC]) || call.value(SHELL_COMMAND).is_some_and(|command| !command.starts_with('-')) {
        return process.report(Report::Hazard(Hazard::RemoteShell, ""));
    }
    if call.has([SCAN, SENDS_NOTHING]) {
        process.set_input(Text::default());
    }
    let address = call.operands.first().cloned().unwrap_or_default();
    // A probe's port often comes from a settings file.
    let ports = call.operands.get(1..).filter(|_| !call.has(SCAN)).unwrap_or_default();
    raw_socket(process, &address, ports);
}
