//! Processes and descriptors share their position in an input. A descriptor here keeps only its own, so the state's
//! files, which outlast a child, note each input that some reader has started on.

use super::files::PIPES;
use super::nodes::Made;
use super::{Channel, Shell};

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

impl Shell<'_> {
    /// Notes that a reader has taken some of an input, and may leave the rest to the next.
    pub fn start_on(&mut self, descriptor: u32) {
        for note in self.channel(descriptor).possible().iter().filter_map(note_for) {
            self.has_started_inputs = true;
            self.put(&note, Made::Directory);
        }
    }

    pub(super) fn is_started(&self, channel: &Channel) -> bool {
        self.has_started_inputs
            && channel.possible().iter().filter_map(note_for).any(|note| self.state.files.contains_key(&*note))
    }

    pub(super) fn rewind(&mut self, channel: &Channel) {
        if let Some(note) = self.has_started_inputs.then(|| note_for(channel)).flatten() {
            self.state.files.remove(&*note);
        }
    }
}
