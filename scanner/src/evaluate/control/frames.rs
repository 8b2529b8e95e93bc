//! The functions that are running.

use crate::evaluate::Shell;
use crate::evaluate::state::variables::Hidden;
use crate::syntax::tree::Command;

/// One frame for each running function, outermost first. A frame hides each name at most once, so that returning
/// brings back what was there before the call.
#[derive(Default)]
pub struct Frames {
    frames: Vec<Frame>,
    /// So many frames belong to the shells that started this one. They count as recursion, and hide nothing here.
    outer: usize,
}

struct Frame {
    /// Only compared, to tell recursion.
    body: *const Command,
    /// How many forks there were when it was called.
    forks: usize,
    hidden: Vec<Hidden>,
}

impl Frames {
    pub fn enter(&mut self, body: &Command, forks: usize, positional: Hidden) {
        self.frames.push(Frame { body, forks, hidden: vec![positional] });
    }

    /// Returns what the function hid.
    pub fn leave(&mut self) -> Vec<Hidden> {
        self.frames.pop().map(|frame| frame.hidden).unwrap_or_default()
    }

    /// Runs `work` as a new shell, which is in no function.
    pub fn apart<'a, T>(shell: &mut Shell<'a>, work: impl FnOnce(&mut Shell<'a>) -> T) -> T {
        let outer = std::mem::replace(&mut shell.frames.outer, shell.frames.frames.len());
        let result = work(shell);
        shell.frames.outer = outer;
        result
    }

    /// For each running call of this function, how many forks there were at its start.
    pub fn forks_at_calls_of(&self, body: &Command) -> Vec<usize> {
        self.frames.iter().filter(|frame| std::ptr::eq(frame.body, body)).map(|frame| frame.forks).collect()
    }

    pub fn is_in_function(&self) -> bool {
        self.frames.len() > self.outer
    }

    pub fn local_count(&self) -> usize {
        self.frames[self.outer..].last().map_or(0, |frame| frame.hidden.len())
    }

    /// Forgets the locals past this count, which a child process made.
    pub fn keep_locals(&mut self, count: usize) {
        if let Some(frame) = self.frames[self.outer..].last_mut() {
            frame.hidden.truncate(count);
        }
    }

    /// Returns whether there is a running function, to which the name is new.
    pub fn add_local(&mut self, hidden: Hidden) -> bool {
        let Some(frame) = self.frames[self.outer..].last_mut() else { return false };
        let is_new = frame.hiding(&hidden.0).is_none();
        frame.hidden.extend(is_new.then_some(hidden));
        is_new
    }

    /// What the nearest caller hides under this name, unless the running function hides it too.
    pub fn hidden_by_caller(&mut self, name: &str) -> Option<&mut Hidden> {
        let (running, callers) = self.frames[self.outer..].split_last_mut()?;
        if running.hiding(name).is_some() {
            return None;
        }
        callers.iter_mut().rev().find_map(|frame| frame.hiding(name))
    }

    /// The global variable of this name, if a function hides it.
    pub fn hidden_global(&mut self, name: &str) -> Option<&mut Hidden> {
        self.frames[self.outer..].iter_mut().find_map(|frame| frame.hiding(name))
    }
}

impl Frame {
    fn hiding(&mut self, name: &str) -> Option<&mut Hidden> {
        self.hidden.iter_mut().find(|(own, _)| **own == *name)
    }
}
