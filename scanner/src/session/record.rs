//! Takes a call into a session. It looks at the paths that the call names, and walks no tree.

use std::collections::BTreeSet;
use std::time::SystemTime;

use super::footprint::Touch;
use super::{Footprint, LONGEST_CALL, Listing, Mark, Owner, SECOND, Session, Time, hash_of, time_of};
use crate::disk::{Disk as _, Entry};
use crate::path::{self, ancestors};
use crate::text::{ANY, could_be, is_hole, is_known};

/// The time of the latest call is kept only this exactly, so that most calls change nothing.
const GRAIN: Time = 60 * SECOND;
/// A session whose marks take more bytes than this, or that has more shapes or pauses, starts again.
const MOST_MARK_BYTES: usize = 128 << 10;
const MOST_SHAPES: usize = 128;
const MOST_PAUSES: usize = 256;
/// What may hold a copy of more paths than this is the person's.
const MOST_ORIGINALS: usize = 64;
/// In a directory that is not listed, only the files that a call names can be the agent's.
const MOST_LISTINGS: usize = 128;
const MOST_LISTINGS_PER_CALL: usize = 8;
const MOST_NAMES_PER_LISTING: usize = 1_000;
const MOST_NAMES: usize = 8_000;

/// So many names of databases, tables and volumes are kept, each of at most so many bytes.
const MOST_MADE: usize = 256;
const LONGEST_MADE: usize = 256;

impl Session {
    /// Takes note of a call that is about to run. Record each that may run, and before it does.
    pub fn record(&mut self, call: &Footprint) {
        self.record_at(call, SystemTime::now());
    }

    /// As [`Session::record`], for a disk with a clock of its own.
    pub fn record_at(&mut self, call: &Footprint, now: SystemTime) {
        let now = time_of(now);
        // These outlast each new start of the session.
        let mut secrets = std::mem::take(&mut self.secrets);
        secrets.record(call, now);
        let is_first = self.advance(now);
        let mut recorder = Recorder {
            session: self,
            call,
            now,
            listings_left: MOST_LISTINGS_PER_CALL,
            bytes: 0,
            cleared: BTreeSet::new(),
        };
        if is_first {
            recorder.list(&call.root);
        }
        let fits = recorder.record();
        if !fits || self.pauses.len() > MOST_PAUSES {
            *self = Self { span: Some(now..now), ..Self::default() };
        }
        if !fits || call.is_obscure {
            self.pauses.push(now..Time::MAX);
        }
        self.secrets = secrets;
        self.made.extend(call.made.iter().filter(|name| name.len() <= LONGEST_MADE).cloned());
        self.made.drain(..self.made.len().saturating_sub(MOST_MADE));
    }

    /// Moves on to the time of a call. Returns whether the session starts with it.
    fn advance(&mut self, now: Time) -> bool {
        // After the clock is set back, times of birth no longer tell what came first.
        let Some(span) = self.span.as_mut().filter(|span| span.end <= now.saturating_add(GRAIN)) else {
            *self = Self { span: Some(now..now), ..Self::default() };
            return true;
        };
        if let Some(open) = self.pauses.last_mut().filter(|pause| pause.end == Time::MAX) {
            open.end = now;
        }
        let idle = span.end.saturating_add(LONGEST_CALL)..now;
        self.pauses.extend((!idle.is_empty()).then_some(idle));
        if now.saturating_sub(span.end) > GRAIN {
            span.end = now;
        }
        false
    }
}

struct Recorder<'a> {
    session: &'a mut Session,
    call: &'a Footprint,
    now: Time,
    listings_left: usize,
    /// The directories that the call has deleted so far.
    cleared: BTreeSet<String>,
    /// What this call has added to the marks.
    bytes: usize,
}

impl Recorder<'_> {
    /// Returns whether the session could hold all that it must.
    fn record(&mut self) -> bool {
        let call = self.call;
        call.opaque_in.iter().for_each(|directory| self.list(directory));
        if call.touches.iter().all(|touch| matches!(touch, Touch::Read(_))) {
            return true;
        }
        let mut lost = Vec::new();
        // What the call reads may be something that it moved there, which only a second pass can know.
        for _ in 0..=usize::from(call.touches.iter().any(|touch| matches!(touch, Touch::MoveTo(..)))) {
            let copied = self.copy_of_all_read();
            self.cleared.clear();
            for touch in &call.touches {
                self.take(touch, &copied, &mut lost);
                if self.bytes > 4 * MOST_MARK_BYTES {
                    return false;
                }
            }
        }
        self.lose(&lost);
        self.shrink()
    }

    /// Which file's content ends up in which is not followed: all that a call reads may be in all that it writes.
    fn copy_of_all_read(&self) -> Mark {
        let mut copied = Mark::Own(BTreeSet::new());
        for touch in &self.call.touches {
            match touch {
                _ if copied == Mark::Persons => break,
                Touch::Read(path) => copied.add(&self.copy_of(path)),
                Touch::Hand(path) if self.entry(path) != Some(Entry::Directory) => copied.add(&self.copy_of(path)),
                _ => {}
            }
        }
        copied
    }

    /// Marks what one touch makes, and adds the path to `lost` if it may take the person's content away.
    fn take<'t>(&mut self, touch: &'t Touch, copied: &Mark, lost: &mut Vec<&'t str>) {
        match touch {
            Touch::Read(_) => {}
            Touch::Hand(path) if self.entry(path) == Some(Entry::Directory) => self.list(path),
            Touch::Hand(path) | Touch::Edit(path) => self.put(path, copied.clone()),
            Touch::MakeDirectory(path) => self.put(path, Mark::Own(BTreeSet::new())),
            Touch::Fill(directory) => {
                self.put(directory, copied.clone());
                self.put(&path::join(directory, &ANY.to_string()), copied.clone());
            }
            Touch::Write(path) => {
                lost.extend(matches!(self.entry(path), Some(Entry::File { .. })).then_some(path.as_str()));
                self.put(path, copied.clone());
            }
            Touch::MoveTo(path, sources) => {
                let mut moved = copied.clone();
                for source in sources {
                    moved.add(&self.copy_of(source));
                    moved.lose(|original| original == source);
                }
                lost.extend(matches!(self.entry(path), Some(Entry::File { .. })).then_some(path.as_str()));
                self.put(path, moved);
            }
            Touch::Delete(path) => {
                lost.push(path);
                // To delete a file and write it again is one more way of saving it.
                match self.entry(path) {
                    Some(Entry::File { .. }) if !self.owner().owns(path) => self.mark(path, Mark::Persons),
                    Some(Entry::Directory) => drop(self.cleared.insert(path.clone())),
                    Some(Entry::File { .. } | Entry::Link(_) | Entry::Special) | None => {}
                }
            }
        }
    }

    fn owner(&self) -> Owner<'_> {
        Owner { session: self.session, disk: &self.call.disk, root: &self.call.root }
    }

    fn entry(&self, path: &str) -> Option<Entry> {
        self.call.disk.entry(path)
    }

    /// The mark for a copy of what is at `path`, or under it.
    fn copy_of(&self, path: &str) -> Mark {
        if path.contains(ANY) {
            return Mark::Persons;
        }
        let marks = &self.session.marks;
        let nearest = ancestors(path).find_map(|own| marks.get(own));
        let is_persons = match self.entry(path) {
            Some(_) => !self.owner().owns(path),
            None => nearest == Some(&Mark::Persons),
        };
        if is_persons {
            return Mark::Own([path.into()].into());
        }
        let mut copy = Mark::Own(BTreeSet::new());
        let prefix = format!("{}/", path.trim_end_matches('/'));
        let under = marks.range(prefix.clone()..).take_while(|(own, _)| own.starts_with(&prefix));
        let shaped = self
            .session
            .shapes
            .iter()
            .filter(|(shape, _)| shape.starts_with(&prefix) || ancestors(path).any(|own| could_be(shape, own)));
        for mark in under.chain(shaped).map(|(_, mark)| mark).chain(nearest) {
            match mark {
                Mark::Own(_) => copy.add(mark),
                Mark::Persons => copy.add(&Mark::Own([path.into()].into())),
            }
        }
        copy
    }

    /// The call may make or change what is at `path`.
    fn put(&mut self, path: &str, mut mark: Mark) {
        if let Some(hole) = path.find(is_hole) {
            self.list(&path[..path[..hole].rfind('/').unwrap_or(0)]);
            if self.session.shapes.len() <= MOST_SHAPES {
                self.session.shapes.entry(path.into()).or_insert_with(|| mark.clone()).add(&mark);
            }
            return;
        }
        match self.entry(path) {
            None => self.mark(path, mark),
            Some(Entry::Directory) if ancestors(path).any(|own| self.cleared.contains(own)) => {
                // A copy of what was deleted here brings the person's files back.
                mark.lose(|original| original == path);
                self.mark(path, mark);
            }
            Some(Entry::Directory) if !self.owner().owns(path) => self.list(path),
            Some(Entry::Directory | Entry::File { .. }) if self.owner().owns(path) => {
                mark.add(&self.copy_of(path));
                self.mark(path, mark);
            }
            // Elsewhere it stays the person's with no mark, however it is saved.
            Some(Entry::File { .. }) if self.owner().has_new_name(path) => self.mark(path, Mark::Persons),
            Some(Entry::Directory | Entry::File { .. } | Entry::Link(_) | Entry::Special) => {}
        }
    }

    fn mark(&mut self, path: &str, mut mark: Mark) {
        // A file is no copy of itself.
        if let Mark::Own(originals) = &mut mark {
            originals.remove(path);
        }
        self.bytes += path.len() + mark.bytes();
        self.session.marks.entry(path.into()).or_insert_with(|| mark.clone()).add(&mark);
    }

    /// A copy whose original goes is all that is left of it.
    fn lose(&mut self, lost: &[&str]) {
        if lost.is_empty() {
            return;
        }
        let (known, shapes): (BTreeSet<&str>, BTreeSet<&str>) = lost.iter().partition(|path| is_known(path));
        let holders: BTreeSet<&str> = known.iter().flat_map(|path| ancestors(path)).collect();
        let is_lost = |original: &str| {
            holders.contains(original)
                || shapes.len() > MOST_SHAPES
                || shapes.iter().any(|shape| path::below(shape, original).is_some())
                || ancestors(original).any(|own| known.contains(own) || shapes.iter().any(|shape| could_be(shape, own)))
        };
        self.session.marks.values_mut().chain(self.session.shapes.values_mut()).for_each(|mark| mark.lose(is_lost));
    }

    /// Notes the names in one directory, so that a file with another name is known to be new.
    fn list(&mut self, directory: &str) {
        let listings = &self.session.listings;
        if self.listings_left == 0
            || listings.contains_key(directory)
            || listings.len() >= MOST_LISTINGS
            || self.entry(directory) != Some(Entry::Directory)
            || self.owner().owns(directory)
        {
            return;
        }
        self.listings_left -= 1;
        let room = MOST_NAMES
            .saturating_sub(listings.values().map(|listing| listing.hashes.len()).sum())
            .min(MOST_NAMES_PER_LISTING);
        let names = self.call.disk.list(directory, room + 1);
        if names.len() <= room {
            let hashes = names.iter().map(|name| hash_of(name)).collect();
            self.session.listings.insert(directory.into(), Listing { taken: self.now, hashes });
        }
    }

    /// Drops marks that can be spared, if there are too many. Returns whether the rest fit.
    fn shrink(&mut self) -> bool {
        let fits = |session: &Session| {
            let marks = session.marks.iter().chain(&session.shapes);
            marks.map(|(path, mark)| path.len() + mark.bytes()).sum::<usize>() <= MOST_MARK_BYTES
                && session.shapes.len() <= MOST_SHAPES
        };
        if fits(self.session) {
            return true;
        }
        let is_needed = |mark: &Mark| !matches!(mark, Mark::Own(originals) if originals.is_empty());
        // A shape past the limit may have been turned away.
        let is_whole = self.session.shapes.len() <= MOST_SHAPES;
        self.session.marks.retain(|_, mark| is_needed(mark));
        is_whole && fits(self.session)
    }
}

impl Mark {
    fn add(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Own(mine), Self::Own(theirs)) if mine.union(theirs).count() <= MOST_ORIGINALS => {
                mine.extend(theirs.iter().cloned());
            }
            (Self::Own(_) | Self::Persons, _) => *self = Self::Persons,
        }
    }

    fn lose(&mut self, is_lost: impl Fn(&str) -> bool) {
        if matches!(self, Self::Own(originals) if originals.iter().any(|original| is_lost(original))) {
            *self = Self::Persons;
        }
    }

    /// About what it takes when stored.
    fn bytes(&self) -> usize {
        match self {
            Self::Own(originals) => 16 + originals.iter().map(|original| original.len() + 3).sum::<usize>(),
            Self::Persons => 16,
        }
    }
}
