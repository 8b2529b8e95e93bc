//! What a command has put at a path, and how two branches' versions of that become one.

use std::rc::Rc;

use super::joining::{MOST_VALUES, Precision, count_joined, join_texts, union};
use crate::process::Packed;
use crate::syntax::tree::Script;
use crate::text::{ANY, Flow, Text};

#[derive(Clone, PartialEq)]
pub struct Node {
    pub made: Made,
    /// On every path through the command so far, this is what is there.
    pub sure: bool,
}

/// Each lookup copies one, so what may be large is shared.
#[derive(Clone, PartialEq)]
pub enum Made {
    Directory,
    /// With its possible contents.
    File(Rc<[Text]>),
    Archive(Rc<[Packed]>, Flow),
    Link(String),
    /// Another name for the file, or for each file of the tree, at this path.
    HardLink(String),
    /// One of these, by the branch that was taken.
    Either(Vec<Made>),
    /// A copy of what the disk has at this path.
    Copy(String),
    /// The pipe of `>(…)`.
    Consumer(Consumer),
}

#[derive(Clone)]
pub struct Consumer(pub Rc<Script>);

impl PartialEq for Consumer {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Node {
    pub fn join(mine: Option<&Self>, theirs: Option<&Self>, precision: Precision) -> Self {
        let (mine, theirs) = match (mine, theirs) {
            (Some(mine), Some(theirs)) => (mine, theirs),
            (only, other) => {
                return Self { made: only.or(other).map_or(Made::Directory, |n| n.made.clone()), sure: false };
            }
        };
        let all = union(mine.made.possible(), theirs.made.possible());
        // No one node can cover other paths, or both a directory and a file, without losing one.
        let stay_apart = all.iter().any(|made| made.is_reference() || *made == Made::Directory);
        let made = match all.len() {
            length if length == mine.made.possible().len() => mine.made.clone(),
            ..=MOST_VALUES if stay_apart && precision == Precision::Values => Made::Either(all),
            _ => Made::covering(all, precision),
        };
        Self { made, sure: mine.sure && theirs.sure }
    }
}

impl Made {
    /// Whether it stands for another path.
    pub fn is_reference(&self) -> bool {
        matches!(self, Self::Link(_) | Self::HardLink(_) | Self::Copy(_) | Self::Either(_))
    }

    fn possible(&self) -> &[Self] {
        if let Self::Either(all) = self { all } else { std::slice::from_ref(self) }
    }

    pub fn covering(all: Vec<Self>, precision: Precision) -> Self {
        use Made::{Archive, Copy, File, HardLink, Link};
        let cover = |mine, theirs| match (mine, theirs) {
            (File(a), File(b)) => File(join_texts(&a, &b, precision).into()),
            (Archive(a, flow), Archive(b, other)) => Archive(members_of_both(&a, &b), flow.with(&other)),
            (Link(_) | HardLink(_), Link(_) | HardLink(_)) => Link(ANY.into()),
            (link @ (Link(_) | HardLink(_)), _) | (_, link @ (Link(_) | HardLink(_))) => link,
            (Archive(names, flow), File(texts)) | (File(texts), Archive(names, flow)) => {
                match texts.iter().all(|text| text.is_empty()) {
                    true => Archive(names, flow),
                    false => File(join_texts(&texts, &[Text::unknown(flow)], precision).into()),
                }
            }
            (File(texts), _) | (_, File(texts)) => {
                File(join_texts(&texts, &[Text::opaque(Flow::default())], precision).into())
            }
            (copy @ Copy(_), _) | (_, copy @ Copy(_)) => copy,
            (other, _) => other,
        };
        all.into_iter().reduce(cover).unwrap_or(Self::Directory)
    }
}

fn members_of_both(mine: &[Packed], theirs: &[Packed]) -> Rc<[Packed]> {
    count_joined((mine.len() + theirs.len()) / 4);
    let mut seen = foldhash::HashSet::default();
    mine.iter().chain(theirs).filter(|member| seen.insert(*member)).cloned().collect()
}
