//! Commands are hostile text. These keep them text in a terminal and in Markdown.

/// On one line, with control and direction characters spelled out.
pub fn printable(text: &str) -> String {
    let hides = |c: char| {
        c.is_control()
            || matches!(c,
                '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
    };
    text.chars()
        .map(|c| {
            if c == '\n' {
                "⏎".into()
            } else if hides(c) {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

/// A code span, whatever backticks the text has.
pub fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", printable(text))
}

/// A code span that stays inside its cell of a table.
pub fn cell(text: &str) -> String {
    code(text).replace('|', "\\|")
}

/// Text in which nothing is Markdown.
pub fn literal(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>|&~#$".contains(c).then_some('\\').into_iter().chain([c]);
    printable(text).chars().flat_map(escape).collect()
}

pub fn percent(part: u64, whole: u64) -> String {
    if whole == 0 { "n/a".into() } else { format!("{:.2}%", 100.0 * part as f64 / whole as f64) }
}

/// The words as a shell would have to be given them.
pub fn command_line(words: &[String]) -> String {
    let word = |text: &String| match shlex::try_quote(text) {
        Ok(quoted) if quoted == **text => text.clone(),
        Ok(_) | Err(_) => shellsieve_generators::single_quoted(text),
    };
    words.iter().map(word).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_command_cannot_leave_its_code_span() {
        assert_eq!(super::cell("a`` | <b>\n# \x1b"), "``` a`` \\| <b>⏎# \\u{1b} ```");
    }
}
