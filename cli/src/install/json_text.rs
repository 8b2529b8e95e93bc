//! Edits JSON as text, so that layout, order and the spelling of numbers survive. The text must be valid JSON.

use std::ops::Range;

use serde::Serialize as _;
use serde::de::IgnoredAny;
use serde_json::ser::PrettyFormatter;
use serde_json::{Deserializer, Serializer, Value};

/// A member of an object, or an element of an array.
struct Child {
    /// The key, or the index in decimal.
    name: String,
    start: usize,
    value: Range<usize>,
}

/// Adds a last child to the object or array at `path`, laid out like its neighbours.
pub fn append(text: &str, path: &[&str], key: Option<&str>, value: &Value) -> Option<String> {
    let container = locate(text, path)?;
    let siblings = children(text, &container)?;
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let step = text.lines().map(indentation).find(|indent| !indent.is_empty()).unwrap_or("  ");
    let outer = indentation(text[..container.start].rsplit('\n').next()?);
    let gap = match siblings.first() {
        Some(first) => text[container.start + 1..first.start].to_owned(),
        None => format!("{newline}{outer}{step}"),
    };
    let value = match gap.rsplit_once('\n') {
        Some((_, indent)) => pretty(value, step)?.replace('\n', &format!("{newline}{indent}")),
        None => value.to_string(),
    };
    let child = key.map(|key| format!("{}: ", Value::from(key))).unwrap_or_default() + &value;
    Some(match siblings.last() {
        Some(last) => splice(text, last.value.end..last.value.end, &format!(",{gap}{child}")),
        None => splice(text, container.start + 1..container.end - 1, &format!("{gap}{child}{newline}{outer}")),
    })
}

/// Removes what is at `path`, with its comma.
pub fn remove(text: &str, path: &[&str]) -> Option<String> {
    let (name, parent) = path.split_last()?;
    let container = locate(text, parent)?;
    let siblings = children(text, &container)?;
    let at = siblings.iter().rposition(|child| child.name == *name)?;
    let range = match (at.checked_sub(1), siblings.get(at + 1)) {
        (Some(previous), _) => siblings[previous].value.end..siblings[at].value.end,
        (None, Some(next)) => siblings[at].start..next.start,
        (None, None) => container.start + 1..container.end - 1,
    };
    Some(splice(text, range, ""))
}

/// Of two equal keys the last counts, as it does for the agents.
fn locate(text: &str, path: &[&str]) -> Option<Range<usize>> {
    path.iter().try_fold(value_from(text, 0)?, |container, name| {
        Some(children(text, &container)?.into_iter().rfind(|child| child.name == *name)?.value)
    })
}

fn children(text: &str, container: &Range<usize>) -> Option<Vec<Child>> {
    let is_object = text[container.start..].starts_with('{');
    let (mut found, mut at) = (Vec::new(), container.start + 1);
    while !text.get(at..container.end - 1)?.trim().is_empty() {
        let first = value_from(text, at)?;
        let start = first.start;
        let (name, value) = match is_object {
            true => (serde_json::from_str(&text[first.clone()]).ok()?, value_from(text, first.end)?),
            false => (found.len().to_string(), first),
        };
        at = value.end;
        found.push(Child { name, start, value });
    }
    Some(found)
}

/// The next value, past any separator.
fn value_from(text: &str, at: usize) -> Option<Range<usize>> {
    let rest = text[at..].trim_start_matches([' ', '\t', '\r', '\n', ',', ':', '\u{feff}']);
    let mut values = Deserializer::from_str(rest).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let start = text.len() - rest.len();
    Some(start..start + values.byte_offset())
}

fn pretty(value: &Value, step: &str) -> Option<String> {
    let mut serializer = Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(step.as_bytes()));
    value.serialize(&mut serializer).ok()?;
    String::from_utf8(serializer.into_inner()).ok()
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn splice(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}
