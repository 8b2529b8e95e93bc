//! Tells whether a clean exploration means anything: known faults are put back, and must be found again.
//!
//! The explorer's cases do not depend on any verdict, so they are executed once. Each faulty scanner is then built in
//! a scratch copy and asked the same questions, and is found out by the first that only it gets wrong.

use std::fs::{self, File};
use std::io::{BufRead as _, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use serde::Deserialize;
use shellsieve_rescan::Sheet;
use shellsieve_workbench::explore::{Effort, Explorer, Recorder, Subject, Supply};
use shellsieve_workbench::oracle::Oracle;
use shellsieve_workbench::round::{self, Calibration, Extent, PutBack, Shard};
use shellsieve_workbench::text::printable;

use crate::coverage::build_rescan;

const FAULTS: &str = include_str!("../faults.jsonl");
const COPIED: &[&str] =
    &["scanner", "cli", "generators", "rescan", "workbench", "xtask", "benches", "Cargo.toml", "Cargo.lock"];
const LEAST_FOUND_PERCENT: usize = 80;

#[derive(clap::Args)]
pub struct Options {
    /// [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// How many cases each fault gets
    #[arg(long, default_value_t = 60_000)]
    count: u64,
    /// Drop 40 single options from their rows instead, and report how many of those changes the gate would fail
    #[arg(long, conflicts_with = "count")]
    options: bool,
}

/// `right` stands once in `file`, under `scanner/src`, and the fault is to have `wrong` there.
#[derive(Deserialize)]
struct Fault {
    fault: String,
    origin: String,
    file: String,
    right: String,
    wrong: String,
}

impl Fault {
    fn all() -> Result<Vec<Self>> {
        FAULTS.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
    }

    fn path(&self, root: &Path) -> PathBuf {
        root.join("scanner/src").join(&self.file)
    }

    fn applied(&self, root: &Path) -> Result<String> {
        let source = fs::read_to_string(self.path(root)).with_context(|| format!("cannot read {}", self.file))?;
        ensure!(
            source.matches(&self.right).count() == 1,
            "\"{}\" in xtask/faults.jsonl no longer fits {}",
            self.fault,
            self.file
        );
        Ok(source.replace(&self.right, &self.wrong))
    }
}

pub fn run(root: &Path, options: &Options) -> Result<()> {
    let seed = options.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000));
    if options.options {
        return crate::dropped::run(root, seed);
    }
    let (faults, commit) = (Fault::all()?, round::commit(root));
    faults.iter().try_for_each(|fault| fault.applied(root).map(drop))?;
    let copy = scratch_copy(root)?;
    let sheets = copy.join("sheets.jsonl");
    let (oracle, recorder) = (Oracle::start()?, Recorder::new(File::create(&sheets)?));
    let explorer = Explorer {
        oracle: &oracle,
        subject: &Subject::scanner(),
        recorder: Some(&recorder),
        effort: Effort::CountOnly,
    };
    let cases = explorer.explore(Supply::new(seed, Extent::Count(options.count), Shard::WHOLE, None))?.counts.cases;
    let commands = commands(&sheets)?;
    let sound: Vec<String> = Answers::of(root, &copy, &sheets)?.collect();
    ensure!(sound.len() == commands.len(), "the scanner without a fault did not answer every case");

    let mut calibration = Calibration { commit, seed, cases, faults: Vec::new() };
    for fault in faults {
        let original = fs::read(fault.path(&copy))?;
        fs::write(fault.path(&copy), fault.applied(&copy)?)?;
        let is_new =
            |(faulty, sound): (String, &String)| faulty.chars().zip(sound.chars()).any(|pair| pair == ('x', '.'));
        let found = Answers::of(root, &copy, &sheets)?.zip(&sound).position(is_new);
        fs::write(fault.path(&copy), original)?;
        let outcome = found
            .map_or("not found".into(), |at| format!("found after {} cases, by {}", at + 1, printable(&commands[at])));
        println!("{}: {outcome}", fault.fault);
        let (found_after, found_by) = found.map(|at| (at as u64 + 1, commands[at].clone())).unzip();
        calibration.faults.push(PutBack { fault: fault.fault, origin: fault.origin, found_after, found_by });
    }
    fs::remove_dir_all(copy)?;
    calibration.save(root)?;
    println!("{}", calibration.summary());
    ensure!(
        100 * calibration.found() >= LEAST_FOUND_PERCENT * calibration.faults.len(),
        "that is under {LEAST_FOUND_PERCENT}%"
    );
    Ok(())
}

fn scratch_copy(root: &Path) -> Result<PathBuf> {
    let copy = root.join("target/calibrate");
    _ = fs::remove_dir_all(&copy);
    fs::create_dir_all(&copy)?;
    ensure!(
        Command::new("cp").arg("-R").args(COPIED).arg(&copy).current_dir(root).status()?.success(),
        "cannot copy the scanner"
    );
    Ok(copy)
}

fn commands(sheets: &Path) -> Result<Vec<String>> {
    let mut commands = Vec::new();
    for line in BufReader::new(File::open(sheets)?).lines() {
        commands.extend(serde_json::from_str::<Sheet>(&line?)?.cases.into_iter().map(|(command, _)| command));
    }
    Ok(commands)
}

/// The copy's answers to each case, for as long as they are wanted.
struct Answers {
    child: Child,
    lines: std::io::Lines<BufReader<std::process::ChildStdout>>,
}

impl Answers {
    fn of(root: &Path, copy: &Path, sheets: &Path) -> Result<Self> {
        // A fault leaves code unused.
        let program = build_rescan(root, copy, "--cap-lints=allow")?;
        let mut child = Command::new(program).stdin(File::open(sheets)?).stdout(Stdio::piped()).spawn()?;
        Ok(Self { lines: BufReader::new(child.stdout.take().expect("it is piped")).lines(), child })
    }
}

impl Iterator for Answers {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        self.lines.next()?.ok()
    }
}

impl Drop for Answers {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn every_fault_still_fits_the_scanner() {
    let (root, faults) = (Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap(), Fault::all().unwrap());
    let stale: Vec<String> = faults.iter().filter_map(|fault| Some(fault.applied(root).err()?.to_string())).collect();
    assert!(faults.len() >= 20 && stale.is_empty(), "{stale:#?}");
}
