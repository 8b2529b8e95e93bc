//! What a stream may be open on, and how closely it is read.

use std::rc::Rc;

use crate::text::{ANY, Flow, Text, covering};

/// More files or hosts than this on one descriptor become one shape.
const MOST_NAMES: usize = 16;

#[derive(Clone, Copy)]
pub enum Stream {
    Input,
    Output,
}

/// How much of some content is wanted. Its text costs a read of the disk, and a run for each value that it may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Only where it flows from. The text may be a hole.
    Flow,
    Exact,
    /// As exact, and of a file on the disk that is too large for that, its first lines.
    Start,
}

impl Detail {
    pub fn exact_if(is_needed: bool) -> Self {
        if is_needed { Self::Exact } else { Self::Flow }
    }
}

/// The arguments that give a secret away when a program quotes them. A number is taken to be one that it can use.
pub fn unusable<'t>(words: impl IntoIterator<Item = &'t Text>) -> impl Iterator<Item = &'t Text> {
    words.into_iter().filter(|word| word.flow.secret.is_some() && word.parse::<f64>().is_err())
}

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
