//! Puts our hooks into an agent's JSON settings, and takes them out.

use anyhow::{Context as _, Result, ensure};
use serde_json::{Value, json};

use super::json_text::Document;

const CANNOT_EDIT: &str = "its structure cannot be edited";

/// What an agent's settings must hold.
pub struct Hooks {
    /// Whether the file needs `"version": 1`.
    pub is_versioned: bool,
    /// Whether the agent reads a file that is not plain JSON.
    pub takes_comments: bool,
    /// Each event, with our entry in its list.
    pub entries: Vec<(&'static str, Value)>,
}

impl Hooks {
    pub fn added_to(&self, existing: Option<&str>) -> Result<String> {
        let mut text = existing.filter(|text| !text.trim().is_empty()).unwrap_or("{}\n").to_owned();
        if !self.takes_comments {
            serde_json::from_str::<Value>(text.trim_start_matches('\u{feff}'))
                .context("it is not plain JSON, so this agent ignores all of it")?;
        }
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

    /// Our entries in a file, as they are written there.
    pub fn found_in(&self, text: &str) -> Vec<Value> {
        let settings = parse(text).unwrap_or_default();
        let entries = self.entries.iter().flat_map(|(event, _)| list(&settings, event).unwrap_or_default());
        entries.filter(|entry| is_ours(entry) || group(entry).iter().any(is_ours)).cloned().collect()
    }

    /// Nothing, if the file held nothing else.
    pub fn removed_from(&self, existing: &str) -> Result<Option<String>> {
        let mut text = existing.to_owned();
        if !text.trim().is_empty() {
            for (event, _) in &self.entries {
                text = without_ours(text, event)?;
            }
        }
        let is_bare = text != existing
            && [json!({}), json!({"version": 1})].contains(&parse(&text)?)
            && !Document::parse(&text)?.has_comment_in(&[]);
        Ok((!is_bare).then_some(text))
    }
}

pub fn parse(text: &str) -> Result<Value> {
    let settings: Value = Document::parse(text).context("it is not JSON")?.value();
    ensure!(settings.is_object(), "it is not a JSON object");
    Ok(settings)
}

fn list<'a>(settings: &'a Value, event: &str) -> Result<&'a [Value]> {
    let Some(hooks) = settings.get("hooks") else { return Ok(&[]) };
    let Some(list) = hooks.as_object().context("`hooks` is not an object")?.get(event) else { return Ok(&[]) };
    Ok(list.as_array().with_context(|| format!("`hooks.{event}` is not a list"))?)
}

/// Also removes each container that this leaves empty, unless it has a comment.
fn without_ours(mut text: String, event: &str) -> Result<String> {
    loop {
        let settings = parse(&text)?;
        let entries = list(&settings, event)?;
        let Some(at) = entries.iter().position(|entry| is_ours(entry) || group(entry).iter().any(is_ours)) else {
            return Ok(text);
        };
        let neighbours = group(&entries[at]);
        let (index, inner) = (at.to_string(), neighbours.iter().position(is_ours).unwrap_or(0).to_string());
        let way = ["hooks", event, &index, "hooks", &inner];
        let innermost = if is_ours(&entries[at]) { 3 } else { 5 };
        let depth = match () {
            () if neighbours.len() > 1 => innermost,
            () if entries.len() > 1 => 3,
            () if settings["hooks"].as_object().is_some_and(|events| events.len() > 1) => 2,
            () => 1,
        };
        let document = Document::parse(&text)?;
        let depth = (depth..innermost).find(|depth| !document.has_comment_in(&way[..*depth])).unwrap_or(innermost);
        text = document.without(&way[..depth]).context(CANNOT_EDIT)?;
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
