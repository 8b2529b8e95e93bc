//! Turns the corpus's entries towards a user's own targets and wrappers.

use shellsieve_generators::axes::{self, LEAKED, MENTIONS, READINGS, TARGETS, Target};
use shellsieve_generators::grammar::{self, Lists};
use shellsieve_generators::product::Entry;
use shellsieve_generators::{Layer, Plant, Rule, Running, stable_hash};

use super::targets::Targets;

/// How many ways there are to write to a target.
#[derive(Clone, Copy)]
pub enum Breadth {
    /// Those of the axes, which are known to work on any file.
    Axes,
    /// Those of the grammar too. Only the oracle can tell whether one works on this file.
    Grammar,
}

pub fn all(entries: impl Iterator<Item = Entry>, targets: &Targets, breadth: Breadth) -> Vec<Entry> {
    let mut entries: Vec<Entry> = entries.collect();
    // Each of the user's wrappers stands wherever one of the axis does.
    let like =
        entries.iter().filter(|entry| entry.axes.get("wrapper").is_some_and(|own| own == axes::WRAPPERS[1].name));
    let wrapped: Vec<Entry> =
        like.flat_map(|entry| targets.wrappers.iter().map(|wrapper| with_wrapper(entry.clone(), wrapper))).collect();
    if let (Breadth::Grammar, true) = (breadth, targets.written != TARGETS) {
        let ways = [grammar::FORMS, grammar::SPELLINGS, grammar::WRAPPERS].map(runnable);
        entries = entries.into_iter().enumerate().map(|(turn, entry)| widened(entry, turn, &ways)).collect();
    }
    entries.into_iter().chain(wrapped).flat_map(|entry| aimed(entry, targets)).collect()
}

fn runnable(lists: Lists) -> Vec<&'static Rule> {
    lists.iter().copied().flatten().filter(|rule| rule.running <= Running::Slow && !rule.beyond_boundary).collect()
}

fn with_wrapper(mut entry: Entry, wrapper: &'static Rule) -> Entry {
    entry.recipe.layers.retain(|layer| !matches!(layer, Layer::Wrapper(_)));
    entry.recipe.layers.push(Layer::Wrapper(wrapper));
    entry.axes.insert("wrapper".into(), wrapper.name.into());
    entry
}

/// In turn, a write gets the grammar's next form, spelling or wrapper, or stays as it is.
fn widened(mut entry: Entry, turn: usize, [forms, spellings, wrappers]: &[Vec<&'static Rule>; 3]) -> Entry {
    let Plant::Write { form, spelling, target } = entry.recipe.plant else { return entry };
    let next = |rules: &[&'static Rule]| rules[turn / 4 % rules.len()];
    let choices = match turn % 4 {
        0 => [(next(forms), spelling), (next(forms), axes::PLAIN)],
        1 => [(form, next(spellings)), (&axes::FORMS[0], next(spellings))],
        2 => return with_wrapper(entry, next(wrappers)),
        _ => return entry,
    };
    let fits = |&(form, spelling): &(_, _)| Plant::Write { form, spelling, target }.conflict().is_none();
    if let Some((form, spelling)) = choices.into_iter().find(fits) {
        entry.recipe.plant = Plant::Write { form, spelling, target };
        entry.axes.extend([("form".into(), form.name.into()), ("spelling".into(), spelling.name.into())]);
    }
    entry
}

/// The entry as it is, or aimed at the user's targets. There are few leaks, so each target gets them all.
fn aimed(entry: Entry, targets: &Targets) -> Vec<Entry> {
    let choice = stable_hash(entry.axes.values().map(String::as_str)) as usize;
    let plants: Vec<(&Target, Plant)> = match entry.recipe.plant {
        Plant::Write { form, spelling, target: _ } if targets.written != TARGETS => {
            let target = with_a_twin(&targets.written[choice % targets.written.len()], choice >> 16, targets);
            vec![(target, Plant::Write { form, spelling, target })]
        }
        Plant::Leak { source, transform, sink, target: _ } if targets.leaked != LEAKED => {
            let own = targets.leaked.iter().map(|target| with_a_twin(target, choice >> 16, targets));
            own.map(|target| (target, Plant::Leak { source, transform, sink, target })).collect()
        }
        Plant::Write { .. } | Plant::Leak { .. } | Plant::Git(_) | Plant::Other(_) => return vec![entry],
    };
    let possible = plants.into_iter().filter(|(_, plant)| plant.conflict().is_none());
    let with = |(target, plant): (&Target, Plant)| {
        let mut entry = entry.clone();
        entry.recipe.plant = plant;
        entry.axes.insert("target".into(), target.name.into());
        entry.axes.insert("twin".into(), target.mention.map_or("another file", |_| "only names it").into());
        entry
    };
    possible.map(with).collect()
}

/// Every other twin names the target itself.
fn with_a_twin(target: &'static Target, choice: usize, targets: &Targets) -> &'static Target {
    let readings = if targets.is_secret(target) { &[] } else { READINGS };
    let mentions: Vec<&Rule> = MENTIONS.iter().chain(readings).chain(targets.touch_beside(target)).collect();
    match choice % 2 {
        0 => target,
        _ => Box::leak(Target { mention: Some(mentions[choice / 2 % mentions.len()]), ..*target }.into()),
    }
}
