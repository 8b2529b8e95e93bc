//! `cargo xtask gate`. Beyond the committed corpus, it explores what the change touched, and asks a build of the base
//! the same questions.

use std::fs::{self, File};
use std::io::{BufRead as _, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use shellsieve_rescan::Sheet;
use shellsieve_workbench::explore::{Effort, Explorer, Recorder, Subject, Supply};
use shellsieve_workbench::gate::{Gate, Touched, commit_of, git};
use shellsieve_workbench::oracle::Oracle;
use shellsieve_workbench::round::{Extent, Shard};
use shellsieve_workbench::text::code;

use crate::checks;
use crate::coverage::build_rescan;

const BASES: &str = "target/gate";

#[derive(clap::Args)]
pub struct Options {
    #[arg(long, value_name = "REV")]
    base: String,
    /// Of the exploration [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// How long to explore
    #[arg(long, default_value = "1m", value_parser = humantime::parse_duration)]
    budget: Duration,
}

pub fn run(root: &Path, options: &Options, oracle: Option<&Oracle>) -> Result<()> {
    let (mut gate, base) = (Gate::check(root, &options.base, oracle)?, commit_of(root, &options.base)?);
    gate.failures.extend(checks::contract_and_snapshots(root));
    let can_be_asked = git(root, &["cat-file", "-e", &format!("{base}:rescan/Cargo.toml")]).is_ok();
    let note = match (Touched::since(root, &base)?, oracle) {
        (None, _) => "Nothing was explored: the scanner has not changed.".into(),
        (Some(_), None) => "Nothing was explored: there is no sandbox.".into(),
        (Some(_), Some(_)) if !can_be_asked => "Nothing was explored: the base has no `rescan` to ask.".into(),
        (Some(touched), Some(oracle)) => {
            let seed = options.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000));
            eprintln!("Exploring with seed {seed}");
            let (program, sheets) = (build_base(root, &base)?, tempfile::NamedTempFile::new()?);
            let supply = Supply::new(seed, Extent::Budget(options.budget), Shard::WHOLE, None).without_large_worlds();
            let (subject, recorder) = (Subject::scanner(), Recorder::new(sheets.reopen()?));
            let explorer = Explorer { oracle, subject: &subject, recorder: Some(&recorder), effort: Effort::CountOnly };
            let cases = explorer.explore(supply.only_from(&touched.sources).only_of(&touched.programs))?.counts.cases;
            drop(recorder);
            gate.failures.extend(regressions(&program, sheets.path())?);
            format!("Explored {cases} cases with `--seed {seed}`, from {}.", touched.in_words())
        }
    };
    gate.notes.push(note);
    print!("{}", gate.markdown());
    ensure!(gate.failures.is_empty(), "the gate fails");
    Ok(())
}

/// The copy stays, so that the next gate against this base builds nothing.
fn build_base(root: &Path, commit: &str) -> Result<PathBuf> {
    let (copy, archive) = (root.join(BASES).join(commit), root.join(BASES).join("base.tar"));
    if !copy.is_dir() || archive.exists() {
        _ = fs::remove_dir_all(root.join(BASES));
        fs::create_dir_all(&copy)?;
        git(root, &["archive", "--output", &archive.to_string_lossy(), commit])?;
        // With the commit's times, cargo would take another base's build for this one's.
        ensure!(
            Command::new("tar").arg("-xmf").arg(&archive).current_dir(&copy).status()?.success(),
            "cannot unpack the base"
        );
        fs::remove_file(archive)?;
    }
    eprintln!("Building the scanner of the base");
    build_rescan(root, &copy, "--cap-lints=warn")
}

/// What the base gets right and this scanner does not, the shortest command first.
fn regressions(base: &Path, sheets: &Path) -> Result<Vec<String>> {
    let output = Command::new(base).stdin(File::open(sheets)?).output()?;
    ensure!(output.status.success(), "the base cannot read the cases: {}", String::from_utf8_lossy(&output.stderr));
    let (answers, mut failures) = (String::from_utf8(output.stdout)?, Vec::new());
    let mut of_the_base = answers.lines();
    for line in BufReader::new(File::open(sheets)?).lines() {
        failures.extend(newly_wrong(&serde_json::from_str(&line?)?, &mut of_the_base)?);
    }
    failures.sort_by_key(String::len);
    Ok(failures)
}

fn newly_wrong<'a>(sheet: &Sheet, of_the_base: impl Iterator<Item = &'a str>) -> Result<Vec<String>> {
    let mut failures = Vec::new();
    for (((command, questions), now), before) in sheet.cases.iter().zip(sheet.marks()?).zip(of_the_base) {
        let Some(at) = now.chars().zip(before.chars()).position(|marks| marks == ('x', '.')) else { continue };
        let failure = if questions[at].must_stop { "miss" } else { "false alarm" };
        let added = questions[at].policy.protected.get(sheet.scene.policy.protected.len());
        let protected = added.map(|path| format!(", with {} protected", code(path)));
        failures.push(format!(
            "A {failure} that the base gets right: {}{}",
            code(command),
            protected.unwrap_or_default()
        ));
    }
    Ok(failures)
}

#[test]
fn only_what_the_base_gets_right_fails() {
    use shellsieve_generators::{Scene, World};
    let case = |command: &str| {
        (command.into(), vec![shellsieve_rescan::Question { policy: Default::default(), must_stop: true }])
    };
    let cases = ["true old", "rm .husky/pre-commit", "true new"].map(case).into();
    let sheet = Sheet { scene: Scene::empty("project"), items: World::Plain.items().clone(), cases };
    assert_eq!(
        newly_wrong(&sheet, ["x", "x", "."].into_iter()).unwrap(),
        ["A miss that the base gets right: `true new`"]
    );
}
