//! `sudo` and `doas`.

use crate::process::Process;
use crate::programs::common::files::edit;
use crate::programs::common::shells::command_or_shell;
use crate::programs::row::wrapper;
use crate::programs::{Call, Flag, Role, Row};

const EDIT: Flag = Flag::new("-e --edit");

pub const ROWS: &[Row] = &[
    wrapper("sudo sudoedit", "sudo -u root A=1 rm notes.txt")
        .options(&[("-D= --chdir=", Role::Enter), ("-l -v -K --list --validate", Role::DryRun)])
        .flags(&[EDIT])
        .also(
            "-u= -g= -h= -p= -r= -t= -C= -T= -U= -R= -s -i --user= --group= --host= --prompt= --role= --type= \
               --close-from= --command-timeout= --other-user= --chroot= --shell --login",
        )
        .model(run),
    wrapper("doas", "doas -u root rm notes.txt").also("-u= -C= -a= -s").model(run),
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.has(EDIT) || call.name() == "sudoedit" {
        return call.operands.iter().for_each(|file| edit(process, file));
    }
    command_or_shell(process, call);
}
