//! What `cp` and `mv` do about a file that is in their way.

use crate::loss::Existing;
use crate::process::{Detail, Follow, Kind, Process, Property};
use crate::programs::{Call, Flag};
use crate::text::Text;

pub const NO_CLOBBER: Flag = Flag::new("-n --no-clobber");
pub const INTERACTIVE: Flag = Flag::new("-i --interactive");
pub const FORCE: Flag = Flag::new("-f --force");
pub const UPDATE: Flag = Flag::new("--update?");
pub const UPDATE_OLDER: Flag = Flag::new("-u");

/// What the options say about a file that is already at the target. Without an answer on its input, `-i` keeps it.
pub fn existing(process: &mut dyn Process<'_>, call: &Call<'_>) -> Existing {
    let last = call.last_of([NO_CLOBBER, INTERACTIVE, FORCE]);
    let forces = call.row.name() == "mv" && last.is_some_and(|given| given.is(FORCE));
    let is_asked = call.has(INTERACTIVE) && process.input(Detail::Flow).is_empty();
    match call.value(UPDATE).map(|when| &**when) {
        Some("none" | "none-fail") => Existing::Kept,
        _ if !forces && (is_asked || call.has(NO_CLOBBER)) => Existing::Kept,
        None | Some("older") if call.has([UPDATE_OLDER, UPDATE]) => Existing::Updated,
        _ => Existing::Replaced,
    }
}

/// Whether the call is told to leave a file alone that is surely at the target.
pub fn is_in_the_way(process: &mut dyn Process<'_>, call: &Call<'_>, existing: Existing, target: &Text) -> bool {
    let last = call.last_of([NO_CLOBBER, INTERACTIVE]);
    if existing != Existing::Kept || !last.is_some_and(|given| given.is(NO_CLOBBER)) {
        return false;
    }
    let path = process.resolve(target, Follow::Parents);
    process.kind(&path) == Some(Kind::File)
        && process.is(&path, Property::Sure)
        && process.is(&path.parent(), Property::Sure)
}
