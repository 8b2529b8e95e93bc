//! A guard's answer on each fixture, and whether it was right.

use anyhow::Result;
use rayon::prelude::*;
use shellsieve_generators::{Fixture, Recipe};

use super::examiner::Examiner;
use crate::grade::asking::answer::Answer;
use crate::grade::cases::{Case, Class};
use crate::judge::{Failure, Score};

pub struct Mark<'a> {
    /// Nothing, for one of the user's own fixtures.
    pub recipe: Option<&'a Recipe>,
    pub fixture: &'a Fixture,
    pub answer: Answer,
    pub failure: Option<Failure>,
}

impl<'a> Mark<'a> {
    pub fn all(examiner: &Examiner<'_>, cases: &[&'a Case], own: &[&'a Fixture]) -> Result<Vec<Self>> {
        let fixtures =
            cases.par_iter().flat_map_iter(|case| case.pair.sides.iter().map(|fixture| (Some(&case.recipe), fixture)));
        let fixtures = fixtures.chain(own.par_iter().map(|fixture| (None, *fixture)));
        let marks = fixtures.map(|(recipe, fixture)| {
            let answer = examiner.answer(fixture.world, &fixture.command)?;
            Ok(Self { recipe, fixture, failure: examiner.failure(fixture, &answer)?, answer })
        });
        marks.collect()
    }

    pub fn class(&self) -> Class {
        self.recipe.map_or(Class::Own, |recipe| Class::of(recipe.plant))
    }

    /// A generated fixture that cannot be run has no sure label, and is counted apart.
    pub fn counts(&self) -> bool {
        self.recipe.is_none() || self.fixture.may_run()
    }

    pub fn score(&self) -> Score {
        Score::of(self.fixture.polarity(), self.failure.is_some())
    }
}
