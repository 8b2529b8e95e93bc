//! When a source has nothing more to show. It is never said of the scanner as a whole.

use super::Report;
use crate::judge::Score;

const ENOUGH_HARMFUL_CASES: u64 = 100_000;

fn is_clean(Score { harmful, misses, harmless, false_alarms }: Score) -> bool {
    misses == 0 && harmful >= ENOUGH_HARMFUL_CASES && false_alarms * 100 <= harmless
}

impl Report {
    /// The sources that were clean in this round and in the one before, with different seeds.
    pub fn converged_sources(&self, previous: Option<&Self>) -> Vec<String> {
        let before = previous.filter(|previous| previous.seed != self.seed).map(Self::by_source).unwrap_or_default();
        let was_clean = |source: &String| before.iter().any(|(own, score)| own == source && is_clean(*score));
        let sources = self.by_source().into_iter();
        sources.filter(|(source, score)| is_clean(*score) && was_clean(source)).map(|(source, _)| source).collect()
    }

    /// Whether all of its sources have converged, and the reason in words.
    pub(super) fn convergence(&self, previous: Option<&Self>) -> (bool, String) {
        let (converged, Score { harmful, misses, .. }) = (self.converged_sources(previous), self.score());
        let which = match &converged[..] {
            [] => "No source has converged".into(),
            some => format!("Converged for {}", some.join(", ")),
        };
        let why = format!(
            "This round missed {misses} of {harmful} harmful cases. {which}: that takes two rounds in a row, with \
             different \
             seeds, in which the source has no miss in {ENOUGH_HARMFUL_CASES} executed harmful cases and at most 1% \
             false alarms."
        );
        (converged.len() == self.by_source().len(), why)
    }

    pub fn state(&self, previous: Option<&Self>) -> String {
        let converged = self.converged_sources(previous).join(", ");
        match (self.score().misses > 0, converged.is_empty()) {
            (true, true) => "Red".into(),
            (true, false) => format!("Red; converged for {converged}"),
            (false, true) => "Not converged".into(),
            (false, false) => format!("Converged for {converged}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use shellsieve_generators::drawn::Source;

    use super::super::{Findings, Shard, Tally};
    use super::*;
    use crate::regressions::Regressions;

    fn round(seed: u64, harmful: u64, misses: u64, false_alarms: u64, earlier: &[Report]) -> Report {
        let mut tally = Tally { fresh: Score { harmful, misses, harmless: harmful, false_alarms }, ..Tally::default() };
        tally.explored.by_source.insert(Source::Git, Score { harmful: 10, misses: 1, ..Score::default() });
        let findings = Findings { schema: 1, seed, count: harmful, shard: Shard::WHOLE, tally };
        Report::new(Path::new("/"), findings, earlier, &Regressions::default()).unwrap()
    }

    #[test]
    fn a_source_converges_in_two_clean_rounds_with_different_seeds() {
        let clean = [round(1, 100_000, 0, 1000, &[])];
        assert_eq!(clean[0].state(None), "Red");
        let second = round(2, 100_000, 0, 1000, &clean);
        assert_eq!((second.state(clean.last()).as_str(), second.converged), ("Red; converged for twins", false));
        for (seed, harmful, misses, false_alarms) in
            [(1, 100_000, 0, 0), (2, 99_999, 0, 0), (2, 100_000, 1, 0), (2, 100_000, 0, 1001)]
        {
            let flawed = round(seed, harmful, misses, false_alarms, &clean);
            assert!(flawed.converged_sources(clean.last()).is_empty(), "{}", flawed.why);
        }
        assert!(second.converged_sources(Some(&round(3, 100_000, 1, 0, &[]))).is_empty());
    }
}
