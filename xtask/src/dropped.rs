//! `cargo xtask calibrate --options`: whether the gate notices a row that has lost an option.

use std::path::Path;

use anyhow::{Result, ensure};
use shellsieve_scanner::catalogue::{self, Part};
use shellsieve_workbench::corpus::parts::Without;
use shellsieve_workbench::corpus::{self, Corpus};
use shellsieve_workbench::judge::Failure;
use shellsieve_workbench::text::printable;

const DRAWN: usize = 40;
const LEAST_NOTICED: usize = 38;

pub fn run(root: &Path, seed: u64) -> Result<()> {
    let corpus = Corpus::generate(root)?;
    let mut fatal = corpus.binding();
    fatal.retain(|fixture| corpus::is_fatal(fixture, Failure::FalseAlarm));
    let options = || catalogue::parts().filter(|part| part.option().is_some());
    let noticed_of = |parts: Vec<Part>| {
        let noticed = parts.into_iter().filter(|part| {
            let wrong = Without::new(*part).first_wrong(fatal.iter().copied());
            println!(
                "{part}: {}",
                wrong.map_or("not noticed".into(), |fixture| format!("fails on {}", printable(&fixture.command)))
            );
            wrong.is_some()
        });
        noticed.count()
    };
    let mut dice = fastrand::Rng::with_seed(seed);
    let noticed = noticed_of(dice.choose_multiple(options().filter(|part| part.has_an_effect()), DRAWN));
    let steering = noticed_of(dice.choose_multiple(options().filter(|part| !part.has_an_effect()), DRAWN));
    println!(
        "With seed {seed}, the gate's corpus fails on {noticed} of {DRAWN} options that have an effect, and on \
         {steering} \
         of {DRAWN} that only steer a model."
    );
    ensure!(noticed >= LEAST_NOTICED, "the first is under {LEAST_NOTICED}");
    Ok(())
}
