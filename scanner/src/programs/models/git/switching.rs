//! What `git checkout` and `git switch` have in common.

use crate::loss::Switching;
use crate::programs::{Call, Flag, Role};
use crate::text::Text;

pub const TRACK: Flag = Flag::new("-t --track?");
pub const NEW_BRANCH: Flag = Flag::new("-b=");
pub const RESET_BRANCH: Flag = Flag::new("-B=");
pub const CREATE: Flag = Flag::new("-c= --create=");
pub const FORCE_CREATE: Flag = Flag::new("-C= --force-create=");
pub const ORPHAN: Flag = Flag::new("--orphan=");
pub const FORCE: Flag = Flag::new("-f --force").role(Role::Negatable);
pub const DISCARD_CHANGES: Flag = Flag::new("--discard-changes").role(Role::Negatable);
pub const MERGE: Flag = Flag::new("-m --merge");
pub const DETACH: Flag = Flag::new("-d --detach");
pub const RECURSE_SUBMODULES: Flag = Flag::new("--recurse-submodules?").role(Role::Negatable);

pub fn switching(call: &Call<'_>, target: Option<&Text>) -> Switching {
    let tracked = target.filter(|_| call.has(TRACK)).and_then(|own| Some(own.split_once('/')?.1));
    Switching {
        target: target.map(|own| own.value.clone()),
        new_branch: call
            .value([NEW_BRANCH, RESET_BRANCH, CREATE, FORCE_CREATE, ORPHAN])
            .map(|own| &**own)
            .or(tracked)
            .map(str::to_owned),
        resets_branch: call.has([RESET_BRANCH, FORCE_CREATE]),
        discards_changes: call.has([FORCE, DISCARD_CHANGES]),
        merges: call.has(MERGE),
        detaches: call.has(DETACH),
        is_orphan: call.has(ORPHAN),
        recurses: call.has(RECURSE_SUBMODULES),
    }
}
