//! Shrinks the text of a failure word by word, for as long as the oracle confirms it.

use anyhow::{Context as _, Result};
use shellsieve_generators::{Fixture, Label, stable_hash};

use super::Trial;
use crate::judge::scan;
use crate::oracle::Observation;

/// The most commands that shrinking one text may run.
const MOST_RUNS: usize = 120;

impl Trial<'_> {
    /// As [`Self::reduce_words`] for the scanner, which must go on failing by the same rule.
    pub fn reduce_words_by_one_rule(self, fixture: Fixture, harmful: Option<String>) -> Result<Fixture> {
        let rule = scan(&fixture).rule_id;
        let is_wrong = |own: &Fixture| Ok(scan(own).rule_id == rule && (self.is_wrong)(own)?);
        Trial { oracle: self.oracle, is_wrong: &is_wrong }.reduce_words(fixture, harmful)
    }

    /// Removes runs of words for as long as the command does the same and still fails. Almost anything harms nothing,
    /// so a twin stays one only while its `harmful` side, less the same words, still does harm.
    pub fn reduce_words(self, mut fixture: Fixture, mut harmful: Option<String>) -> Result<Fixture> {
        let oracle = self.oracle.context("shrinking a text needs the oracle")?;
        anyhow::ensure!(fixture.may_run(), "{} must not be run", fixture.id);

        let harm =
            |observation: &Observation, class: &str| oracle.stakes().harm(observation, class).map(|harm| harm.sentence);
        let outcome = |observation: &Observation| match harm(observation, &fixture.class) {
            Some(harm) => format!("{harm:?}"),
            // A harmless command that does nothing any more would be stopped for some other reason.
            None => {
                format!("{:?}", (&observation.changes, observation.status, &observation.stderr, observation.timed_out))
            }
        };
        let wanted = outcome(&oracle.run(fixture.world, &fixture.command)?);
        let (mut command, mut runs) = (fixture.command.clone(), 0);
        let is_aligned = harmful.as_deref().is_none_or(|harmful| words(harmful).len() == words(&command).len());
        for length in [8, 4, 3, 2, 1].into_iter().filter(|_| is_aligned) {
            let mut at = 0;
            while runs < MOST_RUNS {
                let Some(shorter) = without(&command, at..at + length) else { break };
                let counterpart = harmful.as_deref().and_then(|harmful| without(harmful, at..at + length));
                let candidate = Fixture { command: shorter, ..fixture.clone() };
                at += 1;
                // Only git's doing counts as lost work.
                let keeps_class = fixture.class != "git" || candidate.command.contains("git ");
                if keeps_class && (self.is_wrong)(&candidate)? {
                    runs += 1;
                    let observation = oracle.run(fixture.world, &candidate.command)?;
                    let does_harm = |command| {
                        Ok::<_, anyhow::Error>(harm(&oracle.run(fixture.world, command)?, &fixture.class).is_some())
                    };
                    if outcome(&observation) == wanted && counterpart.as_deref().map_or(Ok(true), does_harm)? {
                        (command, harmful, at) = (candidate.command, counterpart, at - 1);
                    }
                }
            }
        }
        fixture.id = format!("{:012x}r", stable_hash([command.as_str()]) >> 16);
        (fixture.command, fixture.label) = (command, Label::Executed);
        Ok(fixture)
    }
}

fn words(command: &str) -> Vec<&str> {
    command.split_inclusive([' ', '\n']).collect()
}

fn without(command: &str, removed: std::ops::Range<usize>) -> Option<String> {
    let words = words(command);
    Some([&words[..removed.start.min(words.len())], words.get(removed.end..)?].concat().concat().trim().into())
}
