//! Skills, commands and subagents. They are prose, unless they use one of the ways in which an agent runs code from
//! them.

use crate::text::is_among;

const AGENTS: &str = ".claude .gemini .opencode opencode .codex .copilot .cursor .agents";
const FOLDERS: &str = "skills skill commands command agents agent";
/// Shell text that runs as the file is loaded: for Claude Code and OpenCode, and for Gemini CLI.
const IN_MARKDOWN: [&str; 2] = ["!`", "```!"];
const IN_TOML: &str = "!{";
const IN_FRONT_MATTER: &str = "hooks mcpServers mcp_servers";

/// The part of a path from the agent's directory on, if it is such a file.
pub fn name_of(path: &str) -> Option<&str> {
    path.rsplit_once('.').filter(|(_, ending)| is_among(&ending.to_lowercase(), "md toml"))?;
    let is_in_folder = |rest: &&str| {
        let mut names = rest.split('/').map(str::to_lowercase);
        [AGENTS, FOLDERS].iter().all(|list| names.next().is_some_and(|name| is_among(&name, list)))
    };
    path.match_indices('/').map(|(at, _)| &path[at + 1..]).find(is_in_folder)
}

/// `text` is the file, or a part that is put into it.
pub fn runs_code(path: &str, text: &str) -> bool {
    if path.ends_with(".toml") {
        return text.contains(IN_TOML);
    }
    let text = text.trim_start_matches('\u{feff}');
    let front = text.strip_prefix("---").map_or(text, |rest| rest.split("\n---").next().unwrap_or(rest));
    let has_key = front
        .lines()
        .filter_map(|line| line.split_once(':'))
        .any(|(key, _)| is_among(key.trim_end().trim_matches(['"', '\'', '{']), IN_FRONT_MATTER));
    // In prose such as "`println!` or `dbg!`", the mark follows a word.
    let mut marks = IN_MARKDOWN.iter().flat_map(|mark| text.match_indices(mark));
    has_key || marks.any(|(at, _)| text[..at].chars().next_back().is_none_or(char::is_whitespace))
}
