//! The work that one scan may do.

use super::state::joining::take_join_steps;
use crate::limits::Limit;

/// The steps that one script on disk may take. Past them it is an unknown program, as an oversized one is.
const STEPS_ON_DISK: usize = 60_000;
/// It may take one more for so many of its bytes.
const BYTES_FOR_A_STEP: usize = 2;
/// Where work is paid for in entries, so many steps count as one.
const STEPS_IN_AN_ENTRY: usize = 256;

/// The first limit that is passed halts the scan, and stays its cause. Only a script on disk can be given up alone.
#[derive(Default)]
pub struct Budget {
    steps: usize,
    /// Steps that were added to `steps` to give a script on disk a smaller limit.
    head_start: usize,
    rate: Rate,
    /// The entries that the globs and searches of a thorough look have gone through.
    entries: usize,
    halted: Option<Limit>,
}

#[derive(Clone, Copy, Default)]
pub enum Rate {
    #[default]
    Steps,
    /// The work is paid for in entries of a tree, so only what is large for one entry counts as steps.
    Entries,
}

/// A count of steps to go back to.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl Budget {
    /// Counts steps of some weight, and the joins since the last call. Returns whether evaluation may go on.
    pub fn spend(&mut self, steps: usize, weight: usize) -> bool {
        let steps = match self.rate {
            Rate::Steps => steps,
            Rate::Entries => steps / STEPS_IN_AN_ENTRY,
        };
        self.steps += steps * weight + take_join_steps();
        if self.steps > Limit::Steps.value() {
            self.halt(Limit::Steps);
        }
        self.halted.is_none()
    }

    pub fn halt(&mut self, limit: Limit) {
        self.halted.get_or_insert(limit);
    }

    pub fn halted(&self) -> Option<Limit> {
        self.halted
    }

    /// Whether so much is spent that precision should give way.
    pub fn is_hurried(&self) -> bool {
        self.steps - self.head_start > Limit::Steps.value() / 4
    }

    /// Returns the rate that it replaces.
    pub fn set_rate(&mut self, rate: Rate) -> Rate {
        std::mem::replace(&mut self.rate, rate)
    }

    pub fn mark(&self) -> Mark {
        Mark(self.steps)
    }

    /// Takes back the steps since the mark, for work that was paid for beforehand.
    pub fn refund(&mut self, Mark(steps): Mark) {
        self.steps = steps;
    }

    pub fn entries_left(&self) -> usize {
        Limit::Files.value() - self.entries
    }

    pub fn leave_entries(&mut self, left: usize) {
        self.entries = Limit::Files.value() - left;
    }

    /// Leaves only the steps that a script on disk may take.
    pub fn begin_script(&mut self) {
        self.head_start = (Limit::Steps.value() - STEPS_ON_DISK).saturating_sub(self.steps);
        self.steps += self.head_start;
    }

    /// A long script gets more steps, as far as the scan has them to spare.
    pub fn allow_for_script(&mut self, bytes: usize) {
        let more = (bytes / BYTES_FOR_A_STEP).min(self.head_start.saturating_sub(STEPS_ON_DISK));
        (self.steps, self.head_start) = (self.steps - more, self.head_start - more);
    }

    /// Returns whether the script was read to its end. If it passed a limit, the scan still goes on.
    pub fn end_script(&mut self) -> bool {
        self.steps -= std::mem::take(&mut self.head_start);
        let is_finished = self.halted.take().is_none();
        self.spend(0, 1);
        is_finished
    }
}
