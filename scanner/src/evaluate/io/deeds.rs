//! Notes in the ledger what the command does to content, so that its losses can be worked out afterwards.

use super::elsewhere::is_abroad;
use crate::effect::Standing;
use crate::evaluate::Shell;
use crate::evaluate::control::outcome::Outcome;
use crate::loss::{Choice, Copied, Deed, Existing, Past, Portion, Transfer};
use crate::path;
use crate::process::{Follow, Kind};
use crate::text::{FRESH, Text, is_known};

/// How far back the emptying of a file is looked for, when the file's own content is written to it.
const MOST_STEPS_BACK: usize = 64;
/// Only so many of the latest tables that a command has made are known to be its own.
const MOST_MADE: usize = 1024;

/// A copy or a commit that may fail counts only where the shell goes on after its success.
#[derive(Default)]
pub struct Unconfirmed(Option<Past>);

impl Shell<'_> {
    pub fn deed(&mut self, deed: Deed, about: &Text) {
        // A guess is judged for what it destroys, and saves nothing.
        if self.scope.is_unrecorded || (self.scope.standing == Standing::Guessed && !deed.may_destroy()) {
            return;
        }
        let Some(deed) = self.as_it_bears_on_this_machine(deed, about) else { return };
        self.has_unseen_files |= matches!(deed, Deed::Git(_));
        let effect = self.located_effect(deed, about);
        self.trace.ledger.push(effect, &mut self.state.past);
    }

    /// Notes a deed that counts only if the program succeeds.
    pub fn doubtful_deed(&mut self, deed: Deed, about: &Text) {
        self.unconfirmed.0.get_or_insert_with(|| self.state.past.clone());
        self.deed(deed, about);
    }

    /// Does `work`, whose deeds may be done or not whatever the program's status.
    pub fn maybe(&mut self, work: impl FnOnce(&mut Self)) {
        let before = self.state.past.clone();
        work(self);
        self.state.past.join(&before);
    }

    /// Does `work` for its effects alone, where the caller says in its own terms what becomes of content.
    pub fn unrecorded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.is_unrecorded, true);
        let result = work(self);
        self.scope.is_unrecorded = outer;
        result
    }

    /// Runs a program, and takes back its doubtful deeds where it fails.
    pub fn confirming(&mut self, program: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let outer = std::mem::take(&mut self.unconfirmed);
        let mut outcome = program(self);
        if let Some((before, failed)) = std::mem::replace(&mut self.unconfirmed, outer).0.zip(outcome.failure.as_mut())
        {
            failed.past.join(&before);
        }
        outcome
    }

    pub fn note_made(&mut self, name: String) {
        if self.scope.standing != Standing::Guessed && is_known(&name) {
            self.trace.made.push(self.qualified(&name));
        }
    }

    pub fn has_made(&self, name: &str) -> bool {
        let name = self.qualified(name);
        self.trace.made.iter().rev().take(MOST_MADE).any(|own| *own == name) || self.around.sensitive.was_made(&name)
    }

    /// The same name means another thing on another machine.
    fn qualified(&self, name: &str) -> String {
        self.scope.abroad.as_ref().map_or(name.into(), |abroad| format!("{name} {}", abroad.name()))
    }

    /// Keeps the past short, however many branches have come together.
    pub fn meet(&mut self) {
        if self.state.past.steps().len() > 1 {
            let effect = self.located_effect(Deed::Meet, &Text::default());
            self.trace.ledger.push(effect, &mut self.state.past);
        }
    }

    /// Whether there may be something at a resolved path for a write to replace.
    pub fn may_be_there(&mut self, path: &str) -> bool {
        self.kind(path).is_some()
            || is_abroad(path)
            || self.trace.ledger.has_crowd(path)
            || (!is_known(path) && !path.contains(FRESH))
    }

    /// Notes a deed that puts content at a resolved path, where the disk may give a reason to doubt that it works.
    fn saving_deed(&mut self, deed: Deed, to: &str, about: &Text) {
        let parent = path::parent(to);
        let is_safe = to.starts_with("/dev/")
            || (self.is_own(to)
                && !self.may_be_denied(to)
                && self.kind(parent) == Some(Kind::Directory)
                && self.state.files.is_sure(parent));
        if is_safe { self.deed(deed, about) } else { self.doubtful_deed(deed, about) }
    }

    /// Notes a copy or a move between resolved paths.
    pub fn note_copy(
        &mut self,
        from: &str,
        to: &str,
        transfer: Transfer,
        existing: Existing,
        [source, target]: [&Text; 2],
    ) {
        let is_there = self.may_be_there(from);
        if self.scope.is_unrecorded
            || !(is_there || self.has_unseen_files)
            || (to.starts_with("/dev/") && transfer == Transfer::Copy)
        {
            return;
        }
        let existing = if self.may_be_there(to) { existing } else { Existing::Missing };
        let is_source_sure = self.kind(from).is_some() && self.state.files.is_sure(from);
        let copied = Copied {
            from: from.into(),
            to: to.into(),
            transfer,
            existing,
            choice: Choice::of(target),
            source_choice: Choice::of(source),
            is_source_sure,
        };
        self.saving_deed(Deed::Copy(copied), to, target);
    }

    /// Notes that the file `into` has all that is at `from`, in some form that it can be had back from.
    pub fn note_inclusion(&mut self, from: &Text, follow: Follow, into: &str) {
        let deed =
            Deed::Include { from: self.resolve(from, follow).into(), into: into.into(), portion: Portion::Whole };
        self.saving_deed(deed, into, from);
    }

    /// Notes that text from the file `from` goes into a file. Where that is the same one, it is being edited.
    pub fn note_derivation(&mut self, from: &str, into: &str) {
        if from != into || self.scope.is_unrecorded {
            let deed = Deed::Include { from: from.into(), into: into.into(), portion: Portion::Derived };
            return self.deed(deed, &Text::default());
        }
        let mut recent =
            self.trace.ledger.steps.iter_mut().rev().take(MOST_STEPS_BACK).map(|step| &mut step.effect.action);
        if let Some(emptying) = recent.find(|deed| matches!(deed, Deed::Empty(path, _) if path == into)) {
            *emptying = Deed::Edit(into.into());
        }
    }

    /// The outcome of a test for a file of this kind, or of any. Where it fails, nothing is there to lose.
    pub fn test_presence(&mut self, file: &Text, wanted: Option<Kind>) -> Outcome {
        let path = self.resolve(file, Follow::All);
        let (kind, before) = (self.kind(&path), self.state.past.clone());
        if kind.is_none() && is_known(&path) && !path.starts_with("/dev/") && !self.has_unseen_files {
            self.deed(Deed::Never, file);
        }
        let success = Some(self.state.clone());
        self.state.past = before;
        if kind.is_some() && wanted.is_none_or(|wanted| kind == Some(wanted)) && !file.is_empty() {
            self.deed(Deed::Absent(path.into()), file);
        }
        Outcome { success, failure: Some(self.state.clone()) }
    }
}
