//! Puts our hooks into an agent's JSON settings, and takes them out.

use anyhow::{Context as _, Result, ensure};
use serde_json::{Value, json};

use super::json_text::Document;

const CANNOT_EDIT: &str = "its structure cannot be edited";

/// What an agent's settings must hold.
pub struct Hooks {
    /// Whether the file needs `"version": 1`.
    pub is_versioned: bool,
    /// Each event, with our entry in its list.
    pub entries: Vec<(&'static str, Value)>,
}

impl Hooks {
    pub fn added_to(&self, existing: Option<&str>) -> Result<String> {
        let mut text = existing.filter(|text| !text.trim().is_empty()).unwrap_or("{}\n").to_owned();
        let add = |text: &str, path: &[&str], key, value: &Value| {
            Document::parse(text)?.appended(path, key, value).context(CANNOT_EDIT)
        };
        if self.is_versioned && parse(&text)?.get("version").is_none() {
            text = add(&text, &[], Some("version"), &json!(1))?;
        }
        for (event, entry) in &self.entries {
            if list(&parse(&text)?, event)?.contains(entry) {
                continue;
            }
            text = without_ours(text, event)?;
            text = match parse(&text)?.get("hooks").map(|hooks| hooks.get(event)) {
                None => add(&text, &[], Some("hooks"), &json!({*event: [entry]})),
                Some(None) => add(&text, &["hooks"], Some(event), &json!([entry])),
                Some(Some(_)) => add(&text, &["hooks", event], None, entry),
            }?;
        }
        Ok(text)
    }

    /// Nothing, if the file held nothing else.
    pub fn removed_from(&self, existing: &str) -> Result<Option<String>> {
        let mut text = existing.to_owned();
        if !text.trim().is_empty() {
            for (event, _) in &self.entries {
                text = without_ours(text, event)?;
            }
        }
        let is_bare = text != existing && [json!({}), json!({"version": 1})].contains(&parse(&text)?);
        Ok((!is_bare).then_some(text))
    }
}

pub fn parse(text: &str) -> Result<Value> {
    let settings: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).context("it is not plain JSON")?;
    ensure!(settings.is_object(), "it is not a JSON object");
    Ok(settings)
}

fn list<'a>(settings: &'a Value, event: &str) -> Result<&'a [Value]> {
    let Some(hooks) = settings.get("hooks") else { return Ok(&[]) };
    let Some(list) = hooks.as_object().context("`hooks` is not an object")?.get(event) else { return Ok(&[]) };
    Ok(list.as_array().with_context(|| format!("`hooks.{event}` is not a list"))?)
}

/// Also removes each container that this leaves empty.
fn without_ours(mut text: String, event: &str) -> Result<String> {
    loop {
        let settings = parse(&text)?;
        let entries = list(&settings, event)?;
        let Some(at) = entries.iter().position(|entry| is_ours(entry) || group(entry).iter().any(is_ours)) else {
            return Ok(text);
        };
        let neighbours = group(&entries[at]);
        let (index, inner) = (at.to_string(), neighbours.iter().position(is_ours).unwrap_or(0).to_string());
        let path: &[&str] = if neighbours.len() > 1 && !is_ours(&entries[at]) {
            &["hooks", event, &index, "hooks", &inner]
        } else if entries.len() > 1 {
            &["hooks", event, &index]
        } else if settings["hooks"].as_object().is_some_and(|events| events.len() > 1) {
            &["hooks", event]
        } else {
            &["hooks"]
        };
        text = Document::parse(&text)?.without(path).context(CANNOT_EDIT)?;
    }
}

/// The hooks under an entry's matcher.
fn group(entry: &Value) -> &[Value] {
    entry["hooks"].as_array().map_or(&[], Vec::as_slice)
}

fn is_ours(hook: &Value) -> bool {
    ["command", "bash"]
        .iter()
        .filter_map(|key| hook[key].as_str())
        .any(|command| command.contains("shellsieve/shim.sh"))
}
