//! `sftp`, `ftp` and their kin.

use crate::process::{Detail, Process};
use crate::programs::common::network::{download, send_by_roles};
use crate::programs::common::streams::read_all;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{ANY, Text};

const BATCH_FILE: Flag = Flag::new("-b=");
const COMMANDS: Flag = Flag::new("-e= -c=");

pub const ROWS: &[Row] = &[row("sftp ftp lftp tftp", "sftp -b /dev/null sink.invalid")
    .options(&[("-i= -F=", Role::Use)])
    .flags(&[BATCH_FILE, COMMANDS])
    .also("-P= -o= -u=")
    .model(run)];

/// ftp and its kin take commands, of which `put` and `get` name local files.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let batch: Vec<Text> = call.values(BATCH_FILE).cloned().collect();
    let mut script = read_all(process, &batch, Detail::Exact);
    call.values(COMMANDS).for_each(|commands| script.push(&commands.with(format!("\n{}", commands.value))));
    let host = call.operands.first().cloned().unwrap_or_else(|| Text::new(ANY));
    for line in script.split(['\n', ';']) {
        let mut files =
            line.split_whitespace().skip(1).filter(|word| !word.starts_with('-')).map(|word| script.with(word));
        match line.split_whitespace().next() {
            Some("put" | "mput" | "send") => {
                files.next().iter().for_each(|file| send_by_roles(process, &host, &[(Role::Upload, file)]))
            }
            Some("get") => files.last().iter().for_each(|file| process.write(file, &download())),
            _ => {}
        }
    }
}
