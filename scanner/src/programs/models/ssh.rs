//! `ssh`, and `mail`, which also sends its input to its first operand.

use crate::effect::is_loopback;
use crate::process::{Elsewhere, Language, OwnDisk, Process, StartedShell};
use crate::programs::common::elsewhere::{Input, run_elsewhere};
use crate::programs::common::environment::home_of_user;
use crate::programs::common::network::{download, host_of, named_host, roles_of, send_by_roles};
use crate::programs::common::remote_shell::{SETTING, ssh_options};
use crate::programs::common::shells::from_input;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::Text;

const NO_INPUT: Flag = Flag::new("-n");

const VALUED: &str = "-B= -b= -c= -D= -e= -I= -J= -L= -l= -m= -O= -p= -Q= -R= -S= -W= -w=";
const AFTER_HOST: Row = row("ssh", "").options_first().options(&[("-i= -F= -E= -o=", Role::Text)]).also(VALUED);

pub const ROWS: &[Row] = &[
    row("ssh autossh mosh", "ssh -o BatchMode=yes -E build/out sink.invalid true")
        .starts(StartedShell::Own)
        .operands(&[Role::Host, Role::Text])
        .options_first()
        .options(&[("-i= -F=", Role::Use), ("-E=", Role::Log)])
        .flags(&[SETTING, NO_INPUT])
        .also(VALUED)
        .model(run),
    row("mail mailx sendmail mutt", "mail -s hi a@sink.invalid < /dev/null")
        .options(&[("-A= -a=", Role::Upload)])
        .also("-s= -c= -b= -r=")
        .model(run),
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    ssh_options(process, call);
    let Some(host) = call.operands.first() else { return };
    // More options may follow the host.
    let rest = Call::parse(&AFTER_HOST, &call.operands);
    let command = &rest.operands[..];
    let (mut all, input) = (roles_of(call), Text::new("-"));
    all.extend((!call.has(NO_INPUT)).then_some((Role::Upload, &input)));
    send_by_roles(process, host, &all);
    if is_loopback(host_of(host)) && !command.is_empty() {
        // It is this machine, entered at the home directory.
        let home = home_of_user(process);
        process.enter(&home);
        process.run_in_shell(&Text::join(command, " "));
    } else if call.row.name() == "ssh" {
        let place = Elsewhere { name: format!("on {}", named_host(host)), disk: OwnDisk::Lasting, mounts: Vec::new() };
        run_elsewhere(process, &place, Input::passed_if(!call.has(NO_INPUT)), &mut |process| match command {
            [] => from_input(process, Language::Sh, &[]),
            _ => process.run_in_shell(&Text::join(command, " ")),
        });
    }
    process.print(&download());
}
