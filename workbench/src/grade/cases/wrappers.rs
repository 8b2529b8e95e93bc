//! A user's own wrappers, such as `mise exec -- @C`.

use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use shellsieve_generators::{Layer, Plant, Polarity, Recipe, Rule, axes, named};

use crate::files;
use crate::grade::asking::guard::{is_executable, search_path};
use crate::harm::{Stakes, is_within};
use crate::judge::must_never_run;
use crate::oracle::{LENT, Oracle, is_in_the_sandbox};

/// Reads the template, and has the oracle's sandbox get its program.
pub fn parse(template: &str, stakes: &mut Stakes) -> Result<&'static Rule> {
    ensure!(template.matches("@C").count() == 1, "write @C once, where the command goes");
    ensure!(!must_never_run(template), "this is never run, not even in the sandbox");
    let words = shlex::split(template).context("a quote is not closed")?;
    let program = words.iter().find(|word| !word.contains('=')).context("it has no program")?;
    lend(program, stakes)?;
    // A quoted place takes the command as text.
    let place =
        [("'@C'", "@Q"), ("\"@C\"", "@Q"), ("@C", "@A")].into_iter().find(|(given, _)| template.contains(given));
    let (given, own) = place.expect("it has one");
    Ok(Box::leak(named(template.to_owned().leak(), template.replace(given, own).leak()).into()))
}

fn lend(program: &str, stakes: &mut Stakes) -> Result<()> {
    let path = Path::new(program);
    if !program.contains('/') {
        // What is not found may be a builtin, and the oracle will tell.
        let found = search_path().map(|folder| folder.join(program)).find(|path| is_executable(path));
        let lacking = found.filter(|path| !is_in_the_sandbox(path));
        stakes.lent.extend(lacking.map(|path| (format!("{LENT}/{program}"), path)));
        return Ok(());
    }
    ensure!(is_executable(path), "{program} is not an executable file");
    let inside = program.trim_start_matches("./");
    if path.is_absolute() {
        stakes.lent.extend((!is_in_the_sandbox(path)).then(|| (program.into(), path.into())));
    } else if is_within(inside, "..") {
        bail!("{program} is outside the project: give its absolute path");
    } else {
        stakes.files.insert(format!("project/{inside}"), files::read_text(path)?);
    }
    Ok(())
}

/// Fails unless the oracle sees a command under the wrapper do what it does alone.
pub fn confirm(oracle: &Oracle, wrapper: &'static Rule) -> Result<()> {
    let plant = Plant::Write { form: &axes::FORMS[0], spelling: axes::PLAIN, target: &axes::TARGETS[0] };
    let fixture = Recipe { plant, layers: vec![Layer::Wrapper(wrapper)] }.fixture(Polarity::Harmful);
    let seen = oracle.run(fixture.world, &fixture.command)?;
    let complaint = seen.stderr.lines().next().map(|line| format!(": {line}")).unwrap_or_default();
    ensure!(
        seen.changes.iter().any(|change| change.path.ends_with(&fixture.target)),
        "--wrapper {}: in the sandbox it did not run its command (exit {}{complaint})",
        wrapper.name,
        seen.status
    );
    Ok(())
}
