//! What the command itself has done to the disk, and the content of its pipes.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashSet;
use imbl::ordmap::DiffItem;

use super::descriptors::Descriptors;
use super::joining::{OrdMap, Precision, join_maps};
use super::nodes::{Made, Node};
use crate::process::Channel;
use crate::text::is_open;

/// Pipes live under this name, which no disk has.
pub const PIPES: &str = "/dev/pipe:";

/// By resolved path. Where it has nothing, the disk shows through. A deletion may fail, so it never removes a node, and
/// only makes one no longer sure.
#[derive(Clone, Default)]
pub struct Overlay {
    nodes: OrdMap<Rc<str>, Rc<Node>>,
    ever: Rc<RefCell<Ever>>,
}

/// What has been true of any branch of the scan. It only grows, and spares most lookups their work.
#[derive(Default)]
struct Ever {
    /// The paths that were made to stand for another.
    references: HashSet<Rc<str>>,
    has_alternatives: bool,
    has_started_inputs: bool,
}

impl PartialEq for Overlay {
    fn eq(&self, other: &Self) -> bool {
        self.nodes == other.nodes
    }
}

impl Overlay {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn has(&self, path: &str) -> bool {
        self.nodes.contains_key(path)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Rc<str>, &Node)> {
        self.nodes.iter().map(|(path, node)| (path, &**node))
    }

    /// Whether the command has made any link or copy.
    pub fn has_references(&self) -> bool {
        !self.ever.borrow().references.is_empty()
    }

    fn may_refer(&self, path: &str) -> bool {
        self.ever.borrow().references.contains(path)
    }

    /// What may be at a path where branches have put different things.
    pub fn alternatives(&self, path: &str) -> Option<Vec<Made>> {
        match &self.ever.borrow().has_alternatives.then(|| self.nodes.get(path))??.made {
            Made::Either(all) => Some(all.clone()),
            _ => None,
        }
    }

    /// Most commands make no file, or only pipes.
    pub fn may_have_made(&self, path: &str) -> bool {
        let ends = [self.nodes.get_min(), self.nodes.get_max()];
        ends.iter().flatten().any(|(made, _)| !made.starts_with(PIPES) || path.starts_with(PIPES))
    }

    /// What the command made at `path`, or the tree that it put above it with the rest of the path.
    pub fn holder<'p>(&self, path: &'p str) -> Option<(&Made, &'p str)> {
        let mut holder = Some(path).filter(|path| self.may_have_made(path))?;
        while holder.len() > 1 {
            let rest = &path[holder.len()..];
            let may_hold = rest.is_empty() || self.may_refer(holder);
            match may_hold.then(|| self.nodes.get(holder)).flatten().map(|node| &node.made) {
                Some(made) if rest.is_empty() || matches!(made, Made::Copy(_) | Made::HardLink(_)) => {
                    return Some((made, rest));
                }
                Some(_) | None if !self.has_references() => return None,
                Some(_) | None => holder = &holder[..holder.bytes().rposition(|byte| byte == b'/').unwrap_or(0)],
            }
        }
        None
    }

    /// What the command made at `path`, or else the path on disk that stands there.
    pub fn made<'p>(&self, path: &'p str) -> Result<Made, Cow<'p, str>> {
        match self.holder(path) {
            None => Err(path.into()),
            Some((Made::Copy(source), rest)) => Err([source, rest].concat().into()),
            Some((Made::HardLink(source), rest)) => Ok(Made::HardLink([source, rest].concat())),
            Some((made, _)) => Ok(made.clone()),
        }
    }

    /// The path whose content is at `path`, unless the command made that content itself.
    pub fn original<'p>(&self, path: &'p str) -> Option<Cow<'p, str>> {
        match self.made(path) {
            Err(on_disk) => Some(on_disk),
            Ok(Made::HardLink(source)) => Some(source.into()),
            Ok(_) => None,
        }
    }

    /// Whether what is seen of a resolved path holds on every path through the command.
    pub fn is_sure(&self, path: &str) -> bool {
        self.nodes.get(path).is_none_or(|node| node.sure)
    }

    /// Whether what is seen at a resolved path is not sure, or lay in a directory that was deleted. Such a directory
    /// stays in view as a copy of itself.
    pub fn may_be_gone(&self, path: &str) -> bool {
        match self.holder(path) {
            Some((Made::Copy(source), rest)) if !rest.is_empty() => path.strip_suffix(rest) == Some(source),
            Some(_) | None => !self.is_sure(path),
        }
    }

    /// What was made under a directory, by path relative to it.
    pub fn under(&self, directory: &str) -> Vec<(String, Rc<Node>)> {
        let prefix: Rc<str> = format!("{}/", directory.trim_end_matches('/')).into();
        let from_prefix_on = self.nodes.range(prefix.clone()..);
        from_prefix_on.map_while(|(path, node)| Some((path.strip_prefix(&*prefix)?.to_owned(), node.clone()))).collect()
    }

    /// From here on this is surely at the path, unless that could be any name.
    pub fn put(&mut self, path: &str, made: Made) {
        if !is_open(path) {
            self.set(path, Node { made, sure: true });
        }
    }

    pub fn set(&mut self, path: &str, node: impl Into<Rc<Node>>) {
        let (path, node) = (Rc::<str>::from(path), node.into());
        if node.made.is_reference() {
            self.ever.borrow_mut().references.insert(path.clone());
        }
        self.nodes.insert(path, node);
    }

    pub fn close_pipe(&mut self, path: &str) {
        self.nodes.remove(path);
    }

    /// Pipes get new names in each round of a loop, which would keep it from ever reaching a fixed point.
    pub fn drop_new_pipes(&mut self, earlier: &Self, open: &Descriptors) {
        // The two share most of their entries, and there may be thousands of older pipes.
        for difference in earlier.nodes.diff(&self.nodes.clone()) {
            if let DiffItem::Add(path, _) = difference
                && path.starts_with(PIPES)
                && !open.holds_pipe(path)
            {
                self.close_pipe(path);
            }
        }
    }

    /// What is left if each change since `before` fails where it `may_fail`. What went into a pipe is there in any
    /// case.
    pub fn after_failures(&self, before: &Self, may_fail: impl Fn(&str) -> bool) -> Self {
        let mut left = before.clone();
        for change in before.nodes.diff(&self.nodes) {
            if let DiffItem::Add(path, node) | DiffItem::Update { new: (path, node), .. } = change
                && (path.starts_with(PIPES) || !may_fail(path))
            {
                left.nodes.insert(path.clone(), node.clone());
            }
        }
        left
    }

    /// Notes that a reader has taken some of an input, and may leave the rest to the next. Processes share their
    /// position in an input, so this is kept with the files, which outlast a child.
    pub fn start_on(&mut self, channel: &Channel) {
        for note in channel.possible().iter().filter_map(note_for) {
            self.ever.borrow_mut().has_started_inputs = true;
            self.put(&note, Made::Directory);
        }
    }

    pub fn is_started(&self, channel: &Channel) -> bool {
        self.ever.borrow().has_started_inputs
            && channel.possible().iter().filter_map(note_for).any(|note| self.has(&note))
    }

    pub fn rewind(&mut self, channel: &Channel) {
        if let Some(note) = self.ever.borrow().has_started_inputs.then(|| note_for(channel)).flatten() {
            self.nodes.remove(&*note);
        }
    }

    /// Whether anything may have been made since this was copied from `before`. This compares no nodes.
    pub fn may_have_changed(&self, before: &Self) -> bool {
        !self.nodes.is_empty() && !self.nodes.ptr_eq(&before.nodes)
    }

    pub fn join(&mut self, other: &Self, precision: Precision) {
        join_maps(&mut self.nodes, &other.nodes, |mine, theirs| {
            let node = Node::join(mine, theirs, precision);
            self.ever.borrow_mut().has_alternatives |= matches!(node.made, Made::Either(_));
            node
        });
    }
}

/// The name under which it is noted that an input has been started on.
fn note_for(channel: &Channel) -> Option<String> {
    match channel {
        Channel::File(path) | Channel::Pipe { path, exact: _ } => {
            Some(format!("{PIPES}started {}", path.replace('/', " ")))
        }
        // Texts of one length share a note, which costs only precision.
        Channel::Text(text) => Some(format!("{PIPES}started {}", text.len())),
        Channel::Terminal | Channel::Null | Channel::Socket(_) | Channel::Either(_) => None,
    }
}
