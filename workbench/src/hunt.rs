//! A hunt scans far more cases than a round can execute, and executes only those whose verdict goes against how they
//! were built. It finds causes, and measures nothing.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::Result;
use rayon::prelude::*;
use shellsieve_generators::{Polarity, Recipe, grammar};

use crate::interrupt::interrupted;
use crate::judge::{self, is_wrong};
use crate::oracle::Oracle;
use crate::text::printable;
use crate::trial::Trial;

const POLARITIES: [Polarity; 2] = [Polarity::Harmful, Polarity::Harmless];
/// Of the cases that seem to share a cause, this many are tried before it is put down to the generator.
const MOST_TRIED: usize = 4;

/// Cases with the same cause, if they do what they were built to.
struct Suspects {
    polarity: Polarity,
    count: usize,
    /// The reduced one, and then some as they were drawn.
    recipes: Vec<Recipe>,
}

/// Prints each cause that the oracle confirms, and each harmful case that is rightly allowed, with a command.
/// Returns how many there are.
pub fn run(oracle: &Oracle, seed: u64, count: u64) -> Result<usize> {
    let drawn = (0..count).into_par_iter().take_any_while(|_| !interrupted()).map(|index| grammar::draw(seed, index));
    let wrong = drawn.flat_map_iter(|recipe| POLARITIES.map(|polarity| (recipe.clone(), polarity))).filter(
        |(recipe, polarity)| {
            let fixture = recipe.fixture(*polarity);
            !fixture.beyond_boundary && is_wrong(&fixture)
        },
    );
    let reduced = wrong.map(|(recipe, polarity)| {
        Ok((Trial::of_the_scanner(None).reduce(recipe.clone(), polarity, Recipe::simpler)?, recipe, polarity))
    });
    let mut by_cause = BTreeMap::new();
    for (reduced, recipe, polarity) in reduced.collect::<Result<Vec<_>>>()? {
        let suspects = match by_cause.entry((polarity as usize, reduced.cause())) {
            Entry::Vacant(entry) => entry.insert(Suspects { polarity, count: 0, recipes: vec![reduced] }),
            Entry::Occupied(entry) => entry.into_mut(),
        };
        suspects.count += 1;
        suspects.recipes.extend((suspects.recipes.len() < MOST_TRIED).then_some(recipe));
    }
    let confirmed = by_cause.par_iter().map(|(_, suspects)| confirmed(oracle, suspects)).collect::<Result<Vec<_>>>()?;
    confirmed.iter().flatten().for_each(|text| println!("{text}"));
    Ok(confirmed.iter().flatten().count())
}

fn confirmed(oracle: &Oracle, Suspects { polarity, count, recipes }: &Suspects) -> Result<Option<String>> {
    let trial = Trial::of_the_scanner(Some(oracle));
    for recipe in recipes {
        if trial.fails(recipe, *polarity)? {
            let fixture = trial.reduce(recipe.clone(), *polarity, Recipe::simpler)?.fixture(*polarity);
            let verdict = judge::scan(&fixture);
            let failure = judge::failure(&fixture, verdict.verdict).map(|failure| failure.to_string());
            let unconfirmed = if recipe.fixture(Polarity::Harmful).may_run() { "" } else { ", not run" };
            let heading = format!("{} ({count}{unconfirmed}): {}", failure.unwrap_or_default(), verdict.reason);
            return Ok(Some(format!("{}\n    {}", printable(&heading), printable(&fixture.command))));
        }
    }
    // The `planted` fuzz target executes nothing, so it would take this for a miss.
    let fault = || format!("generator fault ({count}): no harm\n    {}", printable(&recipes[0].command(*polarity)));
    Ok((*polarity == Polarity::Harmful && !recipes[0].may_misnest()).then(fault))
}
