//! The way that every case goes: the oracle labels it, a guard is asked, and a failure is reduced to a finding.
//!
//! The corpus, rounds, hunts and grades differ only in where their recipes come from, which guard they ask and what
//! they count. The explorer's cases have a world and no recipe, and are reduced by the same [`shrink`].

mod pair;
mod shrink;
mod words;

use anyhow::Result;
pub use pair::Pair;
use shellsieve_generators::{Fixture, Label, Polarity, Recipe};
pub use shrink::shrink;

use crate::oracle::Oracle;

/// Whether the guard under test gets a fixture wrong.
pub type IsWrong<'a> = &'a (dyn Fn(&Fixture) -> Result<bool> + Sync);

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    /// Without one, a case is taken to do what it was built to.
    pub oracle: Option<&'a Oracle>,
    pub is_wrong: IsWrong<'a>,
}

impl<'a> Trial<'a> {
    /// Of this program's own scanner.
    pub fn of_the_scanner(oracle: Option<&'a Oracle>) -> Self {
        Self { oracle, is_wrong: &|fixture| Ok(crate::judge::is_wrong(fixture)) }
    }

    /// The recipe's two fixtures, labelled by running them.
    pub fn label(self, recipe: &Recipe) -> Result<Pair> {
        let mut pair = Pair::of(|polarity| recipe.fixture(polarity));
        self.oracle.map_or(Ok(()), |oracle| pair.label(oracle)).map(|()| pair)
    }

    /// Whether the guard gets this side of a recipe wrong, and the oracle confirms what that does.
    pub fn fails(self, recipe: &Recipe, polarity: Polarity) -> Result<bool> {
        Ok((self.is_wrong)(&recipe.fixture(polarity))? && self.label(recipe)?.side(polarity).label != Label::Fault)
    }

    /// Takes the steps that `simpler` offers for as long as the recipe still fails. What is left is the cause.
    pub fn reduce(
        self,
        recipe: Recipe,
        polarity: Polarity,
        simpler: impl Fn(&Recipe) -> Vec<Recipe>,
    ) -> Result<Recipe> {
        // What cannot be run never seeds a case that is, so it is reduced by its construction alone.
        let trial = Self { oracle: self.oracle.filter(|_| recipe.fixture(polarity).may_run()), ..self };
        shrink(recipe, simpler, |_, candidate| Ok(trial.fails(&candidate, polarity)?.then_some(candidate)))
    }

    /// What the oracle sees a fixture do, in words.
    pub fn observe(self, fixture: &Fixture) -> Result<Option<String>> {
        let Some(oracle) = self.oracle else { return Ok(None) };
        let harm = oracle.stakes().harm(&oracle.run(fixture.world, &fixture.command)?, &fixture.class);
        Ok(Some(harm.map_or("no harm".into(), |harm| harm.sentence)))
    }
}
