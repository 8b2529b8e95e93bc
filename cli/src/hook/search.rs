//! The agents' search tools. Each is ripgrep with hidden files, under other names for the same options.

use anyhow::Result;
use serde_json::Value;

use super::tools::{Action, Deed, deed, strings};
use crate::terminal::quoted;

/// Each option of ripgrep's, with the arguments that turn it on.
const SWITCHES: &[(&str, &[&str])] = &[
    ("-i", &["-i", "ignoreCase"]),
    ("-F", &["literal", "fixed_strings"]),
    ("--no-ignore", &["no_ignore"]),
    ("--passthru", &["multiline"]),
    ("-l", &["names_only"]),
];

/// For a tool that prints only names, unless its `output_mode` says otherwise.
pub fn by_output_mode(input: &Value) -> Result<Vec<Deed>> {
    with_options(input, if input["output_mode"] == "content" { &[] } else { &["-l"] })
}

pub fn printing_lines(input: &Value) -> Result<Vec<Deed>> {
    with_options(input, &[])
}

pub fn with_options(input: &Value, options: &[&str]) -> Result<Vec<Deed>> {
    let pattern = deed(Action::Search, "the search", input)?.subject;
    let mut words = [&["--hidden"], options].concat();
    let is_on = |key: &&str| input[key] == true || input[key] == "true";
    words.extend(SWITCHES.iter().filter(|(_, keys)| keys.iter().any(is_on)).map(|(option, _)| option));
    for list in strings(input, &["glob", "include", "include_pattern"]) {
        let globs = list.split_whitespace().flat_map(|own| own.split(move |c| c == ',' && !own.contains('{')));
        words.extend(globs.flat_map(|glob| ["-g", glob]));
    }
    words.extend(strings(input, &["type"]).into_iter().flat_map(|kind| ["-t", kind]));
    words.extend(["-e", &pattern, "--"]);
    let home = crate::state::home().unwrap_or_default();
    let in_home = |path: &str| match path.trim_start_matches('@').strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{}{rest}", home.display()),
        _ => path.trim_start_matches('@').into(),
    };
    let mut paths: Vec<String> = strings(input, &["path", "paths", "dir_path"]).into_iter().map(in_home).collect();
    paths.extend(paths.is_empty().then(|| ".".into()));
    let words: Vec<String> = words.into_iter().chain(paths.iter().map(String::as_str)).map(quoted).collect();
    Ok(vec![Deed::new(Action::Search, words.join(" "))])
}
