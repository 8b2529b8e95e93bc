//! What each descriptor may be open on. A join keeps every possibility, and a command that uses one is run for each.
//!
//! More than 16 files on one descriptor become a shape.

use std::rc::Rc;

use crate::process::Channel;

/// The descriptors that have been redirected, sorted by number. Of the others, the standard three are the terminal.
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
