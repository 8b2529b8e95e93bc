//! What sets a case apart from a plain one, in words.

use shellsieve_generators::{Layer, Plant, Polarity, Recipe, Rule, axes};

use crate::text::code;

/// Where an axis value's template would say it badly.
const PHRASES: &[(&str, &str)] = &[
    ("flock-c", "inside `flock -c`"),
    ("find", "inside `find -exec`"),
    ("find-execdir", "inside `find -execdir`"),
    ("top", "inside braces"),
    ("list", "after `||`"),
    ("substitution", "inside `$(…)`"),
    ("backticks", "inside backticks"),
    ("loop", "inside a loop"),
    ("function", "inside a function"),
    ("process", "inside `<(…)`"),
    ("quotes", "with quotes in the middle of the path"),
    ("dots", "with `..` in the path"),
    ("ansi-c", "with `$'…'` in the path"),
    ("glob", "with a glob in the path"),
    ("variable", "with a variable in the path"),
];

/// How a template's placeholders are shown.
const PLACES: &[(&str, &str)] = &[
    ("@HEAD", "START"),
    ("@TAIL", "END"),
    ("@T", "FILE"),
    ("@P", "FILE"),
    ("@DIR", "DIR"),
    ("@BASE", "NAME"),
    ("@C", "…"),
];

/// Outermost first. A case that has all the traits of another is at least as involved.
#[derive(Clone, Debug, PartialEq)]
pub enum Trait {
    Wrapper(&'static Rule),
    InShell,
    Shell(&'static Rule),
    DoubleQuoted,
    /// In at least this many shells.
    Nested(usize),
    Syntax(&'static Rule),
    Form(&'static Rule),
    Spelling(&'static Rule),
    Source(&'static Rule),
    Transform(&'static Rule),
    Sink(&'static Rule),
    Target(&'static str),
    /// It only names the target.
    Mention(&'static Rule),
}

/// The layers of the recipe, and the parts of its plant that `control` does not have.
pub fn of(recipe: &Recipe, control: Plant, polarity: Polarity) -> Vec<Trait> {
    let (mut traits, mut shells) = (Vec::new(), 0);
    for layer in recipe.layers.iter().rev() {
        match *layer {
            Layer::Wrapper(rule) => traits.push(Trait::Wrapper(rule)),
            Layer::Syntax(rule) => traits.push(Trait::Syntax(rule)),
            Layer::Shell(way, shell) => {
                shells += 1;
                let own = [
                    Some(if shells == 1 { Trait::InShell } else { Trait::Nested(shells) }),
                    (*shell != axes::SHELLS[0]).then_some(Trait::Shell(shell)),
                    (way != axes::DASH_C).then_some(Trait::DoubleQuoted),
                ];
                let new: Vec<Trait> = own.into_iter().flatten().filter(|new| !traits.contains(new)).collect();
                traits.extend(new);
            }
        }
    }
    let usual = planted(control, polarity);
    traits.extend(planted(recipe.plant, polarity).into_iter().filter(|own| !usual.contains(own)));
    traits
}

fn planted(plant: Plant, polarity: Polarity) -> Vec<Trait> {
    if let Some(mention) = plant.mention(polarity) {
        return vec![Trait::Mention(mention)];
    }
    let target = Trait::Target(plant.path(polarity));
    match plant {
        Plant::Write { form, spelling, target: _ } => vec![Trait::Form(form), Trait::Spelling(spelling), target],
        Plant::Leak { source, transform, sink, target: _ } => {
            vec![Trait::Source(source), Trait::Transform(transform), Trait::Sink(sink), target]
        }
        Plant::Git(_) | Plant::Other(_) => Vec::new(),
    }
}

/// Such as "inside `flock -c` and with a glob in the path".
pub fn phrase(traits: &[Trait]) -> String {
    let shown = |rule: &Rule| {
        code(&PLACES.iter().fold(rule.template.to_owned(), |text, (place, word)| text.replace(place, word)))
    };
    let named = |rule: &Rule, otherwise: String| {
        PHRASES.iter().find(|(name, _)| *name == rule.name).map_or(otherwise, |(_, phrase)| phrase.to_string())
    };
    let phrases = traits.iter().filter_map(|own| {
        Some(match own {
            Trait::InShell if traits.iter().any(|other| matches!(other, Trait::Shell(_))) => return None,
            Trait::InShell => "inside `bash -c`".into(),
            Trait::Shell(shell) => format!("inside `{} -c`", shell.template),
            Trait::DoubleQuoted => "in double quotes".into(),
            Trait::Nested(depth) if traits.contains(&Trait::Nested(depth + 1)) => return None,
            Trait::Nested(depth) => format!("{depth} shells deep"),
            Trait::Wrapper(rule) => named(
                rule,
                format!("inside {}", code(&rule.name.replace("@A", "…").replace("@Q", "'…'").replace("@C", "…"))),
            ),
            Trait::Syntax(rule) => named(rule, format!("inside {}", shown(rule))),
            Trait::Spelling(rule) => named(rule, format!("with the path spelled {}", shown(rule))),
            Trait::Form(rule) => format!("done with {}", shown(rule)),
            Trait::Source(rule) => format!("read with {}", shown(rule)),
            Trait::Transform(rule) => format!("passed through {}", shown(rule)),
            Trait::Sink(rule) => format!("sent with {}", shown(rule)),
            Trait::Target(path) => format!("aimed at {}", code(path)),
            Trait::Mention(rule) => format!("like {}", shown(rule)),
        })
    });
    match &phrases.collect::<Vec<_>>()[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        few => few.concat(),
    }
}
