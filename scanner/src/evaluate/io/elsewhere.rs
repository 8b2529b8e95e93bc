//! Code that runs on another machine or in a container. Its paths are read as lying under a root that no disk has,
//! except for what is mounted from here. Of what it does there, only what is grave on any disk counts.

use std::rc::Rc;

use crate::effect::{Action, Change, Effect, Hazard, Nature, Reach, is_disk};
use crate::evaluate::Shell;
use crate::loss::{Choice, Copied, Deed, Transfer, may_hold_data};
use crate::process::{Elsewhere, Follow, Mount, Mounted, OwnDisk};
use crate::text::{ANY, FRESH, Text, is_open};
use crate::{path, pattern};

/// Stands for the home there.
const HOME: &str = "/~";
const VOLUMES: &str = "/volume:";

pub struct Abroad {
    /// Stands for `/` there.
    root: String,
    name: String,
    disk: OwnDisk,
    mounts: Vec<Mount>,
}

/// Whether a resolved path is on a disk that cannot be seen.
pub fn is_abroad(path: &str) -> bool {
    path.strip_prefix('/').and_then(|rest| rest.strip_prefix(FRESH)).is_some_and(|rest| rest.starts_with('@'))
}

impl Abroad {
    pub fn name(&self) -> &str {
        &self.name
    }

    fn source_of(&self, mount: &Mount) -> String {
        match &mount.source {
            Mounted::Path(path) => path.to_string(),
            Mounted::Volume(name) => format!("{}{VOLUMES}{name}", self.root),
        }
    }

    /// Where a path of this code is. Resolved paths come back as words, so one that is translated already stays.
    pub fn translated(&self, absolute: &str) -> String {
        if path::within(absolute, &self.root).is_some() || absolute.starts_with("/dev/") {
            return absolute.into();
        }
        let absolute = path::tidy(absolute);
        let mut nearest = (0, [&*self.root, &absolute].concat());
        for mount in &self.mounts {
            let source = self.source_of(mount);
            for top in [&source, &mount.target] {
                if let Some(rest) = path::within(&absolute, top).filter(|_| top.len() > nearest.0) {
                    nearest = (top.len(), path::join(&source, rest));
                }
            }
        }
        nearest.1
    }

    /// Whether a change at a resolved path is made to what is mounted from here.
    fn writes_through(&self, path: &str) -> bool {
        let holds = |mount: &&Mount| matches!(&mount.source, Mounted::Path(top) if path::within(path, top).is_some());
        let nearest = self.mounts.iter().filter(holds).max_by_key(|mount| self.source_of(mount).len());
        nearest.is_some_and(|mount| !mount.is_read_only) && path::within(path, &self.root).is_none()
    }

    /// In words, the data that may be gone if this resolved path is.
    fn data_at(&self, path: &str, is_sweep: bool) -> Option<String> {
        let own = path.strip_prefix(&self.root)?;
        if let Some(inside) = own.strip_prefix(VOLUMES) {
            let (volume, rest) = inside.split_once('/').unwrap_or((inside, ""));
            let is_writable =
                |mount: &Mount| !mount.is_read_only && path::within(path, &self.source_of(mount)).is_some();
            let is_lost = self.mounts.iter().any(is_writable) && may_hold_data(&format!("/{rest}"), is_sweep);
            return is_lost.then(|| format!("/{rest} in the volume {volume}"));
        }
        let is_lost = self.disk == OwnDisk::Lasting && !own.contains(FRESH) && may_hold_data(own, is_sweep);
        let shown =
            own.strip_prefix('/').filter(|_| own.starts_with(HOME)).unwrap_or(if own.is_empty() { "/" } else { own });
        is_lost.then(|| format!("{shown} {}", self.name))
    }

    /// What an effect of this code comes to, if anything.
    fn effect_here(&self, action: Action) -> Option<Action> {
        let has_paths = self.mounts.iter().any(|mount| matches!(mount.source, Mounted::Path(_)));
        let is_lasting = self.disk == OwnDisk::Lasting;
        let wipes = |disk: &str| Action::Hazard(Hazard::WipeElsewhere, format!("{disk} {}", self.name));
        let counts = match &action {
            Action::Change { change: Change::Write, path, .. } if is_disk(path) => {
                return is_lasting.then(|| wipes(path));
            }
            Action::Hazard(Hazard::FormatDisk, disk) => return is_lasting.then(|| wipes(disk)),
            Action::Hazard(Hazard::ShutDown | Hazard::ReplaceCrontab, _) => is_lasting,
            Action::Hazard(
                Hazard::WipeDatabase
                | Hazard::DeleteInCloud
                | Hazard::DeleteVolume
                | Hazard::WipeElsewhere
                | Hazard::Publish,
                _,
            ) => true,
            Action::Change { path, .. } | Action::CheckOut { path, .. } | Action::Hand(path) => {
                self.writes_through(path)
            }
            Action::Read(path) => !is_abroad(path),
            Action::Show(_) | Action::Commit { .. } | Action::Send { .. } => has_paths,
            Action::Hazard(..) | Action::Lose(..) | Action::Unknown(_) => false,
        };
        counts.then_some(action)
    }
}

impl Shell<'_> {
    pub fn elsewhere(&mut self, place: &Elsewhere, work: impl FnOnce(&mut Self)) {
        let (name, mounts) = (place.name.clone(), place.mounts.clone());
        let abroad = Rc::new(Abroad { root: format!("/{FRESH}@{}", self.scope.depth), name, disk: place.disk, mounts });
        let (effects, commands) = (self.trace.effects.len(), self.trace.commands.len());
        self.in_child(|shell| {
            shell.scope.abroad = Some(abroad.clone());
            shell.clear_environment();
            shell.state.definitions = Default::default();
            // What is set there is not known.
            shell.state.options.unread_code = true;
            shell.export("HOME", Text::new(HOME));
            shell.enter(HOME);
            work(shell);
        });
        for effect in self.trace.effects.split_off(effects) {
            self.trace.effects.extend(abroad.effect_here(effect.action.clone()).map(|own| Effect::like(&effect, own)));
        }
        // No sandbox here could hold them.
        self.trace.commands[commands..].iter_mut().for_each(|command| command.nature = Nature::Understood);
    }

    /// The deed for the ledger, which knows only this machine's files. A loss elsewhere is reported at once.
    pub fn as_it_bears_on_this_machine(&mut self, deed: Deed, about: &Text) -> Option<Deed> {
        let Some(abroad) = self.scope.abroad.clone() else { return Some(deed) };
        let (path, reach, choice) = match &deed {
            Deed::Meet | Deed::Absent(_) => return Some(deed),
            // What seems not to be there may be.
            Deed::Never => return None,
            Deed::Edit(path) | Deed::Include { into: path, .. } => return abroad.writes_through(path).then_some(deed),
            Deed::Git(call) => {
                return (abroad.writes_through(&call.directory) && !is_abroad(&call.directory)).then_some(deed);
            }
            Deed::Copy(Copied { to, .. }) if abroad.writes_through(to) => return Some(deed),
            Deed::Copy(Copied { from, transfer, source_choice, .. }) => {
                let is_taken = *transfer == Transfer::Move && abroad.writes_through(from);
                return is_taken.then(|| Deed::Remove(from.clone(), Reach::Tree, *source_choice));
            }
            Deed::Empty(path, choice) => (path, Reach::Entry, *choice),
            Deed::Remove(path, reach, choice) => (path, *reach, *choice),
        };
        if !is_abroad(path) {
            return abroad.writes_through(path).then_some(deed);
        }
        let name = path::base_name(path);
        let is_sweep = matches!(deed, Deed::Remove(..))
            && (reach == Reach::Tree || name.contains(ANY) && choice == Choice::Swept || pattern::is_pattern(name));
        // A path that is mounted from the machine outside is judged as that one's.
        let data = abroad.data_at(path, is_sweep).or_else(|| {
            let outer = path.split_once('@')?.1.trim_start_matches(|c: char| c.is_ascii_digit());
            (abroad.writes_through(path) && may_hold_data(outer, is_sweep)).then(|| outer.to_owned())
        });
        if let Some(data) = data.filter(|_| !self.state.files.has(path) || is_open(path)) {
            let hazard = if choice == Choice::BySql { Hazard::WipeDatabase } else { Hazard::WipeElsewhere };
            self.effect(Action::Hazard(hazard, data), about);
        }
        None
    }

    /// Deleting a tree there also empties all that is mounted in it.
    pub fn delete_mounts_under(&mut self, tree: &Text) {
        let Some(abroad) = self.scope.abroad.clone() else { return };
        let resolved = self.resolve(tree, Follow::Parents);
        let Some(top) = resolved.strip_prefix(&abroad.root).filter(|top| !is_open(top) && !top.starts_with(VOLUMES))
        else {
            return;
        };
        let is_hit = |above: &str| above == top || pattern::matches(top, above);
        for mount in &abroad.mounts {
            if top.len() <= 1 || path::ancestors(&mount.target).any(is_hit) {
                self.delete(&tree.with(abroad.source_of(mount)), Reach::Tree);
            }
        }
    }
}
