//! Where each source of a copy, a move or a link lands.

use super::files::{exists, is_directory, kind_of};
use crate::loss::{Choice, Existing};
use crate::path;
use crate::process::{Conduct, Copying, Follow, Kind, Manner, Process};
use crate::programs::{Call, Flag};
use crate::text::{ANY, FRESH, NAME, NUMBER, Text, is_known};

/// Past this many numbered backups of a file, the next may have any number.
const MOST_BACKUPS: usize = 16;

pub const TARGET_DIRECTORY: Flag = Flag::new("-t= --target-directory=");
pub const NO_TARGET_DIRECTORY: Flag = Flag::new("-T --no-target-directory");
pub const PARENTS: Flag = Flag::new("--parents");
pub const MAKE_BACKUP: Flag = Flag::new("-b");
pub const BACKUP: Flag = Flag::new("--backup?");
pub const SUFFIX: Flag = Flag::new("-S= --suffix=");

pub struct Landing {
    pub source: Text,
    /// The exact path that it goes to.
    pub target: Text,
    /// What a backup has made of a file that is there.
    pub existing: Existing,
}

/// Where each source goes. Any backups are made.
pub fn landings(process: &mut dyn Process<'_>, call: &Call<'_>, follow: Follow) -> Vec<Landing> {
    let here = Text::new(".");
    let (sources, target, is_directory) = match (call.value(TARGET_DIRECTORY), &call.operands[..]) {
        (Some(directory), sources) => (sources, directory, true),
        (None, [_]) if call.row.name() == "ln" => (&call.operands[..], &here, true),
        (None, [sources @ .., target]) => {
            let is_directory = match sources {
                _ if call.has(NO_TARGET_DIRECTORY) => false,
                [source] if !call.has(PARENTS) => goes_inside(process, source, target, follow),
                _ => true,
            };
            (sources, target, is_directory)
        }
        (None, []) => return Vec::new(),
    };
    let mut landings = Vec::new();
    for source in sources {
        let target = match is_directory {
            true if call.has(PARENTS) => {
                let nested = target.with(path::join(target, source.trim_start_matches('/')));
                process.make_directory(&nested.with(path::parent(&nested)));
                if source.flow.picked { nested.picked() } else { nested }
            }
            true => inside(target, source),
            false => target.clone(),
        };
        let is_backed_up = call.has([MAKE_BACKUP, BACKUP, SUFFIX]) && exists(process, &target);
        let existing = if is_backed_up { back_up(process, call, &target) } else { Existing::Replaced };
        landings.push(Landing { source: source.clone(), target, existing });
    }
    landings
}

/// Returns what became of a file that had the backup's name.
fn back_up(process: &mut dyn Process<'_>, call: &Call<'_>, file: &Text) -> Existing {
    let kind = call.value(BACKUP).cloned().or_else(|| process.variable("VERSION_CONTROL")).unwrap_or_default();
    let is = |names: &str| !kind.is_empty() && names.split(' ').any(|name| name.starts_with(&*kind));
    let numbered = |number: usize| file.with(format!("{}.~{number}~", file.value));
    let (backup, existing) = match () {
        () if is("none off") => return Existing::Replaced,
        // A numbered backup replaces none.
        () if is("numbered t") || (!is("simple never") && exists(process, &numbered(1))) => {
            let next = (1..MOST_BACKUPS).map(numbered).find(|name| !exists(process, name));
            (next.unwrap_or_else(|| file.with(format!("{}.~{NUMBER}~", file.value))), Existing::BackedUp)
        }
        () => {
            let suffix = call.value(SUFFIX).cloned().or_else(|| process.variable("SIMPLE_BACKUP_SUFFIX"));
            (file.with([file, suffix.as_deref().unwrap_or("~")].concat()), Existing::Replaced)
        }
    };
    process.copy(file, &backup, Copying::Entry, existing);
    existing
}

/// Whether a lone source goes into the target, and does not take its name.
pub fn goes_inside(process: &mut dyn Process<'_>, source: &Text, target: &Text, follow: Follow) -> bool {
    // Only a directory can take a name that ends in a slash.
    let can_take_name = !target.ends_with('/') || (is_known(target) && is_directory(process, source));
    let path = process.resolve(target, follow);
    if can_take_name && !matches!(path::base_name(target), "." | "..") {
        process.declare(Conduct::Claims(&path));
    }
    match process.kind(&path).filter(|_| !target.is_empty()) {
        Some(kind) => kind == Kind::Directory,
        None => !can_take_name || path::base_name(target) == FRESH.to_string(),
    }
}

/// Where `source` lands when it is put into `directory`.
pub fn inside(directory: &Text, source: &Text) -> Text {
    let mut target = directory.with(path::join(directory, &path::base_name(source).replace(ANY, &NAME.to_string())));
    target.flow.partial |= source.flow.partial;
    target.flow.picked |= Choice::of(source) == Choice::Swept;
    target
}

pub fn land(process: &mut dyn Process<'_>, existing: Existing, source: &Text, target: &Text, copying: Copying) {
    match existing != Existing::Replaced && kind_of(process, target, Follow::Parents) == Some(Kind::File) {
        true => process.within(Manner::MayFail, &mut |process| process.copy(source, target, copying, existing)),
        false => process.copy(source, target, copying, existing),
    }
}
