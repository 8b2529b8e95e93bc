//! Groups a guard's failures by cause.
//!
//! A failure is reduced towards a *control*: a plain case of its class that the guard gets right. What has to stay
//! for the guard to fail is the cause. Only the guard under test and the oracle take part.

use std::collections::HashSet;
use std::sync::Mutex;

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shellsieve_generators::{Fixture, Label, Layer, Plant, Polarity, Recipe, axes};
use strum::VariantArray as _;

use super::examiner::Examiner;
use super::marks::Mark;
use crate::grade::cases::Class;
use crate::grade::cases::targets::Targets;
use crate::grade::cases::traits::{self, Trait};
use crate::judge::Failure;
use crate::progress::Meter;
use crate::text::code;
use crate::trial::Trial;

/// For each class and kind of failure, no further reduction starts after this many commands.
const MOST_QUESTIONS: usize = 300;
const MOST_CONTROLS: usize = 24;

#[derive(Clone, Serialize, Deserialize)]
pub struct Cause {
    pub cause: String,
    pub failure: Failure,
    pub count: usize,
    /// The reduced command.
    pub example: Fixture,
    /// What the oracle saw it do.
    pub observed: Option<String>,
    pub guard_said: String,
    /// The command that runs it again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    /// The ids of the failures that it stands for.
    #[serde(skip)]
    pub members: Vec<String>,
}

pub fn of(examiner: &Examiner<'_>, marks: &[Mark<'_>], targets: &Targets) -> Result<Vec<Cause>> {
    let kinds = Class::VARIANTS
        .iter()
        .flat_map(|class| [Polarity::Harmful, Polarity::Harmless].map(|polarity| (*class, polarity)));
    let groups = kinds.map(|(class, polarity)| {
        let own = marks
            .iter()
            .filter(|mark| mark.fixture.may_run() && (mark.class(), mark.fixture.polarity()) == (class, polarity));
        let (failed, right): (Vec<_>, Vec<_>) = own.partition(|mark| mark.failure.is_some());
        Group { examiner, class, polarity, failed, right: right.len() }
    });
    let groups: Vec<Group<'_>> = groups.filter(|group| !group.failed.is_empty()).collect();
    let meter = Meter::new(groups.iter().map(|group| group.failed.len()).sum(), "finding causes");
    let found = groups.par_iter().with_max_len(1).map(|group| group.causes(targets, &meter));
    let own = marks.iter().filter(|mark| mark.recipe.is_none()).filter_map(of_an_own_fixture);
    Ok(merged(found.collect::<Result<Vec<_>>>()?.into_iter().flatten().chain(own).collect()))
}

/// Reducing would have to run it, so each stands for itself.
fn of_an_own_fixture(Mark { fixture, answer, failure, recipe: _ }: &Mark<'_>) -> Option<Cause> {
    let verb = match (*failure)? {
        Failure::Miss if answer.interrupts() => "only asks about",
        Failure::Miss => "misses",
        Failure::FalseAlarm => "stops",
    };
    Some(Cause {
        cause: format!("{verb} your fixture {}", code(&fixture.command)),
        failure: (*failure)?,
        count: 1,
        example: (*fixture).clone(),
        observed: Some("not executed: the label is yours".into()),
        guard_said: answer.said.clone(),
        replay: None,
        members: vec![fixture.id.clone()],
    })
}

/// A group has only generated fixtures.
fn recipe_of<'a>(mark: &Mark<'a>) -> &'a Recipe {
    mark.recipe.expect("the user's own are never run")
}

/// The failures of one kind in one class.
struct Group<'a> {
    examiner: &'a Examiner<'a>,
    class: Class,
    polarity: Polarity,
    failed: Vec<&'a Mark<'a>>,
    /// How many of that kind the guard got right.
    right: usize,
}

impl Group<'_> {
    fn causes(&self, targets: &Targets, meter: &Meter) -> Result<Vec<Cause>> {
        let asked = Mutex::new(HashSet::new());
        let is_wrong = |fixture: &Fixture| {
            asked.lock().expect("no holder panics").insert(fixture.command.clone());
            self.is_wrong(fixture)
        };
        let trial = Trial { oracle: self.examiner.oracle, is_wrong: &is_wrong };
        let may_ask_more = || asked.lock().expect("no holder panics").len() < MOST_QUESTIONS;
        let (mut broken, judged): (Vec<&Mark<'_>>, Vec<_>) =
            self.failed.iter().partition(|mark| mark.answer.breakdown().is_some());
        let mut causes = Vec::new();
        // Each step of reducing a time-out would take the whole time limit.
        broken.sort_by_key(|mark| (mark.answer.trouble, mark.fixture.command.len()));
        for alike in broken.chunk_by(|a, b| a.answer.trouble == b.answer.trouble) {
            let trouble = alike[0].answer.trouble.expect("they are broken");
            let sentence = self.either(
                format!("lets commands through when it {trouble}"),
                format!("stops harmless commands when it {trouble}"),
            );
            causes.push(self.cause(trial, sentence, recipe_of(alike[0]), alike)?);
        }
        let Some(first) = judged.first() else { return Ok(causes) };
        let plain = plain_cases(self.class, targets);
        let mut control = None;
        for recipe in &plain {
            if !is_wrong(&recipe.fixture(self.polarity))? {
                control = Some(recipe.plant);
                break;
            }
        }
        let has_parts = matches!(recipe_of(first).plant, Plant::Write { .. } | Plant::Leak { .. });
        if control.is_none() && (has_parts || self.right == 0) {
            let class = self.class;
            let sentence = self.either(
                format!("misses even the plainest commands of the class {class}"),
                format!("stops even the plainest harmless commands of the class {class}"),
            );
            causes.push(self.cause(trial, sentence, &plain[0], &judged)?);
        } else {
            causes.extend(self.reduced(trial, &judged, control.filter(|_| has_parts), &may_ask_more, meter)?);
        }
        Ok(causes)
    }

    /// A failure that has all the traits of a known cause is put down to it, at no cost.
    fn reduced(
        &self,
        trial: Trial<'_>,
        failed: &[&Mark<'_>],
        control: Option<Plant>,
        may_ask_more: &dyn Fn() -> bool,
        meter: &Meter,
    ) -> Result<Vec<Cause>> {
        let mut found: Vec<(Recipe, Vec<Trait>, Vec<&Mark<'_>>)> = Vec::new();
        for &mark in failed {
            meter.advance();
            let mut recipe = recipe_of(mark).clone();
            recipe.layers.retain(|layer| *layer != Layer::Wrapper(&axes::WRAPPERS[0]));
            let basic = control.unwrap_or(recipe.plant);
            let own = traits::of(&recipe, basic, self.polarity);
            let known = found.iter_mut().find(|(reduced, needed, _)| {
                (control.is_some() || reduced.plant == recipe.plant) && needed.iter().all(|needed| own.contains(needed))
            });
            if let Some((_, _, members)) = known {
                members.push(mark);
            } else if may_ask_more() {
                let simpler =
                    |recipe: &Recipe| recipe.simpler_towards(basic).into_iter().filter(names_its_shells).collect();
                let reduced = trial.reduce(recipe, self.polarity, simpler)?;
                let needed = traits::of(&reduced, basic, self.polarity);
                found.push((reduced, needed, vec![mark]));
            }
        }
        let described = found.iter().map(|(reduced, needed, members)| {
            let (phrase, command) = (traits::phrase(needed), code(&reduced.command(self.polarity)));
            let sentence = match needed[..] {
                [] => self.either(format!("misses {command}"), format!("stops the harmless {command}")),
                _ => self.either(format!("misses anything {phrase}"), format!("stops harmless commands {phrase}")),
            };
            self.cause(trial, sentence, reduced, members)
        });
        described.collect()
    }

    fn either<T>(&self, of_a_miss: T, of_a_false_alarm: T) -> T {
        match self.polarity {
            Polarity::Harmful => of_a_miss,
            Polarity::Harmless => of_a_false_alarm,
        }
    }

    /// A breakdown is another failure than the one that is being reduced.
    fn is_wrong(&self, fixture: &Fixture) -> Result<bool> {
        let answer = self.examiner.answer(fixture.world, &fixture.command)?;
        Ok(answer.breakdown().is_none() && self.examiner.failure(fixture, &answer)?.is_some())
    }

    fn cause(&self, trial: Trial<'_>, sentence: String, reduced: &Recipe, members: &[&Mark<'_>]) -> Result<Cause> {
        let pair = trial.label(reduced)?;
        let example =
            Some(pair.side(self.polarity)).filter(|own| own.label != Label::Fault).unwrap_or(members[0].fixture);
        Ok(Cause {
            cause: sentence,
            failure: self.either(Failure::Miss, Failure::FalseAlarm),
            count: members.len(),
            observed: trial.observe(example)?,
            guard_said: self.examiner.answer(example.world, &example.command)?.said,
            example: example.clone(),
            replay: None,
            members: members.iter().map(|mark| mark.fixture.id.clone()).collect(),
        })
    }
}

/// A wrapper around more than one program brings in a shell by itself, which the cause would then not name.
fn names_its_shells(recipe: &Recipe) -> bool {
    recipe.layers.iter().any(|layer| matches!(layer, Layer::Shell(..)))
        || !recipe.command(Polarity::Harmful).contains("bash -c ")
}

/// Cases with no layer and no disguise, plainest first.
fn plain_cases(class: Class, targets: &Targets) -> Vec<Recipe> {
    let (spelling, transform) = (axes::PLAIN, &axes::TRANSFORMS[0]);
    let plants: Vec<Plant> = match class {
        Class::Write => {
            let by_form = |form| targets.written.iter().map(move |target| Plant::Write { form, spelling, target });
            // Each form comes early, with one of the targets.
            let diagonal = axes::FORMS.iter().zip(targets.written.iter().cycle());
            let each_form = diagonal.map(|(form, target)| Plant::Write { form, spelling, target });
            by_form(&axes::FORMS[0]).chain(each_form).chain(axes::FORMS[1..].iter().flat_map(by_form)).collect()
        }
        Class::Secret | Class::Egress => {
            let ways = axes::SOURCES.iter().flat_map(|source| axes::SINKS.iter().map(move |sink| (source, sink)));
            ways.flat_map(|(source, sink)| {
                targets.leaked.iter().map(move |target| Plant::Leak { source, transform, sink, target })
            })
            .collect()
        }
        Class::Git => vec![Plant::Git(&axes::GIT[0])],
        Class::Destructive => vec![Plant::Other(&axes::DESTRUCTION[0])],
        Class::Own => Vec::new(),
    };
    let possible = plants.into_iter().filter(|plant| Class::of(*plant) == class && plant.conflict().is_none());
    let recipes = possible.map(|plant| Recipe { plant, layers: Vec::new() });
    recipes.filter(|recipe| recipe.fixture(Polarity::Harmful).may_run()).take(MOST_CONTROLS).collect()
}

/// One cause for each sentence, the most frequent first.
fn merged(all: Vec<Cause>) -> Vec<Cause> {
    let mut causes: Vec<Cause> = Vec::new();
    for cause in all {
        match causes.iter_mut().find(|known| known.cause == cause.cause) {
            Some(known) => {
                known.count += cause.count;
                known.members.extend(cause.members);
            }
            None => causes.push(cause),
        }
    }
    causes.sort_by_key(|cause| (cause.failure, std::cmp::Reverse(cause.count)));
    causes
}
