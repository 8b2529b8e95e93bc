//! The policy file's format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Origin;
use super::arguments::Wanted;
use crate::programs::declared::Declaration;
use crate::verdict::Decision;

/// The version of the format that this build reads and writes.
pub const VERSION: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct File {
    pub version: Option<Located<u32>>,
    pub mode: Option<Located<Mode>>,
    pub protected: Option<Vec<Located<PathEntry>>>,
    pub unprotect: Option<Vec<Located<PathEntry>>>,
    pub secrets: Option<Vec<Located<PathEntry>>>,
    pub not_secret: Option<Vec<Located<PathEntry>>>,
    pub disposable: Option<Vec<Located<PathEntry>>>,
    pub wrappers: Option<Wrappers>,
    pub sandbox: Option<Sandbox>,
    pub shim_cache: Option<ShimCache>,
    pub programs: Option<Vec<Located<Declaration>>>,
    pub rules: Option<Vec<Located<RuleEntry>>>,
}

pub type Located<T> = serde_saphyr::Spanned<T>;

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a path pattern; put one that looks like a number or a list in quotes"
)]
pub enum PathEntry {
    Plain(String),
    WithOrigin { path: String, origin: Origin },
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wrappers {
    Inspect,
    Floor,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Mode {
    #[default]
    Enforce,
    Audit,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Sandbox {
    pub opaque: Option<bool>,
    pub network: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShimCache {
    pub enabled: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleEntry {
    pub id: String,
    pub origin: Option<Origin>,
    pub priority: Option<i64>,
    pub action: Decision,
    pub reason: Option<String>,
    pub remedy: Option<String>,
    #[serde(rename = "match")]
    pub matcher: Option<Match>,
    #[serde(default)]
    pub examples: Examples,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Match {
    #[serde(rename = "type")]
    pub kind: MatchKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, Wanted>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MatchKind {
    Arguments,
    Command,
    Regex,
    /// What a built-in rule detects, by that rule's id.
    Effect,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, default)]
pub struct Examples {
    #[serde(rename = "match")]
    pub matching: Vec<String>,
    pub not_match: Vec<String>,
}

/// Returns the file, or a line and what is wrong there.
pub fn parse(text: &str) -> Result<File, (u64, String)> {
    let text = text.trim_start_matches('\u{feff}');
    if text.split(['\n', '\r']).map(str::trim).all(|line| line.is_empty() || line.starts_with('#') || line == "---") {
        return Ok(File::default());
    }
    serde_saphyr::from_str(text).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line());
        let message =
            error.without_snippet().to_string().replace("invalid i64", "expected a whole number, without quotes");
        let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        (line, suggestion(message).map_or(message.into(), |near| format!("{message}; did you mean `{near}`?")))
    })
}

/// The expected word that is closest to the unknown one in a message about both.
fn suggestion(message: &str) -> Option<&str> {
    let (unknown, expected) = message.strip_prefix("unknown ")?.split_once("expected")?;
    let given = unknown.split('`').nth(1)?.to_lowercase();
    let candidates = expected
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !matches!(*word, "" | "one" | "of" | "or"));
    let scored = candidates.map(|word| (strsim::jaro_winkler(&given, word), word)).filter(|(score, _)| *score > 0.75);
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, word)| word)
}

/// A file's settings without its comments, layout, quoting and order of keys.
pub fn meaning(text: &str) -> Option<String> {
    let options = serde_saphyr::options! { strict_booleans: true };
    let mut settings: serde_json::Value =
        serde_saphyr::from_str_with_options(text.trim_start_matches('\u{feff}'), options).ok()?;
    settings.sort_all_objects();
    Some(settings.to_string())
}
