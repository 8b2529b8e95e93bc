//! The options that `ssh` shares with the programs that copy through it.

use crate::process::Process;
use crate::programs::{Call, Flag};
use crate::text::is_among;

pub const SETTING: Flag = Flag::new("-o=");

/// Runs the local commands among ssh's `-o` options.
pub fn ssh_options(process: &mut dyn Process<'_>, call: &Call<'_>) {
    for option in call.values(SETTING) {
        let (key, value) = option.split_once(['=', ' ']).unwrap_or_default();
        if is_among(&key.to_lowercase(), "proxycommand localcommand knownhostscommand") {
            process.run_in_shell(&option.with(value));
        }
    }
}
