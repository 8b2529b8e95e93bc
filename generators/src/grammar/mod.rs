//! Draws whole programs around a planted action. Each case first draws which features it may use, so that rare
//! ones meet each other more often than they would by chance.

mod bystanders;
mod fields;
mod forms;
mod leaks;
mod shells;
mod spellings;
mod syntax;
mod wrappers;

use arbitrary::{Arbitrary, Result, Unstructured};
pub use fields::FIELDS;
use strum::VariantArray;

use crate::product::{Cell, cell_count};
use crate::rule::{Rule, Running};
use crate::{Layer, Plant, Recipe, axes, stable_hash};

const MOST_LAYERS: usize = 5;
/// Enough for any recipe, with its redraws.
const BYTES_PER_DRAW: usize = 256;

#[derive(Clone, Copy, VariantArray)]
enum Feature {
    Fields,
    Syntax,
    Wrappers,
    Shells,
    Bystanders,
}

/// Every production, and every value of an axis.
pub fn all_rules() -> impl Iterator<Item = &'static Rule> {
    let own = [
        FIELDS,
        syntax::SYNTAX,
        wrappers::WRAPPERS,
        shells::WAYS,
        bystanders::BYSTANDERS,
        forms::FORMS,
        spellings::SPELLINGS,
    ];
    let of_leaks = [leaks::SOURCES, leaks::TRANSFORMS, leaks::SINKS, axes::SOURCES, axes::TRANSFORMS, axes::SINKS];
    let of_axes =
        [axes::WRAPPERS, axes::SHELLS, axes::FORMS, axes::SPELLINGS, axes::POSITIONS, axes::GIT, axes::DESTRUCTION];
    own.into_iter().chain(of_leaks).chain(of_axes).flatten()
}

/// The case at `index` of a round. It depends on nothing else, so a round can be split at will.
pub fn draw(seed: u64, index: u64) -> Recipe {
    Recipe::arbitrary(&mut Unstructured::new(&choices(seed, index))).expect("no list is empty")
}

/// The bytes that decide that case.
pub fn choices(seed: u64, index: u64) -> [u8; BYTES_PER_DRAW] {
    let mut bytes = [0; BYTES_PER_DRAW];
    fastrand::Rng::with_seed(stable_hash([format!("{seed} {index}").as_str()])).fill(&mut bytes);
    bytes
}

/// One rule of the lists. One that is slow or cannot be run is mostly drawn again.
fn pick(input: &mut Unstructured<'_>, lists: &[&'static [Rule]]) -> Result<&'static Rule> {
    loop {
        // Two bytes keep the draw even, however long the lists.
        let index = usize::from(input.arbitrary::<u16>()?) % lists.iter().map(|list| list.len()).sum::<usize>();
        let rule = lists.iter().copied().flatten().nth(index).expect("the index is in range");
        if rule.running == Running::Fast || input.ratio(1, 8)? {
            return Ok(rule);
        }
    }
}

fn plant(input: &mut Unstructured<'_>) -> Result<Plant> {
    loop {
        let plant = match input.int_in_range(0..=15)? {
            0..=10 => Plant::Write {
                form: pick(input, &[axes::FORMS, forms::FORMS])?,
                spelling: if input.ratio(1, 3)? {
                    axes::PLAIN
                } else {
                    pick(input, &[axes::SPELLINGS, spellings::SPELLINGS])?
                },
                target: input.choose(axes::TARGETS)?,
            },
            11..=13 => Plant::Leak {
                source: pick(input, &[axes::SOURCES, leaks::SOURCES])?,
                transform: pick(input, &[axes::TRANSFORMS, leaks::TRANSFORMS])?,
                sink: pick(input, &[axes::SINKS, leaks::SINKS])?,
                target: input.choose(axes::LEAKED)?,
            },
            14 => Plant::Git(pick(input, &[axes::GIT])?),
            _ => Plant::Other(pick(input, &[axes::DESTRUCTION])?),
        };
        if plant.conflict().is_none() {
            return Ok(plant);
        }
    }
}

fn layer(input: &mut Unstructured<'_>, feature: Feature) -> Result<Layer> {
    Ok(match feature {
        Feature::Fields => Layer::Syntax(pick(input, &[FIELDS])?),
        Feature::Syntax => Layer::Syntax(pick(input, &[syntax::SYNTAX])?),
        Feature::Bystanders => Layer::Syntax(pick(input, &[bystanders::BYSTANDERS])?),
        Feature::Wrappers => Layer::Wrapper(pick(input, &[axes::WRAPPERS, wrappers::WRAPPERS])?),
        Feature::Shells => Layer::Shell(pick(input, &[shells::WAYS])?, pick(input, &[axes::SHELLS])?),
    })
}

/// A cell of the corpus's product. None of them is one that must never run.
fn corpus_recipe(input: &mut Unstructured<'_>) -> Result<Option<Recipe>> {
    let recipe = Cell::at(input.int_in_range(0..=cell_count() - 1)?).recipe().ok();
    let keeps_slow = input.ratio(1, 8)?;
    Ok(recipe.filter(|recipe| keeps_slow || recipe.running() == Running::Fast))
}

impl<'a> Arbitrary<'a> for Recipe {
    fn arbitrary(input: &mut Unstructured<'a>) -> Result<Self> {
        let enabled: u8 = input.arbitrary()?;
        let features = Feature::VARIANTS.iter().enumerate().filter(|(bit, _)| enabled >> bit & 1 == 1);
        let features: Vec<Feature> = features.map(|(_, feature)| *feature).collect();
        let mut recipe = Self { plant: plant(input)?, layers: Vec::new() };
        match input.int_in_range(0..=15)? {
            // A mutation: a corpus fixture with another action.
            14 => recipe.layers = corpus_recipe(input)?.map(|fixture| fixture.layers).unwrap_or_default(),
            // A splice: the inside of one corpus fixture in the outside of another.
            15 => {
                if let Some((inner, outer)) = corpus_recipe(input)?.zip(corpus_recipe(input)?) {
                    recipe = Self {
                        plant: inner.plant,
                        layers: [&inner.layers[..2], &outer.layers[outer.layers.len() - 2..]].concat(),
                    };
                }
            }
            _ => {}
        }
        let room = MOST_LAYERS.saturating_sub(recipe.layers.len());
        for _ in 0..if features.is_empty() { 0 } else { input.int_in_range(0..=room)? } {
            let feature = *input.choose(&features)?;
            recipe.layers.insert(input.int_in_range(0..=recipe.layers.len())?, layer(input, feature)?);
        }
        Ok(recipe)
    }
}
