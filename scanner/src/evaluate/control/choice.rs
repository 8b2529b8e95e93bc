//! Runs a piece of evaluation once for each combination of the values that it chooses among.

use super::outcome::Outcome;
use crate::evaluate::Shell;
use crate::path;
use crate::process::Follow;
use crate::text::{Text, is_open};

/// Past this many runs, one last run takes a shape that covers all the values.
const MOST_RUNS: usize = 96;
/// Of the texts that may not be there, this many are also tried alone, beside any that may be guarded.
const MOST_ALONE: usize = 4;

#[derive(Default)]
pub struct Choices {
    /// Each choice of this run: what was taken, out of how many.
    made: Vec<(usize, usize)>,
    next: usize,
    covering: bool,
    /// The name that each path with an unknown number has in this run.
    pub numbered: Vec<(String, Option<String>)>,
}

impl Shell<'_> {
    pub fn each_choice(&mut self, mut work: impl FnMut(&mut Self) -> Outcome) -> Outcome {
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
            self.choices.numbered.clear();
            self.state = start.clone();
            if run >= MOST_RUNS || !self.spend(1) {
                self.choices = Choices { covering: true, ..Choices::default() };
            }
        }
        self.choices = outer;
        outcome
    }

    /// Picks one of `count` possibilities, or none where the caller must cover them all at once.
    pub fn choose(&mut self, count: usize) -> Option<usize> {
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

    /// Where some texts may not really be there: all of them, none, or one alone. Which is first or last matters.
    pub fn choose_present(&mut self, texts: &mut Vec<Text>) {
        let doubtful: Vec<usize> = (0..texts.len()).filter(|&at| texts[at].flow.partial).collect();
        if doubtful.is_empty() {
            return;
        }
        let several = if doubtful.len() > 1 { &doubtful[..] } else { &[] };
        let (first, others) = several.split_at(several.len().min(MOST_ALONE));
        let alone: Vec<&usize> = first.iter().chain(others.iter().filter(|&&at| self.may_matter(&texts[at]))).collect();
        let Some(choice @ 1..) = self.choose(2 + alone.len()) else { return };
        let (kept, mut places) = (alone.get(choice - 1).copied(), 0..);
        texts.retain(|text| places.next().as_ref() == kept || !text.flow.partial);
    }

    /// Whether a word may name something that is guarded, or be more than a name.
    pub fn may_matter(&mut self, word: &Text) -> bool {
        let (sensitive, real) = (self.around.sensitive, self.resolve(word, Follow::All));
        let name = path::base_name(word);
        let is_related =
            |landmark: &String| path::below(landmark, &real).is_some() || path::base_name(landmark) == name;
        is_open(word)
            || word.contains([' ', ';', '$', '`', '\'', '"'])
            || sensitive.is_protected(&real)
            || sensitive.is_secret(&real)
            || sensitive.landmarks().iter().any(is_related)
    }

    pub fn choose_text(&mut self, texts: &[Text]) -> Text {
        match self.choose(texts.len()) {
            Some(index) => texts.get(index).cloned().unwrap_or_default(),
            None => Text::covering(texts),
        }
    }
}
