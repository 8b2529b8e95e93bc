//! `ssh-keygen`.

use crate::process::Process;
use crate::programs::common::environment::home_of_user;
use crate::programs::row::{Output, row};
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{ANY, Text};

const MAKES_NO_KEY: Flag = Flag::new("-l -y -e -i -L -B -Q -F= -R= -H");
const KEY_FILE: Flag = Flag::new("-f=");

pub const ROWS: &[Row] = &[row("ssh-keygen", "ssh-keygen -q -t ed25519 -N '' -f build/key")
    .operands(&[Role::Text])
    .prints(Output::Nothing)
    .flags(&[MAKES_NO_KEY, KEY_FILE])
    .also("-t= -b= -C= -N= -P= -E= -m=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.has(MAKES_NO_KEY) {
        return process.print(&Text::new(ANY));
    }
    let home = home_of_user(process);
    let key = call.value(KEY_FILE).cloned().unwrap_or_else(|| Text::new(format!("{}/.ssh/id_ed25519", home.value)));
    process.write(&key, &Text::new(ANY));
    process.write(&key.with(format!("{}.pub", key.value)), &Text::new(ANY));
}
