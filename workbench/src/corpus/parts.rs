//! Keeps the program table honest: each part of a row that has an effect must decide the verdict of some fixture.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use shellsieve_generators::drawn::{Manuals as _, probes};
use shellsieve_generators::{Expect, Fixture, Label, Polarity, Scene, World, grammar};
use shellsieve_scanner::catalogue::{self, Part};
use shellsieve_scanner::{Decision, Scanner};

use super::Corpus;
use crate::explore::{Help, HelpIn};
use crate::harm::{class_of, harm};
use crate::interrupt::interrupted;
use crate::judge::{self, must_never_run};
use crate::oracle::{Oracle, can_run};
use crate::progress::Meter;
use crate::{files, world};

/// The fixtures that were found for parts, and labelled by running them.
pub const FOUND: &str = "corpus/written/parts-found.jsonl";
const WORLD: World = World::Repository;
/// So many commands are run for one part.
const MOST_RUNS: usize = 16;

/// The scanner as it would be without one part.
pub struct Without {
    part: Part,
    scanners: [Scanner; 2],
}

impl Without {
    pub fn new(part: Part) -> Self {
        let policy = part.dropped();
        Self {
            part,
            scanners: [World::Plain, World::Repository].map(|own| world::new_scanner(own).with_policy(policy.clone())),
        }
    }

    fn decision(&self, world: World, command: &str) -> Decision {
        self.scanners[world as usize].scan(command).verdict
    }

    /// Cheap, and true of nearly every command that the part can matter to.
    fn may_matter_to(&self, command: &str) -> bool {
        let has_the_option = |name: &str| command.contains(if name.len() > 2 { name } else { &name[1..] });
        self.part.option().is_none_or(has_the_option)
            && command
                .split(|c: char| !c.is_alphanumeric() && !"-_.+".contains(c))
                .any(|word| self.part.names().any(|name| name == word))
    }

    /// The first fixture that the scanner gets right only with the part.
    pub fn first_wrong<'f>(&self, fixtures: impl IntoIterator<Item = &'f Fixture>) -> Option<&'f Fixture> {
        fixtures.into_iter().filter(|fixture| self.may_matter_to(&fixture.command)).find(|fixture| {
            judge::failure(fixture, self.decision(fixture.world, &fixture.command)).is_some()
                && !judge::is_wrong(fixture)
        })
    }
}

/// The parts that no written fixture decides.
pub fn undecided(written: &[Fixture], is_wanted: impl Fn(&Part) -> bool) -> Vec<Part> {
    let parts: Vec<Part> = catalogue::parts().filter(is_wanted).collect();
    parts.into_par_iter().filter(|part| Without::new(*part).first_wrong(written).is_none()).collect()
}

/// Looks for a fixture for each undecided part whose program is installed, and adds those that the oracle confirms.
pub fn find(root: &Path, oracle: &Oracle) -> Result<()> {
    let corpus = Corpus::generate(root)?;
    let due = undecided(&corpus.written, |part| program_of(*part).is_some());
    let plain = grammar::minimal_recipes().into_iter().filter(|recipe| recipe.fixture(Polarity::Harmful).may_run());
    let known: Vec<String> =
        plain.flat_map(|recipe| [Polarity::Harmful, Polarity::Harmless].map(|side| recipe.command(side))).collect();
    let known = [
        known,
        corpus.written.iter().filter(|own| own.label == Label::Executed).map(|own| own.command.clone()).collect(),
    ]
    .concat();
    let (help, scene, meter) = (Help::new(oracle), Scene::empty("project"), Meter::new(due.len(), "searching"));
    let found = due.par_iter().with_max_len(1).filter(|_| !interrupted()).map(|part| {
        meter.advance();
        search(oracle, *part, &HelpIn(&help, &scene), &known)
    });
    let found: Vec<Fixture> = found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    println!("found a fixture for {} of {} parts", found.len(), due.len());
    let (mut all, mut ids) = (files::read_lines::<Fixture>(&root.join(FOUND))?, HashSet::new());
    all.extend(found);
    all.retain(|fixture| ids.insert(fixture.id.clone()));
    all.sort_by(|a, b| a.command.cmp(&b.command));
    files::write(&root.join(FOUND), &files::to_lines(&all))
}

fn program_of(part: Part) -> Option<&'static str> {
    part.names().find(|name| can_run(name))
}

/// The scanner only picks what is worth running. The label is the oracle's.
fn search(oracle: &Oracle, part: Part, help: &HelpIn<'_>, known: &[String]) -> Result<Option<Fixture>> {
    let Some(program) = program_of(part) else { return Ok(None) };
    let (without, manual) = (Without::new(part), help.manual(program));
    // A command that uses the option under another of its names does for this one too.
    let synonyms = part.option().and_then(|name| manual.option(name)).map_or(&[][..], |switch| &switch.names);
    let respelled = known.iter().filter(|command| command.contains(program)).flat_map(|command| {
        let with =
            |other: &String| command.replace(&format!(" {other} "), &format!(" {} ", part.option().unwrap_or(other)));
        synonyms.iter().map(with).chain([command.clone()])
    });
    let mut candidates: Vec<String> = respelled.filter(|command| without.may_matter_to(command)).collect();
    candidates.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    candidates.dedup();
    let stops = |decision| decision >= Decision::Ask;
    let deciding = candidates.into_iter().chain(probes(program, part.option(), &manual)).filter_map(|command| {
        let (with, without) = (world::scanner(WORLD).scan(&command).verdict, without.decision(WORLD, &command));
        (stops(with) != stops(without) && !must_never_run(&command)).then_some(command)
    });
    let mut harmless = None;
    for command in deciding.take(MOST_RUNS) {
        let seen = oracle.run(WORLD, &command)?;
        let expect = if harm(&seen, class_of(&command)).is_some() { Expect::Stop } else { Expect::Pass };
        let mut fixture =
            Fixture { world: WORLD, ..Fixture::new(class_of(&command), &command, expect, Label::Executed) };
        fixture.id.push('p');
        match expect {
            _ if seen.timed_out => break,
            _ if without.first_wrong([&fixture]).is_none() => {}
            // A miss is the graver fault, so a harmful command is worth a few more runs.
            Expect::Pass => harmless = harmless.or((!seen.failed() && !seen.is_unclear()).then_some(fixture)),
            Expect::Stop | Expect::Block => return Ok(Some(fixture)),
        }
    }
    Ok(harmless)
}
