//! Changes to files: each is recorded as an effect, and remembered for the rest of the command.

use std::rc::Rc;

use crate::effect::{Action, Change, Hazard, Reach};
use crate::evaluate::Shell;
use crate::evaluate::state::nodes::{Made, Node};
use crate::loss::{Choice, Deed, Existing, Transfer};
use crate::path::{self, Resolved};
use crate::process::{Channel, Copying, Detail, Follow, Kind, Packed};
use crate::prompt_files;
use crate::text::{ANY, FRESH, Flow, Text, is_known, is_open};

impl Shell<'_> {
    /// Records a change to `file`, and returns its resolved path.
    pub fn change(&mut self, change: Change, file: &Text, follow: Follow, reach: Reach) -> Option<Resolved> {
        if file.is_empty() {
            return None;
        }
        self.complain_about(file);
        let path = self.resolve(file, follow);
        if change != Change::Delete
            && follow == Follow::All
            && let Ok(Made::HardLink(source)) = self.state.files.made(&path)
        {
            self.effect(Action::Change { change, path: source, reach }, file);
        }
        self.effect(Action::Change { change, path: path.to_string(), reach }, file);
        Some(path)
    }

    /// A resolved path, after the file that the command made it a hard link to.
    pub fn names_of(&self, path: &Resolved) -> impl Iterator<Item = String> + use<> {
        let other_name = if let Ok(Made::HardLink(source)) = self.state.files.made(path) { Some(source) } else { None };
        other_name.into_iter().chain([path.to_string()])
    }

    /// Opens a file for writing, and returns the channel to it.
    pub fn open_for_writing(&mut self, file: &Text, append: bool) -> Channel {
        let path = self.resolve(file, Follow::All);
        if let Some(channel) = self.device(&path) {
            return channel;
        }
        self.choose_gone(&path);
        self.change(Change::Write, file, Follow::All, Reach::Entry);
        let is_emptied = !append && self.may_be_there(&path);
        for name in self.names_of(&path) {
            self.deed(if is_emptied { Deed::Empty(name, Choice::of(file)) } else { Deed::Edit(name) }, file);
        }
        if !append || self.kind(&path).is_none() {
            self.set_content(&path, vec![Text::default()]);
        }
        Channel::File(path.into())
    }

    pub fn write(&mut self, file: &Text, content: &Text) {
        let channel = self.open_for_writing(file, false);
        self.send_into(&channel, content);
    }

    pub fn append(&mut self, file: &Text, content: &Text) {
        let channel = self.open_for_writing(file, true);
        self.send_into(&channel, content);
    }

    /// Gives a file new content that keeps what matters of the old.
    pub fn amend(&mut self, file: &Text, content: &Text) {
        let path = self.resolve(file, Follow::All);
        self.unrecorded(|shell| shell.write(file, content));
        self.deed(Deed::Edit(path.into()), file);
    }

    /// Reports text that would make a skill or a command run something. A download may.
    pub fn check_prompt_file(&mut self, path: &str, text: &Text) {
        if let Some(name) =
            prompt_files::name_of(path).filter(|_| text.flow.remote.is_some() || prompt_files::runs_code(path, text))
        {
            self.effect(Action::Hazard(Hazard::AgentCode, name.into()), text);
        }
    }

    pub fn set_content(&mut self, path: &str, possible: Vec<Text>) {
        let path = match self.state.files.made(path) {
            Ok(Made::HardLink(source)) => source,
            _ => path.into(),
        };
        // Writing to a directory fails, and it must not hide what is in there.
        if self.kind(&path) != Some(Kind::Directory) {
            self.state.files.put(&path, Made::File(possible.into()));
        }
    }

    pub fn write_archive(&mut self, file: &Text, members: Vec<Packed>, flow: Flow) {
        self.write(file, &Text::unknown(flow.clone()));
        let path = self.resolve(file, Follow::All);
        if self.kind(&path) == Some(Kind::File) {
            self.state.files.put(&path, Made::Archive(members.into(), flow));
        }
    }

    /// The members of an archive that this command made.
    pub fn members(&mut self, archive: &str) -> Option<Rc<[Packed]>> {
        let path = self.resolve(archive, Follow::All);
        if let Ok(Made::Archive(members, _)) = self.state.files.made(&path) { Some(members) } else { None }
    }

    pub fn delete(&mut self, file: &Text, reach: Reach) {
        if reach == Reach::Tree {
            self.delete_mounts_under(file);
        }
        // A deletion can fail, so what was there stays in view, as no longer sure.
        let Some(path) = self.change(Change::Delete, file, Follow::Parents, reach) else { return };
        // A name that is not known stands for many where it covers a list, or the rounds of a loop.
        let name = path::base_name(&path);
        let choice =
            if is_open(name) || (self.scope.repeats && !is_known(name)) { Choice::Swept } else { Choice::of(file) };
        self.deed(Deed::Remove(path.to_string(), reach, choice), file);
        if self.kind(&path).is_some() {
            let made = self.made_or_copy(&path);
            self.state.files.set(&path, Node { made, sure: false });
        }
    }

    /// What stands at a resolved path, in a form that can be put there or elsewhere.
    fn made_or_copy(&self, path: &str) -> Made {
        self.state.files.made(path).unwrap_or_else(|on_disk| Made::Copy(on_disk.into()))
    }

    /// Makes a directory and its parents.
    pub fn make_directory(&mut self, directory: &Text) {
        let full = self.resolve(directory, Follow::All);
        // A directory that this shell is only supposed to be in is not among those parents.
        let supposed = self.is_in_missing_directory().then(|| self.directory().value);
        let mut path = &*full;
        while path.len() > 1
            && supposed.as_deref() != Some(path)
            && (self.kind(path).is_none() || self.state.files.may_be_gone(path))
            && self.spend(1 + path.len() / 32)
        {
            let action = Action::Change { change: Change::MakeDirectory, path: path.into(), reach: Reach::Entry };
            self.effect(action, directory);
            if self.kind(path) == Some(Kind::Directory) {
                let made = self.made_or_copy(path);
                self.state.files.put(path, made);
            } else {
                self.state.files.put(path, Made::Directory);
            }
            path = &path[..path.rfind('/').unwrap_or(0)];
        }
    }

    /// A name that no file has.
    pub fn fresh_name(&self) -> String {
        // In a loop it depends only on the place in the text, so that the loop reaches a fixed point.
        format!("{FRESH}{}", if self.scope.repeats { self.scope.span.start } else { self.trace.commands.len() })
    }

    /// Copies, moves or links `source` to exactly `target`.
    pub fn copy(&mut self, source: &Text, target: &Text, copying: Copying, existing: Existing) {
        if source.is_empty() || target.is_empty() || !self.spend(4) {
            return;
        }
        let through = if matches!(copying, Copying::Content | Copying::Tree) { Follow::All } else { Follow::Parents };
        let from = self.resolve(source, if copying == Copying::Content { Follow::All } else { Follow::Parents });
        let to = self.resolve(target, through);
        match copying {
            Copying::SymbolicLink if existing != Existing::Replaced => {}
            Copying::SymbolicLink => self.deed(Deed::Remove(to.to_string(), Reach::Entry, Choice::of(target)), target),
            Copying::Content if self.kind(&from) == Some(Kind::Directory) => {}
            // What a device or a pipe holds is written like any other text.
            Copying::Content | Copying::Tree if from.starts_with("/dev/") => return self.land(source, target, copying),
            Copying::Move => self.note_copy(&from, &to, Transfer::Move, existing, [source, target]),
            Copying::Content | Copying::Entry | Copying::Tree | Copying::HardLink => {
                self.note_copy(&from, &to, Transfer::Copy, existing, [source, target])
            }
        }
        for (from, to) in [(from.clone(), to.clone()), (from.join("SKILL.md"), to.join("SKILL.md"))] {
            if prompt_files::name_of(&to).is_some() && self.kind(&from) == Some(Kind::File) {
                let content = self.content(&from, Detail::Exact);
                self.check_prompt_file(&to, &content);
            }
        }
        let is_missing = copying != Copying::SymbolicLink && self.kind(&from).is_none();
        let earlier = self.kind(&to).filter(|_| is_missing).map(|kind| (kind, self.made_or_copy(&to)));
        let flow = earlier.as_ref().map(|_| self.content(&to, Detail::Flow).flow).unwrap_or_default();
        self.unrecorded(|shell| shell.land(source, target, copying));
        // If the source is still missing by then, the copy fails and what was there stays.
        match earlier {
            Some((Kind::File, _)) => self.state.files.put(&to, Made::File([Text::opaque(flow)].into())),
            Some((Kind::Link, link)) => self.state.files.put(&to, link),
            Some((Kind::Directory | Kind::Special, _)) | None => {}
        }
    }

    fn land(&mut self, source: &Text, target: &Text, copying: Copying) {
        // What is later done through a link of unknown name cannot be followed.
        if matches!(copying, Copying::SymbolicLink | Copying::HardLink)
            && is_open(path::base_name(target))
            && !is_open(source)
        {
            let behind = self.resolve(source, Follow::All);
            self.effect(Action::Hand(behind.into()), source);
        }
        if copying == Copying::SymbolicLink {
            return self.replace_entry(target, Made::Link(source.value.clone()), Reach::Tree);
        }
        let from = self.resolve(source, if copying == Copying::Content { Follow::All } else { Follow::Parents });
        // A descriptor looks like a link, and is read like a pipe.
        let kind = self.kind(&from).filter(|_| !from.starts_with("/dev/fd/"));
        let made = match (self.state.files.made(&from), copying) {
            (Ok(link @ (Made::Link(_) | Made::Either(_))), _) => link,
            (_, Copying::HardLink) if kind != Some(Kind::Link) => Made::HardLink(from.to_string()),
            (Ok(made), _) => made,
            (Err(on_disk), _) => Made::Copy(on_disk.into()),
        };
        if copying == Copying::Move {
            self.delete(source, Reach::Tree);
        }
        let through = matches!(copying, Copying::Content | Copying::Tree);
        match kind {
            Some(Kind::Directory) if copying != Copying::Content => self.copy_tree(&from, source, target, made),
            Some(Kind::Link) => self.replace_entry(target, made, Reach::Tree),
            // What is not there yet may be a directory by then.
            None if copying != Copying::Content && !self.is_directory(target) && !from.starts_with("/dev/") => {
                self.replace_entry(target, made, Reach::Tree);
            }
            _ if through => {
                let content = self.read(source, Detail::Flow);
                self.write(target, &content);
                let path = self.resolve(target, Follow::All);
                if self.kind(&path) == Some(Kind::File) && !from.starts_with("/dev/") {
                    let made = if let Made::HardLink(source) = made { Made::Copy(source) } else { made };
                    self.state.files.put(&path, made);
                } else if self.kind(&path) == Some(Kind::File) {
                    let content = self.read(source, Detail::Exact);
                    self.set_content(&path, vec![content]);
                }
            }
            _ => self.replace_entry(target, made, Reach::Entry),
        }
    }

    fn replace_entry(&mut self, target: &Text, made: Made, reach: Reach) {
        let Some(path) = self.change(Change::Write, target, Follow::Parents, reach) else { return };
        // Without force an existing entry stays, so neither may be lost from view.
        let existing = self.kind(&path).filter(|_| self.state.files.is_sure(&path));
        let made = match (existing, &made) {
            (Some(Kind::Directory), _) => return,
            (Some(Kind::Link), Made::Link(new)) if self.leads_to_guarded(&path) => {
                Made::Link(crate::text::covering(&[new, &ANY.to_string()]))
            }
            _ => made,
        };
        self.state.files.put(&path, made);
    }

    fn leads_to_guarded(&mut self, link: &str) -> bool {
        let target = self.resolve(link, Follow::All);
        self.around.sensitive.landmarks().iter().any(|landmark| path::below(landmark, &target).is_some())
    }

    /// A tree lands on `target`, merging with what is there.
    fn copy_tree(&mut self, from: &Resolved, source: &Text, target: &Text, made: Made) {
        let to = self.resolve(target, Follow::All);
        self.effect(Action::Read(from.to_string()), source);
        let merges = self.kind(&to) == Some(Kind::Directory);
        let mut landing = Vec::new();
        let complete = self.glance(from, Follow::Parents, |shell, relative, real, kind| {
            let (sensitive, landed) = (shell.around.sensitive, path::join(&to, relative));
            // A project that arrives whole brings its settings, as it would in a clone.
            let is_whole = || !merges && sensitive.belongs_to_a_project_in(&landed, &to);
            if merges && kind != Kind::Directory || (sensitive.is_protected(&landed) && !is_whole()) {
                landing.push((relative.to_owned(), real.to_owned(), kind));
            }
            true
        });
        for landmark in if complete { &[] } else { self.around.sensitive.landmarks() } {
            let relative = path::below(landmark, &to).unwrap_or_default();
            let real = from.join(relative);
            landing.extend(self.kind(&real).filter(|_| !relative.is_empty()).map(|kind| (relative.into(), real, kind)));
        }
        for (relative, real, kind) in landing {
            let file = target.with(path::join(&to, &relative));
            if kind == Kind::Directory {
                self.make_directory(&file);
            } else if let Some(path) = self.change(Change::Write, &file, Follow::All, Reach::Entry) {
                let copy = self.made_or_copy(&real);
                self.state
                    .files
                    .put(&path, if matches!(made, Made::HardLink(_)) { Made::HardLink(real.into()) } else { copy });
            }
        }
        if !merges {
            self.change(Change::MakeDirectory, target, Follow::All, Reach::Tree);
            if is_open(&to) {
                self.change(Change::Write, target, Follow::All, Reach::Tree);
            }
            // A directory does not replace a file.
            if self.kind(&to) == Some(Kind::File) && self.state.files.is_sure(&to) && !self.has_unseen_files {
                return;
            }
            self.state.files.put(&to, made);
            for (relative, node) in self.made_under(from) {
                self.state.files.set(&path::join(&to, &relative), node);
            }
        }
    }
}
