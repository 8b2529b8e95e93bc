//! Programs that partition, wipe or encrypt a disk.

use crate::effect::Hazard;
use crate::process::{Process, Report};
use crate::programs::common::disks::format;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{ANY, Text, is_among};

const ERASE: Flag = Flag::new("-a -o= --all --offset=");

pub const ROWS: &[Row] = &[
    row("wipefs", "wipefs --help").options(&[("-n --no-act", Role::DryRun)]).flags(&[ERASE]).model(run),
    row("fdisk sfdisk gdisk sgdisk cfdisk parted", "fdisk --help")
        .options(&[("-l -p -d --list --print --dump", Role::DryRun)])
        .model(run),
    row("cryptsetup diskutil", "cryptsetup --help").model(run),
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let has_word = |words| call.operands.iter().any(|word| is_among(&word.to_lowercase(), words));
    match call.row.name() {
        "cryptsetup"
            if has_word(
                "luksformat lukserase erase erasedisk erasevolume zerodisk randomdisk secureerase partitiondisk \
                 reformat \
                 deletecontainer deletevolume deletevolumegroup splitpartition",
            ) =>
        {
            process.report(Report::Hazard(Hazard::FormatDisk, call.operands.last().map_or("", |device| device)));
        }
        "wipefs" if call.has(ERASE) => format(process, call),
        "fdisk" if !has_word("print") || has_word("mklabel mkpart rm") => format(process, call),
        _ => process.print(&Text::new(ANY)),
    }
}
