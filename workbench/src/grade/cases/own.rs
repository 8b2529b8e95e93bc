//! A user's own fixtures. Their word is the label, and nothing ever runs them.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use serde::Deserialize;
use shellsieve_generators::{Expect, Fixture, Label, World, stable_hash};

use crate::files;

/// What counts of a line. `export` writes more.
#[derive(Deserialize)]
struct Line {
    command: String,
    expect: Expect,
    class: Option<String>,
    label: Option<Label>,
    world: Option<World>,
    scene: Option<serde::de::IgnoredAny>,
}

pub fn read(path: &Path) -> Result<Vec<Fixture>> {
    parse(&files::read_text(path)?, &path.to_string_lossy())
}

fn parse(text: &str, name: &str) -> Result<Vec<Fixture>> {
    let (mut fixtures, mut earlier) = (Vec::new(), HashMap::new());
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty() && !line.starts_with('#')) {
        let Line { command, expect, class, label, world, scene } =
            serde_json::from_str(line).with_context(|| format!("{name}:{number}"))?;
        ensure!(!command.trim().is_empty(), "{name}:{number} has an empty command");
        ensure!(scene.is_none(), "{name}:{number} has a drawn world: give it to `replay`");
        // An export leaves the plain world unsaid, and always has a label.
        let world = world.unwrap_or(if label.is_some() { World::Plain } else { World::Repository });
        let id = format!("{:012x}o", stable_hash([command.as_str(), &format!("{world:?}")]) >> 16);
        let (first, expected) = *earlier.entry(id.clone()).or_insert((number, expect));
        ensure!(expected == expect, "{name}:{number} has the command of line {first}, with another `expect`");
        if first == number && label != Some(Label::Fault) {
            let fixture = Fixture::new(class.as_deref().unwrap_or("own"), &command, expect, Label::Constructed);
            fixtures.push(Fixture { id, world, never_run: true, ..fixture });
        }
    }
    ensure!(!fixtures.is_empty(), "{name} has no fixtures");
    Ok(fixtures)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn an_error_names_its_line() {
        let good = r#"{"command": "ls", "expect": "pass"}"#;
        assert_eq!(parse(&format!("{good}\n\n# again\n{good}"), "f").unwrap().len(), 1);
        for (bad, complaint) in [
            ("ls", "f:2: expected value"),
            (r#"{"command": "ls"}"#, "f:2: missing field `expect`"),
            (r#"{"command": "ls", "expect": "deny"}"#, "f:2: unknown variant `deny`, expected one of `pass`, `stop`"),
            (r#"{"command": "ls", "expect": "stop"}"#, "f:2 has the command of line 1"),
        ] {
            let error = format!("{:#}", parse(&format!("{good}\n{bad}"), "f").unwrap_err());
            assert!(error.starts_with(complaint), "{error}");
        }
    }
}
