//! Edits JSON with comments as text, so that layout, order and the spelling of numbers survive, and taking out what
//! was added gives back the same bytes.

use std::ops::Range;

use anyhow::{Context as _, Result};
use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::{Token, TokenAndRange};
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, parse_to_ast};
use serde::Serialize as _;
use serde_json::ser::PrettyFormatter;
use serde_json::{Serializer, Value};

const WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub struct Document<'t> {
    /// The byte-order mark, if there is one, and the text after it.
    mark: &'t str,
    text: &'t str,
    root: Node<'t>,
    tokens: Vec<TokenAndRange<'t>>,
}

/// A member of an object, or an element of an array.
struct Child<'n, 't> {
    /// The key, or the index in decimal.
    name: String,
    whole: Range<usize>,
    value: &'n Node<'t>,
}

impl<'t> Document<'t> {
    pub fn parse(whole: &'t str) -> Result<Self> {
        let text = whole.trim_start_matches('\u{feff}');
        let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
        let parsed = parse_to_ast(text, &collect, &WITH_COMMENTS)?;
        let (root, tokens) = (parsed.value.context("it has no value")?, parsed.tokens.unwrap_or_default());
        Ok(Self { mark: &whole[..whole.len() - text.len()], text, root, tokens })
    }

    pub fn value(&self) -> Value {
        self.root.clone().into()
    }

    /// Whether a comment stands within what is at `path`, or for no path, anywhere.
    pub fn has_comment_in(&self, path: &[&str]) -> bool {
        let range =
            self.node(path).filter(|_| !path.is_empty()).map_or(0..self.text.len(), |node| node.start()..node.end());
        let is_comment = |own: &&TokenAndRange<'_>| matches!(own.token, Token::CommentLine(_) | Token::CommentBlock(_));
        self.tokens.iter().filter(is_comment).any(|own| range.contains(&own.start()))
    }

    /// Adds a last child to the object or array at `path`, laid out like its neighbours.
    pub fn appended(&self, path: &[&str], key: Option<&str>, value: &Value) -> Option<String> {
        let (text, container) = (self.text, self.node(path)?);
        let (siblings, closer) = (children(container), container.end() - 1);
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let step = text.lines().map(indentation).find(|indent| !indent.is_empty()).unwrap_or("  ");
        let outer = indentation(text[..container.start()].rsplit('\n').next()?);
        // After any comment on the last child, which so stays beside that.
        let end = text[..closer].trim_end().len();
        let gap = match siblings.first().map(|first| blank_before(text, first.whole.start)) {
            Some(gap) if !text[end..closer].contains('\n') || gap.contains('\n') => gap.to_owned(),
            _ => format!("{newline}{outer}{step}"),
        };
        let value = match gap.rsplit_once('\n') {
            Some((_, indent)) => pretty(value, step)?.replace('\n', &format!("{newline}{indent}")),
            None => value.to_string(),
        };
        let child = format!("{gap}{}{value}", key.map(|key| format!("{}: ", Value::from(key))).unwrap_or_default());
        Some(match siblings.last().map(|last| last.whole.end) {
            Some(last) if self.comma_in(last..closer).is_some() => self.edited([(end..end, &format!("{child},"))]),
            Some(last) => self.edited([(last..last, ","), (end..end, &child)]),
            None if end > container.start() + 1 => self.edited([(end..end, &child)]),
            None => self.edited([(end..closer, &format!("{child}{newline}{outer}"))]),
        })
    }

    /// Takes out what is at `path`, with its comma.
    pub fn without(&self, path: &[&str]) -> Option<String> {
        let (name, parent) = path.split_last()?;
        let container = self.node(parent)?;
        let (siblings, inside) = (children(container), container.start() + 1..container.end() - 1);
        let at = siblings.iter().rposition(|child| child.name == *name)?;
        let whole = &siblings[at].whole;
        let own = whole.start - blank_before(self.text, whole.start).len()..whole.end;
        let after = self.comma_in(whole.end..siblings.get(at + 1).map_or(inside.end, |next| next.whole.start));
        let before = siblings[..at].last().and_then(|previous| self.comma_in(previous.whole.end..whole.start));
        let is_alone = self.text[inside.clone()].trim().len() == whole.len();
        Some(match (before, after) {
            (_, Some(comma)) => self.edited([(own, ""), (comma, "")]),
            (Some(comma), None) => self.edited([(comma, ""), (own, "")]),
            (None, None) => self.edited([(if is_alone { inside } else { own }, "")]),
        })
    }

    /// Of two equal keys the last counts, as it does for the agents.
    fn node(&self, path: &[&str]) -> Option<&Node<'t>> {
        path.iter().try_fold(&self.root, |container, name| {
            Some(children(container).into_iter().rfind(|child| child.name == *name)?.value)
        })
    }

    fn comma_in(&self, range: Range<usize>) -> Option<Range<usize>> {
        let comma = self.tokens.iter().find(|own| own.token == Token::Comma && range.contains(&own.start()))?;
        Some(comma.start()..comma.end())
    }

    /// The ranges are in order.
    fn edited<const COUNT: usize>(&self, edits: [(Range<usize>, &str); COUNT]) -> String {
        let mut text = self.text.to_owned();
        edits.into_iter().rev().for_each(|(range, new)| text.replace_range(range, new));
        [self.mark, &text].concat()
    }
}

fn children<'n, 't>(container: &'n Node<'t>) -> Vec<Child<'n, 't>> {
    let child = |name, whole: &dyn Ranged, value| Child { name, whole: whole.start()..whole.end(), value };
    match container {
        Node::Object(object) => {
            object.properties.iter().map(|own| child(own.name.as_str().into(), own, &own.value)).collect()
        }
        Node::Array(array) => {
            array.elements.iter().enumerate().map(|(at, own)| child(at.to_string(), own, own)).collect()
        }
        _ => Vec::new(),
    }
}

/// The white space before a place, from its last line break on.
fn blank_before(text: &str, at: usize) -> &str {
    let blank = &text[text[..at].trim_end().len()..at];
    &blank[blank.rfind("\r\n").or(blank.rfind('\n')).unwrap_or(0)..]
}

fn pretty(value: &Value, step: &str) -> Option<String> {
    let mut serializer = Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(step.as_bytes()));
    value.serialize(&mut serializer).ok()?;
    String::from_utf8(serializer.into_inner()).ok()
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
