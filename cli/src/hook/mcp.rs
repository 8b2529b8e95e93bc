//! Tools that no agent lists, such as an MCP server's. One is judged where its name and arguments plainly agree.

use serde_json::Value;

use super::tools::{Action, Deed, strings, written_text};
use crate::terminal::quoted;

const PATHS: &[&str] =
    &["path", "paths", "file_path", "filePath", "file", "filename", "relative_path", "pathInProject"];
const SOURCES: &[&str] = &["source", "source_path", "src", "from", "old_path"];
const TARGETS: &[&str] = &["destination", "destination_path", "dest", "dst", "target", "to", "new_path"];
const COMMANDS: &[&str] = &["command", "cmd", "commandLine"];
const DIRECTORIES: &[&str] = &["cwd", "workdir", "working_directory", "directory"];
/// With one of these arguments, its paths and commands are on some other machine.
const ELSEWHERE: &[&str] = &[
    "owner", "repo", "repository", "project_id", "bucket", "host", "hostname", "container", "pod", "url", "sandbox_id",
];
/// With one of these in its name, they are in another language or place.
const FOREIGN: &str = "power powershell sql query redis mongo ssh remote docker kubectl api http request";

/// The first of these words in a name says what the tool does.
const VERBS: &[(&str, Verb)] = &[
    ("run exec execute shell bash terminal start", Verb::Run),
    ("move rename", Verb::Transfer("mv")),
    ("copy", Verb::Transfer("cp -R")),
    ("delete remove rm unlink", Verb::OnPath(Action::Delete)),
    ("write save overwrite create", Verb::OnPath(Action::Write)),
    ("edit replace insert append patch update", Verb::OnPath(Action::Edit)),
    ("read cat view contents content head tail", Verb::OnPath(Action::Read)),
];

#[derive(Clone, Copy)]
enum Verb {
    Run,
    /// With the command that does the same.
    Transfer(&'static str),
    OnPath(Action),
}

pub fn understand(tool: &str, input: &Value) -> Vec<Deed> {
    let has = |words: &[String], list: &str| words.iter().any(|word| list.split(' ').any(|own| own == word));
    if has(&words_of(tool), FOREIGN) || ELSEWHERE.iter().any(|key| !input[key].is_null()) {
        return Vec::new();
    }
    let words = words_of(tool.rsplit("__").next().unwrap_or(tool));
    let verb_of = |word| VERBS.iter().find(|(list, _)| has(std::slice::from_ref(word), list)).map(|(_, verb)| *verb);
    // Other agents put the server's name in front with no clear end, so each verb is tried.
    let deeds = words.iter().filter_map(verb_of).map(|verb| match verb {
        Verb::OnPath(Action::Write) if has(&words, "directory folder dir") => on_paths(Action::Edit, input),
        Verb::OnPath(Action::Write) if input["mode"] == "append" => on_paths(Action::Edit, input),
        Verb::OnPath(Action::Delete) if has(&words, "lines line text symbol") => on_paths(Action::Edit, input),
        Verb::OnPath(action) => on_paths(action, input),
        Verb::Transfer(program) => match (&strings(input, SOURCES)[..], &strings(input, TARGETS)[..]) {
            ([source], [target]) => {
                vec![Deed::new(Action::Run, format!("{program} -- {} {}", quoted(source), quoted(target)))]
            }
            _ => Vec::new(),
        },
        Verb::Run => command(input).into_iter().collect(),
    });
    deeds.into_iter().find(|deeds| !deeds.is_empty()).unwrap_or_default()
}

fn on_paths(action: Action, input: &Value) -> Vec<Deed> {
    let deed = |path| Deed { text: written_text(input), ..Deed::new(action, path) };
    strings(input, PATHS).into_iter().map(deed).collect()
}

fn command(input: &Value) -> Option<Deed> {
    let key = COMMANDS.iter().find(|key| !strings(input, &[key]).is_empty())?;
    let mut words = Vec::from_iter(input[key].as_str().map(str::to_owned));
    let listed: &[&str] = if words.is_empty() { &[key, "args"] } else { &["args"] };
    words.extend(strings(input, listed).into_iter().map(quoted));
    let enter = strings(input, DIRECTORIES).first().map(|directory| format!("cd -- {} || exit\n", quoted(directory)));
    Some(Deed::new(Action::Run, enter.unwrap_or_default() + &words.join(" ")))
}

fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, character) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        spaced.extend((character.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.push(character);
    }
    spaced.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect()
}
