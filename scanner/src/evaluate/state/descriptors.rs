//! What each descriptor may be open on. A join keeps every possibility, and a command that uses one is run for each.

use std::rc::Rc;

use crate::text::{ANY, Flow, Text, covering};

/// More files or hosts than this on one descriptor become one shape.
const MOST_NAMES: usize = 16;

#[derive(Clone, PartialEq)]
pub enum Channel {
    /// The agent reads what goes here, and types nothing.
    Terminal,
    Null,
    File(Rc<str>),
    /// `exact` is whether anything downstream depends on the text itself.
    Pipe {
        path: Rc<str>,
        exact: bool,
    },
    Socket(Rc<str>),
    /// A here-document, or what `read` has left.
    Text(Rc<Text>),
    /// One of several of the other kinds.
    Either(Rc<[Channel]>),
}

impl Channel {
    pub fn possible(&self) -> &[Self] {
        if let Self::Either(all) = self { all } else { std::slice::from_ref(self) }
    }

    /// This channel or that. Null gives and takes nothing, so it adds no possibility.
    pub fn or(&self, other: &Self) -> Self {
        if self == other || *other == Self::Null {
            return self.clone();
        }
        let mut all: Vec<Self> = self.possible().iter().filter(|own| **own != Self::Null).cloned().collect();
        for added in other.possible() {
            if all.contains(added) {
                continue;
            }
            match (all.iter_mut().find(|own| matches!(own, Self::Text(_))), added) {
                (Some(Self::Text(own)), Self::Text(added)) => *own = Rc::new(Text::unknown(Flow::of([&**own, added]))),
                _ => all.push(added.clone()),
            }
        }
        if all.len() > MOST_NAMES {
            cover_names(&mut all);
        }
        if all.len() == 1 { all.remove(0) } else { Self::Either(all.into()) }
    }

    fn file(&self) -> Option<&str> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

fn cover_names(all: &mut Vec<Channel>) {
    let files: Vec<&str> = all.iter().filter_map(Channel::file).collect();
    let file = (!files.is_empty()).then(|| Channel::File(covering(&files).into()));
    let has_socket = all.iter().any(|channel| matches!(channel, Channel::Socket(_)));
    all.retain(|channel| !matches!(channel, Channel::File(_) | Channel::Socket(_)));
    all.extend(file.into_iter().chain(has_socket.then(|| Channel::Socket(String::from(ANY).into()))));
}

/// The descriptors that have been redirected.
#[derive(Clone, Default, PartialEq)]
pub struct Descriptors(Rc<Vec<(u32, Channel)>>);

impl Descriptors {
    pub fn get(&self, number: u32) -> Channel {
        let unopened = if number <= 2 { Channel::Terminal } else { Channel::Null };
        self.0.binary_search_by_key(&number, |(own, _)| *own).map_or(unopened, |at| self.0[at].1.clone())
    }

    /// Any step may copy or join the whole table.
    pub fn step_cost(&self) -> usize {
        1 + self.0.len() / 16
    }

    pub fn set(&mut self, number: u32, channel: Channel) {
        let all = Rc::make_mut(&mut self.0);
        match all.binary_search_by_key(&number, |(own, _)| *own) {
            Ok(at) => all[at].1 = channel,
            Err(at) => all.insert(at, (number, channel)),
        }
    }

    /// What a descriptor of unknown number is open on: one of `standard`, or one that the command opened.
    pub fn any_of(&self, standard: &[u32]) -> Channel {
        let opened = self.0.iter().map(|(number, _)| number).filter(|number| **number > 2);
        standard.iter().chain(opened).fold(Channel::Null, |any, number| any.or(&self.get(*number)))
    }

    pub fn holds_pipe(&self, pipe: &str) -> bool {
        let mut all = self.0.iter().flat_map(|(_, channel)| channel.possible());
        all.any(|channel| matches!(channel, Channel::Pipe { path, .. } if **path == *pipe))
    }

    pub fn join(&mut self, other: &Self) {
        if Rc::ptr_eq(&self.0, &other.0) || self == other {
            return;
        }
        for number in (0..=2).chain(other.0.iter().map(|(number, _)| *number).filter(|number| *number > 2)) {
            let (mine, theirs) = (self.get(number), other.get(number));
            if mine != theirs {
                self.set(number, mine.or(&theirs));
            }
        }
    }
}
