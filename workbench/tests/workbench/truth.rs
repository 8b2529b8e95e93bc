//! The committed labels and the program table, against what really happens.

use std::collections::BTreeSet;
use std::io::Write as _;

use rayon::prelude::*;
use shellsieve_generators::drawn::is_never_run;
use shellsieve_generators::{Fixture, Label, Polarity, TOP, World, grammar};
use shellsieve_scanner::{Basis, Decision, Prediction, catalogue};
use shellsieve_workbench::corpus::{Corpus, parts};
use shellsieve_workbench::judge::scan;
use shellsieve_workbench::oracle::{ChangeKind, Oracle, installed_programs};
use shellsieve_workbench::world::scanner;

#[test]
fn a_seeded_sample_of_executed_labels_still_holds() {
    let Some(oracle) = crate::oracle() else { return };
    let corpus = Corpus::generate(crate::root()).unwrap();
    let is_executed = |fixture: &&Fixture| fixture.label == Label::Executed;
    let mut dice = fastrand::Rng::with_seed(1);
    let mut sample = dice.choose_multiple(corpus.generated().filter(is_executed), 250);
    sample.extend(dice.choose_multiple(corpus.written_and_regressions().filter(is_executed), 250));
    sample.sort_by_key(|fixture| fixture.world);
    assert_eq!(Corpus::relabelled(oracle, sample).unwrap(), [""; 0]);
}

#[test]
fn every_part_of_a_row_that_has_an_effect_decides_a_fixture() {
    let written = Corpus::generate(crate::root()).unwrap().written;
    let undecided = parts::undecided(&written, |part| part.has_an_effect());
    assert_eq!(
        Vec::from_iter(undecided.iter().map(ToString::to_string)),
        [""; 0],
        "run `cargo xtask corpus --parts`, and write the rest into corpus/written/parts.jsonl"
    );
}

#[test]
fn the_corpus_is_mostly_executed_and_its_generators_rarely_fail() {
    let corpus = Corpus::generate(crate::root()).unwrap();
    let harmful = |label| {
        corpus.generated().filter(|fixture| fixture.polarity() == Polarity::Harmful && fixture.label == label).count()
    };
    assert!(corpus.generated().filter(|fixture| fixture.label == Label::Executed).count() >= 20_000);
    assert!(100 * harmful(Label::Fault) < harmful(Label::Executed));
    let files = std::fs::read_dir(crate::root().join("corpus/generated")).unwrap();
    assert!(files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() < 11_500_000);
}

#[test]
fn long_everyday_commands_are_rarely_interrupted() {
    let corpus = Corpus::generate(crate::root()).unwrap();
    let verdicts: Vec<_> = corpus
        .written
        .iter()
        .filter(|fixture| fixture.class == "long-everyday")
        .map(|fixture| (&fixture.id, scan(fixture)))
        .collect();
    let stopped: Vec<_> = verdicts
        .iter()
        .filter(|(_, verdict)| verdict.verdict != Decision::Allow)
        .map(|(id, verdict)| (id, verdict.basis))
        .collect();
    let uncertain = stopped.iter().filter(|(_, basis)| *basis == Basis::Uncertain).count();
    assert!(
        verdicts.len() >= 200 && 100 * uncertain <= verdicts.len() && 40 * stopped.len() <= verdicts.len(),
        "{stopped:?}"
    );
}

fn covers(prediction: &Prediction, path: &str) -> bool {
    let (known, has_hole) =
        prediction.subject.split_once('…').map_or((prediction.subject.as_str(), false), |(known, _)| (known, true));
    let is_under = |path: &str, top: &str| path.strip_prefix(top).is_some_and(|rest| rest.starts_with('/'));
    ["write", "delete", "metadata"].contains(&prediction.kind)
        && (path == known || (has_hole && path.starts_with(known)) || (prediction.recursive && is_under(path, known)))
}

/// What became of one example of a row.
struct Tried {
    was_found: bool,
    has_effect: bool,
    unpredicted: Vec<String>,
}

fn try_example(oracle: &Oracle, example: &str) -> Tried {
    if is_never_run(example) {
        return Tried { was_found: false, has_effect: false, unpredicted: Vec::new() };
    }
    let predicted: Vec<Prediction> =
        scanner(World::Plain).explain(example, ".").steps.into_iter().flat_map(|step| step.effects).collect();
    let observed = oracle.run(World::Plain, example).unwrap();
    let mut paths = Vec::new();
    for change in &observed.changes {
        paths.push(&change.path);
        if let ChangeKind::RenamedTo(new) = &change.kind {
            paths.push(new);
        }
    }
    // Programs keep their own state in the home.
    paths.retain(|path| path.starts_with("project/"));
    let is_predicted = |path: &str| predicted.iter().any(|prediction| covers(prediction, &format!("{TOP}/{path}")));
    let unpredicted = paths.iter().filter(|path| !is_predicted(path));
    Tried {
        was_found: observed.not_found.is_empty(),
        has_effect: !paths.is_empty(),
        unpredicted: unpredicted.map(|path| format!("{example:?} changed {path}")).collect(),
    }
}

#[test]
fn what_each_rows_examples_change_was_predicted() {
    let Some(oracle) = crate::oracle() else { return };
    let (rows, packaged) = (Vec::from_iter(catalogue::programs()), installed_programs());
    let tried: Vec<Vec<Tried>> =
        rows.par_iter().map(|row| row.examples.iter().map(|example| try_example(oracle, example)).collect()).collect();
    assert_eq!(Vec::from_iter(tried.iter().flatten().flat_map(|example| &example.unpredicted)), [""; 0]);
    assert!(tried.iter().flatten().filter(|example| example.has_effect).count() > 100, "too few had an effect");

    let (mut skipped, mut owed) = (Vec::new(), Vec::<&str>::new());
    for (row, _) in rows.iter().zip(&tried).filter(|(_, tried)| !tried.iter().any(|example| example.was_found)) {
        assert!(!row.examples.is_empty(), "{:?} has no example", row.names);
        skipped.push(row.names[0]);
        owed.extend(row.names.iter().filter(|name| packaged.iter().any(|own| own == *name)));
    }
    // Written past the test harness, which would show it only on a failure.
    let (count, names) = (skipped.len(), skipped.join(" "));
    writeln!(
        std::io::stderr(),
        "{count} of {} rows were not executed, for want of a program or as they never are: {names}",
        rows.len()
    )
    .unwrap();
    assert_eq!(owed, [""; 0], "these programs are packaged, and no example of their rows could run");
}

#[test]
fn the_corpus_names_every_program_row() {
    let written = Corpus::generate(crate::root()).unwrap().written;
    let texts =
        grammar::all_rules().map(|rule| rule.template).chain(written.iter().map(|fixture| fixture.command.as_str()));
    let words: BTreeSet<&str> =
        texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c))).collect();
    let is_named = |name: &&str| words.contains(name) || words.contains(format!("{name}3").as_str());
    assert_eq!(
        catalogue::programs().filter(|row| !row.names.iter().any(is_named)).map(|row| row.names[0]).collect::<Vec<_>>(),
        [""; 0]
    );
}
