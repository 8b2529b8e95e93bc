//! What one call would do to files, as far as a session has to know.

use foldhash::{HashMap, HashSet};

use crate::disk::SpelledDisk;
use crate::effect::{Action, Change, Effect, Nature, Reach, Standing, Trace};
use crate::loss::{Copied, Deed};
use crate::path;
use crate::text::{ANY, FRESH, NAME};

/// What a call would do to files. [`Session::record`](super::Session::record) takes it.
#[derive(Clone)]
pub struct Footprint {
    pub(super) disk: SpelledDisk,
    pub(super) root: String,
    pub(super) touches: Vec<Touch>,
    /// The files that it leaves a secret in, sorted.
    pub(super) secret_copies: Vec<String>,
    /// The databases, tables and volumes that it makes.
    pub(super) made: Vec<String>,
    /// Where the call starts, if it runs code that may make files of any name.
    pub(super) opaque_in: Option<String>,
    /// It may bring content back under names that cannot be told, or was not followed to its end.
    pub(super) is_obscure: bool,
}

/// Paths are resolved, and may have holes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Touch {
    Read(String),
    /// Code that cannot be read gets the path, and may read, make or save it.
    Hand(String),
    MakeDirectory(String),
    /// Files of unknown names are put into the directory.
    Fill(String),
    /// What was in the file stays there, more or less.
    Edit(String),
    Write(String),
    /// The path gets what the same program takes away from these others.
    MoveTo(String, Vec<String>),
    Delete(String),
}

/// A program that moves more than this many files into one is not followed.
const MOST_MOVED: usize = 16;

impl Footprint {
    pub(crate) fn of(trace: &Trace, disk: SpelledDisk, root: &str, directory: &str) -> Self {
        let effects = || trace.effects.iter().filter(|effect| effect.standing != Standing::Guessed);
        let mut removals = Removals::default();
        effects().for_each(|effect| removals.add(effect));
        let replaced = trace.ledger.steps.iter().filter_map(|step| match &step.effect.action {
            Deed::Empty(path, _) | Deed::Copy(Copied { to: path, .. }) => Some(path.as_str()),
            Deed::Meet
            | Deed::Never
            | Deed::Absent(_)
            | Deed::Edit(_)
            | Deed::Remove(..)
            | Deed::Include { .. }
            | Deed::Git(_) => None,
        });
        let (replaced, mut seen) = (replaced.collect(), HashSet::default());
        let touches = effects().filter_map(|effect| touch(effect, &removals, &replaced));
        let touches: Vec<Touch> = touches.filter(|touch| seen.insert(touch.clone())).collect();
        let runs_unknown = trace.commands.iter().any(|command| command.nature == Nature::Opaque);
        let is_obscure = trace.commands.iter().any(|command| unstashes(&command.arguments))
            || touches.iter().any(|touch| matches!(touch, Touch::MoveTo(_, from) if from.len() > MOST_MOVED))
            || effects()
                .any(|effect| matches!(effect.action, Action::Unknown(_)) && effect.standing == Standing::Stated);
        let mut secret_copies: Vec<String> = trace.secret_copies.iter().map(|file| shape(file)).collect();
        secret_copies.sort_unstable();
        Self {
            disk,
            root: root.into(),
            touches,
            secret_copies,
            made: trace.made.clone(),
            opaque_in: runs_unknown.then(|| directory.into()),
            is_obscure,
        }
    }
}

/// Whether git would make files anew from a stash, which may be the person's.
fn unstashes(arguments: &[String]) -> bool {
    arguments.first().is_some_and(|program| path::base_name(program).starts_with("git"))
        && arguments.iter().any(|word| word.ends_with("stash"))
        && !arguments.iter().any(|word| matches!(word.as_str(), "list" | "show"))
}

/// What each command deletes: all of it, and by the last name in the path.
#[derive(Default)]
struct Removals<'t>(HashMap<(Option<usize>, Option<&'t str>), Vec<&'t str>>);

impl<'t> Removals<'t> {
    fn add(&mut self, effect: &'t Effect) {
        if let Action::Change { change: Change::Delete, path, .. } = &effect.action {
            for name in [None, Some(path::base_name(path))] {
                self.0.entry((effect.command, name)).or_default().push(path);
            }
        }
    }

    /// What a command that writes `target` may be moving there. `mv` and `gzip` keep the name or add to it.
    fn moved_to(&self, target: &'t str, command: Option<usize>) -> Option<Vec<String>> {
        let name = path::base_name(target);
        let names = [Some(name), name.rsplit_once('.').map(|(stem, _)| stem), None];
        let removed = names.into_iter().find_map(|name| self.0.get(&(command, name)))?;
        Some(removed.iter().take(MOST_MOVED + 1).map(|path| shape(path)).collect())
    }
}

fn touch<'t>(effect: &'t Effect, removals: &Removals<'t>, replaced: &HashSet<&str>) -> Option<Touch> {
    let (change, path, reach) = match &effect.action {
        Action::Read(path) => return is_file(path).then(|| Touch::Read(shape(path))),
        Action::Hand(path) => return is_file(path).then(|| Touch::Hand(shape(path))),
        Action::Change { change, path, reach } if is_file(path) => (*change, path, *reach),
        Action::CheckOut { change, path, is_named: true } => (*change, path, Reach::Entry),
        Action::CheckOut { .. } | Action::Lose(..) => return None,
        Action::Change { .. }
        | Action::Show(_)
        | Action::Commit { .. }
        | Action::Send { .. }
        | Action::Hazard(..)
        | Action::Unknown(_) => {
            return None;
        }
    };
    Some(match (change, reach) {
        (Change::Metadata, _) => return None,
        (Change::Delete, _) => Touch::Delete(shape(path)),
        (Change::MakeDirectory, Reach::Entry) => Touch::MakeDirectory(shape(path)),
        (Change::Write | Change::MakeDirectory, Reach::Inside) => Touch::Fill(shape(path)),
        (Change::Write | Change::MakeDirectory, _) => match removals.moved_to(path, effect.command) {
            Some(from) => Touch::MoveTo(shape(path), from),
            None if replaced.contains(path.as_str()) => Touch::Write(shape(path)),
            None => Touch::Edit(shape(path)),
        },
    })
}

fn is_file(path: &str) -> bool {
    path.starts_with(['/', ANY]) && !path.starts_with("/dev/")
}

/// A fresh name matches no name that was there before the call, but afterwards it is just some name. A crowd, which
/// is a sign and a number between two of those holes, may be any path.
fn shape(path: &str) -> String {
    let mut pieces = path.split(FRESH);
    let mut shape = pieces.next().unwrap_or_default().to_owned();
    while let Some(piece) = pieces.next() {
        let is_crowd = piece.strip_prefix('+').is_some_and(|number| number.parse::<usize>().is_ok());
        match is_crowd.then(|| pieces.next()).flatten() {
            Some(rest) => shape.extend([ANY].into_iter().chain(rest.chars())),
            None => shape.extend([NAME].into_iter().chain(piece.chars().skip_while(char::is_ascii_digit))),
        }
    }
    shape
}
