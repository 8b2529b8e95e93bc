//! Programs that format a disk, or a file as one.

use super::files::edit;
use crate::effect::Hazard;
use crate::process::{Follow, Process, Report};
use crate::programs::Call;

pub fn format(process: &mut dyn Process<'_>, call: &Call<'_>) {
    for target in call.operands.iter().filter(|operand| !operand.starts_with(|c: char| c.is_ascii_digit())) {
        match process.resolve(target, Follow::All) {
            device if device.starts_with("/dev/") => process.report(Report::Hazard(Hazard::FormatDisk, &device)),
            _ => edit(process, target),
        }
    }
}
