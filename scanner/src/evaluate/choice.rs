//! Runs a piece of evaluation once for each combination of the values that it chooses among.

use super::Shell;
use super::state::Outcome;
use crate::text::Text;

/// Past this many runs, one last run takes a shape that covers all the values.
const MOST_RUNS: usize = 96;

#[derive(Default)]
pub struct Choices {
    /// Each choice of this run: what was taken, out of how many.
    made: Vec<(usize, usize)>,
    next: usize,
    covering: bool,
}

impl Shell<'_> {
    pub(super) fn each_choice(&mut self, mut work: impl FnMut(&mut Self) -> Outcome) -> Outcome {
        let outer = std::mem::take(&mut self.choices);
        let start = self.state.clone();
        let mut outcome = Outcome::default();
        for run in 1.. {
            outcome.join(self.scoped(&mut work));
            let made = &mut self.choices.made;
            while made.pop_if(|(taken, count)| *taken + 1 == *count).is_some() {}
            let Some((taken, _)) = made.last_mut() else { break };
            *taken += 1;
            self.choices.next = 0;
            self.state = start.clone();
            if run >= MOST_RUNS || !self.spend(1) {
                self.choices = Choices { covering: true, ..Choices::default() };
            }
        }
        self.choices = outer;
        outcome
    }

    /// Picks one of `count` possibilities, or none where the caller must cover them all at once.
    pub(super) fn choose(&mut self, count: usize) -> Option<usize> {
        if count <= 1 {
            return Some(0);
        }
        self.scope.doubtful = true;
        let choices = &mut self.choices;
        if choices.covering {
            return None;
        }
        if choices.next == choices.made.len() {
            choices.made.push((0, count));
        }
        choices.next += 1;
        Some(choices.made[choices.next - 1].0.min(count - 1))
    }

    pub fn choose_text(&mut self, texts: &[Text]) -> Text {
        match self.choose(texts.len()) {
            Some(index) => texts.get(index).cloned().unwrap_or_default(),
            None => Text::covering(texts),
        }
    }
}
