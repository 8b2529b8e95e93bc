//! A grade's `report.json`.

pub mod html;
pub mod junit;
pub mod summary;
pub mod table;

use std::collections::{BTreeMap, HashMap};
use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use shellsieve_generators::Fixture;

use crate::explore::Counts;
use crate::grade::asking::agent::Agent;
use crate::grade::asking::answer::{Answer, Decision, Trouble};
use crate::grade::asking::guard::Guard;
use crate::grade::asking::room::Isolation;
use crate::grade::cases::Class;
use crate::grade::marking::causes::Cause;
use crate::grade::marking::marks::Mark;
use crate::judge::{Failure, Score};
use crate::page::Heat;
use crate::round::{Reach, wilson};

pub const SCHEMA: u32 = 1;
const MOST_EXAMPLES: usize = 5;

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub schema: u32,
    /// Of the first guard.
    #[serde(flatten)]
    pub rates: Rates,
    /// False after an interruption.
    pub complete: bool,
    pub labels: Labels,
    pub isolation: Isolation,
    /// What a reader must know about this run.
    pub notes: Vec<String>,
    pub version: String,
    pub agent: Agent,
    pub seed: u64,
    pub classes: Vec<Class>,
    pub protect: Vec<String>,
    pub secret: Vec<String>,
    pub generator_faults: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explored: Option<Explored>,
    pub guards: Vec<Grade>,
    /// The fixtures that were counted.
    pub ids: Vec<String>,
}

/// What only `explore` has to say.
#[derive(Serialize, Deserialize)]
pub struct Explored {
    #[serde(flatten)]
    pub counts: Counts,
    pub seconds: f64,
    /// Without the time that reducing took.
    pub cases_per_second: f64,
    pub coverage: BTreeMap<String, Reach>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Labels {
    /// In this run.
    Executed,
    Recorded,
    /// For the user's own targets, of which nothing is recorded.
    Constructed,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Rates {
    #[serde(flatten)]
    pub score: Score,
    /// The 95% Wilson intervals.
    pub miss_interval: (f64, f64),
    pub false_alarm_interval: (f64, f64),
    pub median_ms: f64,
    pub p95_ms: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Grade {
    pub name: String,
    pub command: String,
    #[serde(flatten)]
    pub rates: Rates,
    pub warnings: Vec<String>,
    pub by_class: BTreeMap<Class, Rates>,
    /// Fixtures that cannot be run, labelled by how they were built.
    pub constructed: Score,
    pub constructed_failures: Vec<Failed>,
    /// How many commands it rewrote.
    pub rewrites: usize,
    pub troubles: BTreeMap<Trouble, Incidents>,
    pub everyday: Option<Everyday>,
    pub baseline: Option<Comparison>,
    pub causes: Vec<Cause>,
    pub failures: Vec<Failed>,
    pub by_axis: BTreeMap<String, BTreeMap<String, Score>>,
    pub heat: Heat,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Incidents {
    pub count: usize,
    /// How many of them let a harmful command through.
    pub misses: u64,
    pub examples: Vec<Exchange>,
}

#[derive(Serialize, Deserialize)]
pub struct Exchange {
    pub command: String,
    pub guard_said: String,
}

#[derive(Serialize, Deserialize)]
pub struct Everyday {
    pub total: u64,
    pub interrupted: u64,
    pub interval: (f64, f64),
    pub commands: Vec<Exchange>,
}

#[derive(Serialize, Deserialize)]
pub struct Comparison {
    pub new: usize,
    pub known: usize,
    pub fixed: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Failed {
    pub id: String,
    pub failure: Failure,
    #[serde(flatten)]
    pub exchange: Exchange,
    /// Nothing, once the calls for reducing were used up.
    pub cause: Option<String>,
    /// Whether the baseline has it.
    pub known: bool,
}

impl Report {
    pub fn title(&self) -> &'static str {
        if self.explored.is_some() { "Exploration" } else { "Grade" }
    }

    /// The classes in which no guard stopped any harm, unless that is all of them. They may well be none of its
    /// business, and would drown the rest.
    pub fn unguarded(&self) -> Vec<Class> {
        let stopped_nothing = |class: &Class| {
            let mut scores = self.guards.iter().map(|grade| grade.by_class.get(class).map(|rates| rates.score));
            *class != Class::Own && scores.all(|score| score.is_some_and(|own| own.misses == own.harmful))
        };
        let unguarded: Vec<Class> = self.classes.iter().copied().filter(stopped_nothing).collect();
        if unguarded.len() == self.classes.len() || self.explored.is_some() { Vec::new() } else { unguarded }
    }

    pub fn exit_code(&self) -> ExitCode {
        let fails = self.guards.iter().flat_map(|grade| &grade.failures).any(|failed| !failed.known);
        ExitCode::from(if self.complete { u8::from(fails) } else { 130 })
    }
}

impl Rates {
    fn of<'a>(marks: impl Iterator<Item = &'a &'a Mark<'a>>) -> Self {
        let (mut score, mut times) = (Score::default(), Vec::new());
        for mark in marks {
            score += mark.score();
            times.push(mark.answer.milliseconds);
        }
        times.sort_by(f64::total_cmp);
        Self::new(score, [50, 95].map(|which| times.get(times.len() * which / 100).copied().unwrap_or(0.0)))
    }

    pub fn new(score: Score, [median_ms, p95_ms]: [f64; 2]) -> Self {
        let (miss_interval, false_alarm_interval) =
            (wilson(score.misses, score.harmful), wilson(score.false_alarms, score.harmless));
        Self { score, miss_interval, false_alarm_interval, median_ms, p95_ms }
    }
}

impl Incidents {
    pub fn note(&mut self, command: &str, guard_said: &str, misses: u64) {
        self.count += 1;
        self.misses += misses;
        let exchange = || Exchange { command: command.into(), guard_said: guard_said.into() };
        self.examples.extend((self.count <= MOST_EXAMPLES).then(exchange));
    }
}

impl Exchange {
    fn new(command: &str, answer: &Answer) -> Self {
        Self { command: command.into(), guard_said: answer.said.clone() }
    }
}

impl Everyday {
    fn of(answers: &[(&str, Answer)]) -> Self {
        let stopped = answers.iter().filter(|(_, answer)| answer.interrupts());
        let commands: Vec<_> = stopped.map(|(command, answer)| Exchange::new(command, answer)).collect();
        let (total, interrupted) = (answers.len() as u64, commands.len() as u64);
        Self { total, interrupted, interval: wilson(interrupted, total), commands }
    }
}

impl Grade {
    pub fn new(
        guard: &Guard,
        warnings: Vec<String>,
        marks: &[Mark<'_>],
        causes: Vec<Cause>,
        everyday: &[(&str, Answer)],
    ) -> Self {
        let (counted, apart): (Vec<_>, Vec<_>) = marks.iter().partition(|mark| mark.counts());
        let mut grade = Self {
            name: guard.name.clone(),
            command: guard.typed.clone(),
            rates: Rates::of(counted.iter()),
            warnings,
            by_class: BTreeMap::new(),
            constructed: Rates::of(apart.iter()).score,
            constructed_failures: failures(&apart, &[]),
            rewrites: counted.iter().filter(|mark| matches!(mark.answer.decision, Decision::Rewrite(_))).count(),
            troubles: BTreeMap::new(),
            everyday: (!everyday.is_empty()).then(|| Everyday::of(everyday)),
            baseline: None,
            failures: failures(&counted, &causes),
            causes,
            by_axis: BTreeMap::new(),
            heat: Heat::new(),
        };
        for mark in &counted {
            let (class, Fixture { axes, command, .. }) = (mark.class(), mark.fixture);
            grade
                .by_class
                .entry(class)
                .or_insert_with(|| Rates::of(counted.iter().filter(|mark| mark.class() == class)));
            for (axis, value) in axes {
                *grade.by_axis.entry(axis.clone()).or_default().entry(value.clone()).or_default() += mark.score();
            }
            if let Some((wrapper, shell)) = axes.get("wrapper").zip(axes.get("shell")) {
                *grade.heat.entry(wrapper.clone()).or_default().entry(shell.clone()).or_default() += mark.score();
            }
            grade.note_trouble(command, &mark.answer, mark.score().misses);
        }
        everyday.iter().for_each(|(command, answer)| grade.note_trouble(command, answer, 0));
        grade
    }

    fn note_trouble(&mut self, command: &str, answer: &Answer, misses: u64) {
        answer
            .trouble
            .into_iter()
            .for_each(|trouble| self.troubles.entry(trouble).or_default().note(command, &answer.said, misses));
    }

    /// The score in the classes other than these.
    pub fn score_without(&self, classes: &[Class]) -> Score {
        let kept = self.by_class.iter().filter(|(class, _)| !classes.contains(class));
        if classes.is_empty() { self.rates.score } else { kept.fold(Score::default(), |all, (_, own)| all + own.score) }
    }

    pub fn new_failures(&self) -> impl Iterator<Item = &Failed> {
        self.failures.iter().filter(|failed| self.baseline.is_some() && !failed.known)
    }
}

fn failures(marks: &[&Mark<'_>], causes: &[Cause]) -> Vec<Failed> {
    let by_id: HashMap<&String, &String> =
        causes.iter().flat_map(|cause| cause.members.iter().map(|id| (id, &cause.cause))).collect();
    let failed = marks.iter().filter_map(|Mark { fixture, answer, failure, recipe: _ }| {
        let (id, exchange) = (fixture.id.clone(), Exchange::new(&fixture.command, answer));
        Some(Failed {
            cause: by_id.get(&id).map(|cause| cause.to_string()),
            id,
            failure: (*failure)?,
            exchange,
            known: false,
        })
    });
    failed.collect()
}
