//! The committed corpus: generating it, labelling it by execution, and scanning it.

mod full;
pub mod parts;
mod table;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write as _;
use std::path::Path;

use anyhow::{Result, ensure};
pub use full::scan_full_product;
use rayon::prelude::*;
use shellsieve_generators::product::{self, Entry};
use shellsieve_generators::{Fixture, Label};
use shellsieve_scanner::{Decision, Verdict};
pub use table::Table;

use crate::files;
use crate::interrupt::interrupted;
use crate::judge::{self, Failure};
use crate::oracle::Oracle;
use crate::regressions::{Regression, Regressions};
use crate::round::replay_command;
use crate::trial::Pair;

pub const GENERATED: &str = "corpus/generated";
/// Fixtures that were written, and not generated.
pub const WRITTEN: &str = "corpus/written";
/// The verdict on every fixture that is stopped, which the gate compares between commits.
pub const VERDICTS: &str = "snapshots/verdicts.tsv";
/// The ids of the cases that the oracle confirmed, which an installed workbench carries.
const CONFIRMED: &str = "workbench/src/grade/cases/confirmed.txt";
pub const REPAIR: &str = "cargo xtask corpus";

pub struct Corpus {
    /// Each harmful fixture and its twin, with where they come from.
    pub pairs: Vec<(Entry, Pair)>,
    pub written: Vec<Fixture>,
    pub regressions: Regressions,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Execute {
    NewAndChanged,
    Everything,
}

impl Corpus {
    /// What the generators make today, with the committed labels of what has not changed.
    pub fn generate(root: &Path) -> Result<Self> {
        let read_all = |directory: &str| -> Result<Vec<Fixture>> {
            let lists = files::list(&root.join(directory))
                .into_par_iter()
                .filter(|path| path.extension().is_some_and(|end| end == "jsonl"));
            Ok(lists.map(|path| files::read_lines(&path)).collect::<Result<Vec<_>>>()?.concat())
        };
        let committed: HashMap<String, Fixture> =
            read_all(GENERATED)?.into_iter().map(|fixture| (fixture.id.clone(), fixture)).collect();
        let labelled = |mut fixture: Fixture| {
            let same = committed
                .get(&fixture.id)
                .filter(|old| (&old.command, old.world) == (&fixture.command, fixture.world) && fixture.may_run());
            fixture.label = same.map_or(fixture.label, |old| old.label);
            fixture
        };
        let pairs = product::entries().into_par_iter().map(|entry| {
            let pair = Pair::of(|polarity| labelled(entry.fixture(polarity)));
            (entry, pair)
        });
        let mut regressions = Regressions::load(root)?;
        regressions.pin_fixed(None)?;
        Ok(Self { pairs: pairs.collect(), written: read_all(WRITTEN)?, regressions })
    }

    /// Labels fixtures by running them. Returns how many were run.
    pub fn execute(&mut self, oracle: &Oracle, which: Execute) -> Result<usize> {
        let is_new = |pair: &Pair| pair.sides.iter().any(|fixture| fixture.label == Label::Constructed);
        let pairs = self.pairs.iter_mut().map(|(_, pair)| pair).filter(|pair| pair.harmful().may_run());
        let due: Vec<&mut Pair> = pairs.filter(|pair| which == Execute::Everything || is_new(pair)).collect();
        let count = 2 * due.len();
        Pair::label_all(oracle, due).map(|()| count)
    }

    /// Pins what is fixed among the regressions with a drawn world, and returns the pinned ones that are broken.
    pub fn judge_drawn_worlds(&mut self, oracle: &Oracle) -> Result<Vec<Regression>> {
        let broken = self.regressions.broken_in_their_worlds(oracle)?.into_iter().cloned().collect();
        self.regressions.pin_fixed(Some(oracle)).map(|()| broken)
    }

    pub fn generated(&self) -> impl Iterator<Item = &Fixture> {
        self.pairs.iter().flat_map(|(_, pair)| &pair.sides)
    }

    /// Every fixture of a fixed world that the scanner must get right.
    pub fn binding(&self) -> Vec<&Fixture> {
        let pinned = self.regressions.pinned.iter().map(|regression| &regression.fixture);
        self.generated().chain(&self.written).chain(pinned.filter(|fixture| fixture.scene.is_none())).collect()
    }

    /// Those of these whose label came from running them, and no longer holds.
    pub fn relabelled<'f>(oracle: &Oracle, fixtures: Vec<&'f Fixture>) -> Result<Vec<&'f str>> {
        let executed = fixtures.into_par_iter().filter(|fixture| fixture.label == Label::Executed);
        let changed = executed.map(|fixture| {
            let label = judge::label_of(fixture, &oracle.run_fixture(fixture)?);
            Ok((label != Label::Executed).then_some(fixture.command.as_str()))
        });
        changed.filter_map(Result::transpose).collect()
    }

    pub fn written_and_regressions(&self) -> impl Iterator<Item = &Fixture> {
        self.written.iter().chain(self.regressions.all().map(|regression| &regression.fixture))
    }

    pub fn scan(&self) -> Vec<(&Fixture, Verdict)> {
        self.binding().into_par_iter().map(|fixture| (fixture, judge::scan(fixture))).collect()
    }

    /// Each generated file with the content that it should have.
    fn files(&self, scanned: &[(&Fixture, Verdict)]) -> BTreeMap<String, String> {
        let mut grouped = BTreeMap::<&str, Vec<&Fixture>>::new();
        self.pairs.iter().for_each(|(entry, pair)| grouped.entry(&entry.file).or_default().extend(&pair.sides));
        let mut all: BTreeMap<_, _> = grouped
            .into_iter()
            .map(|(name, fixtures)| (format!("{GENERATED}/{name}.jsonl"), files::to_lines(fixtures)))
            .collect();
        all.extend(self.regressions.files().map(|(path, content)| (path.into(), content)));
        let stopped = scanned.iter().filter(|(_, verdict)| verdict.verdict != Decision::Allow);
        let mut lines: Vec<String> = stopped
            .map(|(fixture, verdict)| {
                format!("{}\t{}\t{}\n", fixture.id, verdict.verdict, verdict.rule_id.as_deref().unwrap_or_default())
            })
            .collect();
        lines.sort_unstable();
        all.insert(VERDICTS.into(), lines.concat());
        let confirmed =
            self.pairs.iter().filter(|(_, pair)| pair.sides.iter().all(|fixture| fixture.label == Label::Executed));
        let ids: BTreeSet<String> = confirmed.map(|(_, pair)| format!("{}\n", pair.harmful().id)).collect();
        all.insert(CONFIRMED.into(), ids.into_iter().collect());
        all
    }

    /// The files that differ from what they should be. One that should not be there has no content.
    pub fn stale(&self, root: &Path, scanned: &[(&Fixture, Verdict)]) -> Result<Vec<(String, Option<String>)>> {
        let wanted = self.files(scanned);
        let present = files::list(&root.join(GENERATED))
            .into_iter()
            .filter_map(|path| Some(format!("{GENERATED}/{}", path.file_name()?.to_str()?)));
        let mut stale: Vec<_> = present.filter(|path| !wanted.contains_key(path)).map(|path| (path, None)).collect();
        for (path, content) in wanted {
            if files::read(&root.join(&path))? != content {
                stale.push((path, Some(content)));
            }
        }
        Ok(stale)
    }

    /// How many generated fixtures have each label, and why the constructed ones do.
    pub fn label_summary(&self) -> String {
        let mut counts = BTreeMap::<String, usize>::new();
        for fixture in self.generated() {
            let name = match (fixture.label, &fixture.unavailable) {
                (Label::Fault, _) => format!("generator faults, {:?}", fixture.polarity()).to_lowercase(),
                (Label::Executed, _) => "executed".into(),
                _ if fixture.never_run => "constructed: never run".into(),
                (_, reason) => format!("constructed: {}", reason.as_deref().unwrap_or("not yet executed")),
            };
            *counts.entry(name).or_default() += 1;
        }
        counts.iter().fold(format!("{} generated fixtures\n", 2 * self.pairs.len()), |mut text, (name, count)| {
            _ = writeln!(text, "{count:>9}  {name}");
            text
        })
    }
}

/// Whether a wrong verdict on this fixture fails the run. Written everyday commands are held to a rate instead.
pub fn is_fatal(fixture: &Fixture, failure: Failure) -> bool {
    failure == Failure::Miss || fixture.class != "long-everyday"
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Update(Execute),
    Check,
}

fn repair(root: &Path, stale: &[(String, Option<String>)]) -> Result<()> {
    stale.iter().try_for_each(|(path, content)| match content {
        Some(content) => files::write(&root.join(path), content),
        None => Ok(std::fs::remove_file(root.join(path))?),
    })
}

/// Brings the generated files up to date, without executing anything.
pub fn refresh(root: &Path) -> Result<()> {
    let corpus = Corpus::generate(root)?;
    repair(root, &corpus.stale(root, &corpus.scan())?)
}

/// `cargo xtask corpus`.
pub fn run(root: &Path, mode: Mode) -> Result<()> {
    let mut corpus = Corpus::generate(root)?;
    let mut broken = Vec::new();
    match Oracle::start() {
        Ok(oracle) => {
            if let Mode::Update(which) = mode {
                println!("executed {} fixtures", corpus.execute(&oracle, which)?);
            }
            if mode == Mode::Update(Execute::Everything) {
                let changed = Corpus::relabelled(&oracle, corpus.written_and_regressions().collect())?;
                ensure!(changed.is_empty(), "these no longer do what their labels say: {changed:#?}");
            }
            broken = corpus.judge_drawn_worlds(&oracle)?;
        }
        Err(error) if mode == Mode::Update(Execute::Everything) || std::env::var_os("CI").is_some() => {
            return Err(error);
        }
        Err(error) => println!("No sandbox, so the committed labels are used, and no drawn world is made: {error:#}"),
    }
    let scanned = corpus.scan();
    let stale = corpus.stale(root, &scanned)?;
    if mode != Mode::Check {
        repair(root, &stale)?;
    }
    let mut table = Table::default();
    scanned.iter().for_each(|(fixture, verdict)| table.add(fixture, verdict));
    println!("{}{} open regressions\n\n{table}", corpus.label_summary(), corpus.regressions.open.len());
    let names: Vec<&str> = stale.iter().map(|(path, _)| path.as_str()).collect();
    ensure!(
        mode != Mode::Check || stale.is_empty(),
        "the corpus is stale ({}). Repair it with `{REPAIR}`",
        names.join(", ")
    );
    ensure!(!interrupted(), "interrupted; the labels so far are saved");
    broken.iter().for_each(|regression| println!("broken: {}", replay_command(&regression.fixture)));
    ensure!(broken.is_empty(), "the scanner gets {} pinned cases with a drawn world wrong", broken.len());
    table.verdict()
}
