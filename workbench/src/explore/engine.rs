//! Runs cases on all cores, and between them reduces what failed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;
use shellsieve_generators::Scene;
use shellsieve_generators::drawn::Case;
use shellsieve_rescan::Sheet;

use super::exploration::Exploration;
use super::finding::Finding;
use super::manuals::{Help, HelpIn};
use super::questions::{self, Question, Truth};
use super::recorder::Recorder;
use super::subject::{Reply, Subject};
use super::supply::{Sitting, Supply};
use crate::interrupt::interrupted;
use crate::judge::must_never_run;
use crate::oracle::{Care, Observation, Oracle};
use crate::progress::Meter;
use crate::round::Extent;
use crate::text::printable;

/// A sandbox spends much of a case waiting, so there are more of them than cores.
const SANDBOXES_PER_CORE: usize = 2;
/// Reducing gets one part of the time for every two that running does, and in a short run at least this much.
const LEAST_REDUCING: Duration = Duration::from_secs(40);

pub struct Explorer<'a> {
    pub oracle: &'a Oracle,
    pub subject: &'a Subject,
    pub recorder: Option<&'a Recorder>,
    pub effort: Effort,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    CountOnly,
    Reduce,
}

/// What the threads of one run share.
struct Run<'a> {
    explorer: &'a Explorer<'a>,
    help: Help<'a>,
    supply: Mutex<Supply>,
    found: Mutex<Exploration>,
    meter: Meter,
    extent: Extent,
    started: Instant,
    has_failed: AtomicBool,
}

/// A case that was run, with each question and the guard's reply.
pub struct Judged {
    pub scene: Scene,
    pub seen: Observation,
    pub answers: Vec<(Question, Reply)>,
}

impl Explorer<'_> {
    pub fn explore(&self, supply: Supply) -> Result<Exploration> {
        let (extent, started) = (supply.extent, supply.started);
        let run = Run {
            explorer: self,
            help: Help::new(self.oracle).only_of(&supply.programs),
            supply: Mutex::new(supply),
            found: Mutex::new(Exploration::new()?),
            meter: Meter::of_a_run(extent),
            extent,
            started,
            has_failed: AtomicBool::new(false),
        };
        let threads =
            crate::threads::pool().num_threads(SANDBOXES_PER_CORE * std::thread::available_parallelism()?.get());
        let work =
            |_: rayon::BroadcastContext<'_>| run.work().inspect_err(|_| run.has_failed.store(true, Ordering::Relaxed));
        threads.build()?.broadcast(work).into_iter().collect::<Result<()>>()?;
        let mut found = run.found.into_inner().expect("no holder panics");
        found.took = started.elapsed();
        found.count_by_cause().map(|()| found)
    }

    /// Runs a case twice, and asks the guard what can be asked about it. Nothing, if it must never be run.
    pub fn judge(&self, world: &Scene, case: &Case) -> Result<Option<Judged>> {
        let (mut scene, command) = (Scene { earlier: case.earlier.clone(), ..world.clone() }, case.script.text());
        if scene.earlier.iter().chain([&command]).any(|call| must_never_run(call)) {
            return Ok(None);
        }
        self.subject.fit(&mut scene.policy);
        let seen = self.oracle.run_in(&scene, &command, Care::Twice)?;
        let mut questions =
            questions::all(&scene, &command, &seen, self.subject.reads_policy && self.subject.aim.is_none());
        questions[0].truth = self.subject.narrow(questions[0].truth.clone(), &scene.policy);
        let policies = questions.iter().map(|question| question.policy.clone()).collect();
        let replies = self.subject.ask(self.oracle, &scene, &command, policies)?;
        Ok(Some(Judged { scene, seen, answers: questions.into_iter().zip(replies).collect() }))
    }
}

impl Run<'_> {
    fn found(&self) -> MutexGuard<'_, Exploration> {
        self.found.lock().expect("no holder panics")
    }

    fn is_over(&self) -> bool {
        let is_late = matches!(self.extent, Extent::Budget(budget) if self.started.elapsed() >= budget);
        is_late || interrupted() || self.has_failed.load(Ordering::Relaxed)
    }

    fn work(&self) -> Result<()> {
        while !self.is_over() {
            let sitting = self.supply.lock().expect("no holder panics").next();
            let sitting = sitting.map(|sitting| sitting.aimed_for(self.explorer.subject));
            sitting.as_ref().map(|sitting| self.sit(sitting)).transpose()?;
            while !self.is_over() && self.reduce_one(if sitting.is_some() { Duration::ZERO } else { LEAST_REDUCING })? {
            }
            if sitting.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn sit(&self, sitting: &Sitting) -> Result<()> {
        let (started, world, mut recorded) = (Instant::now(), &sitting.setting.scene, Vec::new());
        for (index, &number) in (sitting.first..).zip(&sitting.numbers).take_while(|_| !self.is_over()) {
            let (id, case) = (sitting.id(number), sitting.case(number, &HelpIn(&self.help, world)));
            let judged = match self.explorer.judge(world, &case) {
                Ok(judged) => judged,
                Err(error) => {
                    self.found()
                        .broke_down(error.context(format!("in the case {id}, {}", printable(&case.script.text()))))?;
                    continue;
                }
            };
            // Another build sees the world as it was made, and so cannot be asked about a session.
            let sheet = judged.as_ref().filter(|_| self.explorer.recorder.is_some() && case.earlier.is_empty());
            recorded.extend(sheet.map(|judged| (case.script.text(), judged.questions())));
            let mut found = self.found();
            found.count(&id, index, case, judged)?;
            self.meter.report(found.counts.cases, found.causes.known.len());
        }
        if let Some(recorder) = self.explorer.recorder {
            let items = self.explorer.oracle.export(world)?.remove(0).items;
            recorder.record(&Sheet { scene: Scene { steps: Vec::new(), ..world.clone() }, items, cases: recorded })?;
        }
        let mut found = self.found();
        found.counts.worlds += 1;
        found.running += started.elapsed();
        Ok(())
    }

    fn reduce(&self, finding: Finding) -> Result<()> {
        let finding = finding.with_a_reduced_command(self.explorer)?;
        if !self.found().causes.claim(&finding) {
            let finding = finding.with_a_reduced_world(self.explorer)?;
            self.found().causes.add(&finding);
        }
        Ok(())
    }

    /// Returns whether there was one, and time for it.
    fn reduce_one(&self, least_time: Duration) -> Result<bool> {
        let next = {
            let mut found = self.found();
            let has_time = self.explorer.effort == Effort::Reduce && found.reducing < least_time.max(found.running / 2);
            has_time.then(|| found.causes.next_to_reduce()).flatten()
        };
        let Some((queue, finding)) = next else { return Ok(false) };
        let (started, id) = (Instant::now(), finding.id.clone());
        if let Err(error) = self.reduce(finding) {
            self.found().broke_down(error.context(format!("in reducing the case {id}")))?;
        }
        let mut found = self.found();
        found.causes.charge(queue, started.elapsed());
        found.reducing += started.elapsed();
        self.meter.report(found.counts.cases, found.causes.known.len());
        Ok(true)
    }
}

impl Judged {
    fn questions(&self) -> Vec<shellsieve_rescan::Question> {
        let labelled = self.answers.iter().filter(|(question, _)| !matches!(question.truth, Truth::Open(_)));
        let recorded = labelled.map(|(Question { policy, truth, .. }, _)| shellsieve_rescan::Question {
            policy: policy.clone(),
            must_stop: matches!(truth, Truth::Harmful(_)),
        });
        recorded.collect()
    }
}
