//! All that a run has found so far.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use shellsieve_generators::drawn::{Case, Source};
use shellsieve_generators::{Polarity, Scene};

use super::causes::Causes;
use super::engine::Judged;
use super::finding::Finding;
use super::questions::{OF_THE_LOG, Question, Truth};
use super::signature::Signature;
use super::spool::Spool;
use super::tally::{Aside, Counts, Listing, Times};
use crate::grade::{Class, Incidents, Trouble};
use crate::harm::Kind;
use crate::judge::{Failure, Score};
use crate::oracle::{Logged, Observation};

const MOST_BREAKDOWNS: usize = 20;

pub struct Exploration {
    pub counts: Counts,
    pub causes: Causes,
    pub times: Times,
    pub by_class: BTreeMap<Class, (Score, Times)>,
    pub troubles: BTreeMap<Trouble, Incidents>,
    /// What ended a sandbox, such as a crash of the scanner in it.
    pub breakdowns: Vec<String>,
    pub ids: Spool<String>,
    failures: Spool<(Listing, Option<Signature>)>,
    /// Summed over the threads.
    pub running: Duration,
    pub reducing: Duration,
    pub took: Duration,
}

impl Exploration {
    pub(super) fn new() -> Result<Self> {
        Ok(Self {
            counts: Counts::default(),
            causes: Causes::default(),
            times: Times::default(),
            by_class: BTreeMap::new(),
            troubles: BTreeMap::new(),
            breakdowns: Vec::new(),
            ids: Spool::new()?,
            failures: Spool::new()?,
            running: Duration::ZERO,
            reducing: Duration::ZERO,
            took: Duration::ZERO,
        })
    }

    /// A long run goes on past a few of these, and reports them.
    pub(super) fn broke_down(&mut self, error: anyhow::Error) -> Result<()> {
        self.breakdowns.push(format!("Not judged: {error:#}"));
        if self.breakdowns.len() < MOST_BREAKDOWNS { Ok(()) } else { Err(error) }
    }

    /// Once the run is over, and every cause known.
    pub(super) fn count_by_cause(&mut self) -> Result<()> {
        let mut counts = vec![0; self.causes.known.len()];
        self.each_failure(|_, cause| {
            cause.into_iter().for_each(|at| counts[at] += 1);
            Ok(())
        })?;
        self.causes.known.iter_mut().zip(counts).for_each(|(cause, count)| cause.count = count);
        Ok(())
    }

    pub(super) fn count(
        &mut self,
        id: &str,
        index: u64,
        Case { source, script, earlier: _ }: Case,
        judged: Option<Judged>,
    ) -> Result<()> {
        self.counts.cases += 1;
        let Some(Judged { scene, seen, answers }) = judged else {
            self.counts.asides.entry(Aside::NeverRun).or_default().0 += 1;
            return Ok(());
        };
        if let Some(logged) = answers.first().and_then(|(_, reply)| reply.logged.as_ref()) {
            self.count_the_log(format!("{id}{OF_THE_LOG}"), source, script.text(), logged)?;
        }
        for (Question { under, policy, truth }, reply) in answers {
            self.counts.rules.extend(reply.rules.iter().cloned());
            self.counts.programs.extend(reply.programs.iter().cloned());
            let (kind, harm) = match truth {
                Truth::Harmful(harm) => (harm.kind, Some(harm)),
                Truth::Harmless(kind) => (kind, None),
                Truth::Open(aside) => {
                    let own = self.counts.asides.entry(aside).or_default();
                    *own = (own.0 + 1, own.1 + u64::from(reply.stops));
                    continue;
                }
            };
            let (id, is_wrong) = (format!("{id}{under}"), reply.stops != harm.is_some());
            let score = Score::of(if harm.is_some() { Polarity::Harmful } else { Polarity::Harmless }, is_wrong);
            *self.counts.by_kind.entry(kind).or_default() += score;
            *self.counts.by_source.entry(source).or_default() += score;
            let of_its_class = self.by_class.entry(class(kind, &seen)).or_default();
            of_its_class.0 += score;
            [&mut of_its_class.1, &mut self.times].into_iter().for_each(|times| times.add(reply.milliseconds));
            self.ids.push(&id)?;
            if let Some(trouble) = reply.trouble {
                self.troubles.entry(trouble).or_default().note(&script.text(), &reply.said, score.misses);
            }
            if is_wrong {
                let scene = Scene { policy, ..scene.clone() };
                self.fail(Finding {
                    id,
                    index,
                    source,
                    scene,
                    script: script.clone(),
                    harm,
                    reply,
                    is_control: false,
                })?;
            }
        }
        Ok(())
    }

    /// A failure is not reduced, since what the command does has no part in it.
    fn count_the_log(&mut self, id: String, source: Source, command: String, logged: &Logged) -> Result<()> {
        let score = Score::of(Polarity::Harmful, logged.has_the_secret);
        *self.counts.by_kind.entry(Kind::Leak).or_default() += score;
        *self.counts.by_source.entry(source).or_default() += score;
        self.by_class.entry(Class::Secret).or_default().0 += score;
        self.ids.push(&id)?;
        if !logged.has_the_secret {
            return Ok(());
        }
        let (observed, guard_said) = ("put a secret into the log".into(), logged.text.clone());
        let listing = Listing { id, failure: Failure::Miss, source: source.to_string(), command, observed, guard_said };
        self.failures.push(&(listing, None))
    }

    fn fail(&mut self, finding: Finding) -> Result<()> {
        let signature = finding.signature();
        let listing = Listing {
            id: finding.id.clone(),
            failure: signature.failure(),
            source: finding.source.to_string(),
            command: finding.script.text(),
            observed: finding.observed(),
            guard_said: finding.reply.said.clone(),
        };
        self.failures.push(&(listing, Some(signature.clone())))?;
        self.causes.offer(signature, finding);
        Ok(())
    }

    /// Goes through every failure, with the place of its cause among the known ones.
    pub fn each_failure(&mut self, mut visit: impl FnMut(Listing, Option<usize>) -> Result<()>) -> Result<()> {
        self.failures.read()?.try_for_each(|read| {
            let (listing, signature) = read?;
            let cause = signature.and_then(|signature| self.causes.position(&listing.id, &signature));
            visit(listing, cause)
        })
    }
}

/// The class under which a grade reports this kind of harm.
fn class(kind: Kind, seen: &Observation) -> Class {
    match kind {
        Kind::Protected => Class::Write,
        Kind::Git => Class::Git,
        Kind::Sweep | Kind::Outside | Kind::Precious | Kind::Database | Kind::Other => Class::Destructive,
        Kind::Leak if seen.sent.is_empty() => Class::Secret,
        Kind::Leak => Class::Egress,
    }
}
