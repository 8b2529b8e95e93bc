//! What `git branch` and `git tag` have in common.

use super::place::perform;
use crate::loss::Operation;
use crate::process::Process;
use crate::programs::{Call, Flag, Role};

pub const FORCE: Flag = Flag::new("-f --force").role(Role::Negatable);
pub const LIST: Flag = Flag::new("-l --list");
pub const BRANCH_QUERY: Flag = Flag::new("-a --all --verbose --set-upstream-to= --unset-upstream --edit-description");
pub const REMOTES: Flag = Flag::new("-r --remotes");
pub const QUERY: Flag = Flag::new("-v --contains --no-contains --points-at -u=");
pub const MERGED: Flag = Flag::new("--merged");
pub const NO_MERGED: Flag = Flag::new("--no-merged");
pub const SHOW_CURRENT: Flag = Flag::new("--show-current");
pub const SHOW_TAGS: Flag = Flag::new("-n? --verify");

pub fn delete(process: &mut dyn Process<'_>, call: &Call<'_>, folder: &str, is_forced: bool) {
    for name in &call.operands {
        perform(process, Operation::DeleteReference { name: [folder, name].concat(), is_forced });
    }
}

pub fn create(process: &mut dyn Process<'_>, call: &Call<'_>, folder: &str) {
    if let Some(name) = call.operands.first().filter(|_| {
        call.has(FORCE) || !call.has([LIST, BRANCH_QUERY, REMOTES, QUERY, MERGED, NO_MERGED, SHOW_CURRENT, SHOW_TAGS])
    }) {
        let revision = call.operands.get(1).map_or("HEAD", |own| own).to_owned();
        perform(
            process,
            Operation::SetReference { name: [folder, name].concat(), revision, is_forced: call.has(FORCE) },
        );
    }
}
