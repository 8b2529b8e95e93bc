//! Takes credentials out of text that is about to be stored.

mod arguments;
mod names;
mod programs;
mod shapes;
mod table;
mod words;

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::ops::Range;

use crate::secret::is_secret_setting;
use crate::spelling::Spelled;

const MARK: &str = "[redacted]";
/// How many layers of quotes and here-documents are read.
const DEEPEST: usize = 8;
/// How many distinct credentials are looked for where nothing marks them. Each costs a pass over the text.
const MOST_REPEATED: usize = 256;

/// `text` with `[redacted]` in place of each credential: what a program's option takes as one, what has the name or
/// the shape of one, and the value of each secret variable of `environment`. The text need not be valid shell.
///
/// ```
/// let environment = [("DEPLOY_TOKEN", "made-up-4f9a1c7e")];
/// let text = "sudo mysql -p'two words' && mkdir -p made-up-4f9a1c7e";
/// assert_eq!(shellsieve_scanner::redact(text, environment), "sudo mysql -p'[redacted]' && mkdir -p [redacted]");
/// ```
pub fn redact(text: &str, environment: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>) -> String {
    let variables = environment.into_iter().map(|(name, value)| (Spelled::of_os(name), value));
    let secret = variables.filter(|(name, value)| is_secret_setting(name, &Spelled::of_os(value)));
    let mut text = text.to_owned();
    redact_together(&mut [&mut text], &secret.map(|(_, value)| value).collect::<Vec<_>>());
    text
}

/// As [`redact`], for the fields of one record: a credential that is found in one goes from the others too. `secrets`
/// are values to take out wherever they stand, such as those of [`Scanner::secret_variables`](crate::Scanner).
pub fn redact_together(texts: &mut [&mut String], secrets: &[impl AsRef<OsStr>]) {
    let values = secrets.iter().map(|value| Spelled::of_os(value).trim().to_owned());
    // The password in a secret address is one without the address too.
    let with_parts = values.flat_map(|value| {
        let parts = shapes::find(&value).into_iter().map(|part| value[part].to_owned());
        parts.chain([value.clone()]).collect::<Vec<_>>()
    });
    let known: Vec<String> = with_parts.filter(|value| !value.is_empty()).collect();
    let found: Vec<Found> = texts.iter().map(|text| Found::in_text(text, &known)).collect();
    for (index, text) in texts.iter_mut().enumerate() {
        // A password such as `test` is also an ordinary word of the command that it is typed in.
        let values = found.iter().enumerate().flat_map(|(source, found)| {
            found.values.iter().filter(move |value| source != index || is_distinctive(value))
        });
        let repeats =
            values.take(MOST_REPEATED).flat_map(|value| matches(text, value)).filter(|range| is_whole(text, range));
        **text = marked(text, found[index].ranges.iter().cloned().chain(repeats).collect());
    }
}

#[derive(Default)]
struct Found {
    /// Where the credentials are in the outermost text.
    ranges: Vec<Range<usize>>,
    /// The credentials without their quotes.
    values: BTreeSet<String>,
    /// The variables that stand where a credential belongs.
    variables: BTreeSet<String>,
}

impl Found {
    fn in_text(text: &str, known: &[String]) -> Self {
        let search = |variables: &BTreeSet<String>| {
            let mut found = Self::default();
            found.ranges = Search { known, variables, found: &mut found }.layer(text, 0);
            found
        };
        let first = search(&BTreeSet::new());
        // In `p=VALUE; mysql -p$p`, only the use tells what was assigned.
        let is_assigned = first.variables.iter().take(MOST_REPEATED).any(|name| text.contains(&format!("{name}=")));
        if is_assigned { search(&first.variables) } else { first }
    }
}

struct Search<'a> {
    known: &'a [String],
    /// Variables whose values are credentials, whatever their names.
    variables: &'a BTreeSet<String>,
    found: &'a mut Found,
}

impl Search<'_> {
    /// The credentials in a text, and in each of its words read as a text of its own. That takes in nested shells,
    /// remote commands, SQL and inline code alike.
    fn layer(&mut self, text: &str, depth: usize) -> Vec<Range<usize>> {
        let mut ranges: Vec<_> = self.known.iter().flat_map(|value| known_matches(text, value)).collect();
        for range in shapes::find(text) {
            if self.takes(&text[range.clone()], &text[..range.start]) {
                ranges.push(range);
            }
        }
        if depth == DEEPEST {
            return ranges;
        }
        let commands = words::commands(text);
        for (word, range) in programs::find(&commands, self.variables) {
            let sources = word.sources(range.clone());
            if sources.first().is_some_and(|first| self.takes(&word.text[range], &text[..first.start])) {
                ranges.extend(sources);
            }
        }
        let words = commands.iter().flat_map(|command| command.words.iter().chain(&command.input));
        for word in words.filter(|word| word.has_more_to_read()) {
            ranges.extend(self.layer(&word.text, depth + 1).into_iter().flat_map(|range| word.sources(range)));
        }
        ranges
    }

    /// Whether what stands in a credential's place is one. `before` is the text up to there.
    fn takes(&mut self, value: &str, before: &str) -> bool {
        if let Some(name) = names::variable_in(value).filter(|_| !before.ends_with('\'')) {
            self.found.variables.insert(name.into());
            // With small letters, it is as likely a password that starts with a dollar sign.
            return name.contains(char::is_lowercase);
        }
        let is_credential = !names::is_placeholder(value) && !value.starts_with(MARK.trim_end_matches(']'));
        if is_credential && value.len() > 2 {
            self.found.values.insert(value.into());
        }
        is_credential
    }
}

fn is_distinctive(value: &str) -> bool {
    value.len() >= 6 && value.contains(|c: char| !c.is_ascii_lowercase()) && !value.contains(char::is_whitespace)
}

/// A short value could be part of any word, so it counts only on its own.
fn known_matches<'a>(text: &'a str, value: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    matches(text, value).filter(move |range| value.len() >= 6 || is_whole(text, range))
}

fn matches<'a>(text: &'a str, value: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    text.match_indices(value).map(|(at, value)| at..at + value.len())
}

fn is_whole(text: &str, range: &Range<usize>) -> bool {
    !text[..range.start].ends_with(char::is_alphanumeric) && !text[range.end..].starts_with(char::is_alphanumeric)
}

/// One mark for each run of ranges that touch.
fn marked(text: &str, mut ranges: Vec<Range<usize>>) -> String {
    ranges.sort_unstable_by_key(|range| range.start);
    let (mut marked, mut done) = (String::with_capacity(text.len()), 0);
    for range in ranges {
        if range.start > done || marked.is_empty() {
            marked.push_str(&text[done..range.start]);
            marked.push_str(MARK);
        }
        done = done.max(range.end);
    }
    marked + &text[done..]
}
