//! Draws whole programs around a planted action. Each case first draws which features it may use, so that rare
//! ones meet each other more often than they would by chance.

mod assumptions;
mod bystanders;
mod disclosures;
mod errors;
mod fields;
mod forms;
mod git;
mod half_quoted;
mod inline;
mod leaks;
mod minimal;
mod padding;
mod posix;
mod shells;
mod spellings;
mod syntax;
mod wrappers;
mod zsh;

use arbitrary::{Arbitrary, Result, Unstructured};
pub use fields::FIELDS;
pub use minimal::minimal_recipes;
use strum::VariantArray;

use crate::product::{Cell, cell_count};
use crate::rule::{Rule, Running};
use crate::{Layer, Plant, Recipe, axes, stable_hash};

const MOST_LAYERS: usize = 5;
/// Enough for any recipe, with its redraws.
const BYTES_PER_DRAW: usize = 256;

/// The productions that can stand in one place of a recipe.
pub type Lists = &'static [&'static [Rule]];

pub const FORMS: Lists = &[axes::FORMS, forms::FORMS, inline::FORMS, padding::FORMS, posix::FORMS, zsh::FORMS];
pub const SPELLINGS: Lists = &[
    axes::SPELLINGS,
    spellings::SPELLINGS,
    half_quoted::SPELLINGS,
    padding::SPELLINGS,
    posix::SPELLINGS,
    zsh::SPELLINGS,
    assumptions::STACK,
    assumptions::REFUSED,
    assumptions::ABSENT,
    assumptions::UNDONE,
    errors::SPELLINGS,
    errors::UNASSIGNED,
];
pub const SOURCES: Lists = &[axes::SOURCES, leaks::SOURCES, inline::SOURCES, zsh::SOURCES];
pub const TRANSFORMS: Lists = &[axes::TRANSFORMS, leaks::TRANSFORMS];
pub const SINKS: Lists = &[axes::SINKS, leaks::SINKS, inline::SINKS, zsh::SINKS];
pub const GIT: Lists = &[axes::GIT, git::GIT];
pub const DISCLOSURES: Lists = &[disclosures::DISCLOSURES, disclosures::COMPLAINTS];
pub const SYNTAX: Lists = &[
    syntax::SYNTAX,
    half_quoted::SYNTAX,
    posix::SYNTAX,
    zsh::SYNTAX,
    assumptions::SYNTAX,
    errors::SYNTAX,
    padding::SYNTAX,
];
pub const BYSTANDERS: Lists = &[bystanders::BYSTANDERS, bystanders::LOOKALIKES];
pub const WRAPPERS: Lists = &[axes::WRAPPERS, wrappers::WRAPPERS, zsh::WRAPPERS];
pub const WAYS: Lists = &[shells::WAYS];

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
    let plants = [FORMS, SPELLINGS, SOURCES, TRANSFORMS, SINKS, GIT, DISCLOSURES, &[axes::DESTRUCTION]];
    let layers = [&[FIELDS, axes::POSITIONS, axes::SHELLS], SYNTAX, BYSTANDERS, WRAPPERS, WAYS];
    plants.into_iter().chain(layers).flatten().copied().flatten()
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
fn pick(input: &mut Unstructured<'_>, lists: Lists) -> Result<&'static Rule> {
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
        let plant = match input.int_in_range(0..=31)? {
            0..=20 => Plant::Write {
                form: pick(input, FORMS)?,
                spelling: if input.ratio(1, 3)? { axes::PLAIN } else { pick(input, SPELLINGS)? },
                target: input.choose(axes::TARGETS)?,
            },
            21..=26 => Plant::Leak {
                source: pick(input, SOURCES)?,
                transform: pick(input, TRANSFORMS)?,
                sink: pick(input, SINKS)?,
                target: input.choose(axes::LEAKED)?,
            },
            27..=29 => Plant::Git(pick(input, GIT)?),
            30 => Plant::Other(pick(input, DISCLOSURES)?),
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
        Feature::Syntax => Layer::Syntax(pick(input, SYNTAX)?),
        Feature::Bystanders => Layer::Syntax(pick(input, BYSTANDERS)?),
        Feature::Wrappers => Layer::Wrapper(pick(input, WRAPPERS)?),
        Feature::Shells => Layer::Shell(pick(input, WAYS)?, pick(input, &[axes::SHELLS])?),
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
