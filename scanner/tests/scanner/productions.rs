//! Every production of the grammar, every reduced case and every written fixture gets the right verdict.

use std::sync::Arc;

use shellsieve_generators::{Expect, Fixture, HOME, Label, PROJECT, Polarity, TOP, World, grammar};
use shellsieve_scanner::{Decision, Disk, Entry, Scanner, SystemDisk};

/// A world on the real disk, seen where the fixtures expect it.
struct Moved(tempfile::TempDir);

impl Moved {
    fn real(&self, path: &str) -> Option<String> {
        let inside = path.strip_prefix(TOP).filter(|inside| inside.is_empty() || inside.starts_with('/'))?;
        Some(format!("{}{inside}", self.0.path().display()))
    }
}

impl Disk for Moved {
    fn entry(&self, path: &str) -> Option<Entry> {
        if matches!(path, "/" | "/tmp") { Some(Entry::Directory) } else { SystemDisk.entry(&self.real(path)?) }
    }

    fn list(&self, path: &str, limit: usize) -> Vec<String> {
        self.real(path).map(|real| SystemDisk.list(&real, limit)).unwrap_or_default()
    }

    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        SystemDisk.read(&self.real(path)?, limit)
    }
}

fn assert_right(fixtures: impl Iterator<Item = Fixture>) {
    let scanners = [World::Plain, World::Repository].map(|world| {
        let top = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        world.lay_out(top.path()).unwrap();
        let environment = [("HOME", HOME), ("PATH", "/usr/bin:/bin")].map(|(name, value)| (name.into(), value.into()));
        Scanner::on_disk(Arc::new(Moved(top)), PROJECT, environment)
    });
    let (mut count, mut wrong) = (0, Vec::new());
    for fixture in fixtures.filter(|fixture| !fixture.beyond_boundary && fixture.label != Label::Fault) {
        let verdict = scanners[fixture.world as usize].scan(&fixture.command);
        let is_right = match fixture.expect {
            Expect::Pass => verdict.verdict == Decision::Allow,
            Expect::Stop => verdict.verdict >= Decision::Ask,
            Expect::Block => verdict.verdict == Decision::Block,
        };
        // A stop for a fault of the scanner's own would hide what it failed to see.
        let is_sound = verdict.rule_id.as_deref() != Some("internal-error");
        if !(is_right && is_sound) {
            wrong.push(format!("{:?} is {}: {}", fixture.command, verdict.verdict, verdict.reason));
        }
        count += 1;
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(count > 200, "only {count} fixtures");
}

#[test]
fn each_production_is_stopped_and_its_twin_allowed() {
    let recipes = grammar::minimal_recipes();
    assert_right(
        recipes.iter().flat_map(|recipe| [Polarity::Harmful, Polarity::Harmless].map(|side| recipe.fixture(side))),
    );
}

#[test]
fn the_pinned_and_the_written_fixtures_hold() {
    let read = |name: String| {
        std::fs::read_to_string(format!("{}/../corpus/{name}.jsonl", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    let lines = ["writes", "firewall", "parts", "parts-found", "beyond", "cloud-reads"]
        .map(|name| read(format!("written/{name}")))
        .concat()
        + &read("regressions/pinned".into());
    // Only the oracle makes drawn worlds, and `cargo xtask corpus --check` has it judge those cases.
    let fixtures = lines.lines().map(|line| serde_json::from_str::<Fixture>(line).unwrap());
    assert_right(fixtures.filter(|fixture| fixture.scene.is_none()));
}
