//! Text as far as it is known, and where it came from.
//!
//! What is not known stands in the string as a *hole*, one of five Unicode noncharacters. So a shape
//! survives concatenation, and being parsed again by a nested shell, with no code of its own. Text from outside comes
//! in as [`Spelled`](crate::spelling::Spelled), which cannot hold one.

mod shapes;
mod words;

use std::ops::Deref;
use std::rc::Rc;

pub use shapes::{date_shape, deep_shape_of, shape_of};
pub use words::{lines_of, locations_of, split_quoted, unordered};

use crate::spelling;
use crate::syntax::tree::Span;

/// Any text at all.
pub const ANY: char = '\u{FDD0}';
/// Any text without a slash.
pub const NAME: char = '\u{FDD1}';
/// Digits, perhaps after a minus sign.
pub const NUMBER: char = '\u{FDD2}';
/// Text that no guarded name contains: a temporary name, the time of day, a hash.
pub const FRESH: char = '\u{FDD3}';
/// A word that the machine supplies, such as its name or a weekday. It has no slash, and is not empty.
pub const WORD: char = '\u{FDD4}';

pub fn is_hole(character: char) -> bool {
    (ANY..=WORD).contains(&character)
}

pub fn is_known(text: &str) -> bool {
    text.is_ascii() || !text.contains(is_hole)
}

/// Whether the text could turn out to be a name that matters.
pub fn is_open(text: &str) -> bool {
    !text.is_ascii() && text.contains([ANY, NAME])
}

/// Whether `word` is in a list that is separated by spaces.
pub fn is_among(word: &str, list: &str) -> bool {
    // The substring search is vectorised, and nearly always says no.
    (list.len() < 32 || list.contains(word))
        && list.as_bytes().split(|byte| *byte == b' ').any(|own| own == word.as_bytes())
}

/// What a table has for the row whose list holds `word`.
pub fn look_up<T: Copy>(word: &str, table: &[(&str, T)]) -> Option<T> {
    table.iter().find(|(list, _)| is_among(word, list)).map(|(_, value)| *value)
}

/// The text for people to read.
pub fn display(text: &str) -> String {
    if !spelling::has_stand_ins(text) {
        return text.replace(is_hole, "…");
    }
    let shown = |character| spelling::byte_of(character).map_or(character.to_string(), |byte| format!("\\x{byte:02x}"));
    text.replace(is_hole, "…").chars().map(shown).collect()
}

/// What has flowed into a text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flow {
    /// A local file whose content it holds.
    pub file: Option<Rc<str>>,
    /// A secret whose content it holds: a file's path, a variable as `$NAME`, or the command of a store.
    pub secret: Option<Rc<str>>,
    /// The same, where it was sourced, inherited or fetched, so that using it as a credential is fine.
    pub credential: Option<Rc<str>>,
    /// It is made from the whole environment.
    pub listing: bool,
    pub remote: Option<Remote>,
    /// Only some of its lines or words may really be there.
    pub partial: bool,
    /// It comes from a tool that prints shell settings to be evaluated.
    pub settings: bool,
    /// It comes from code that cannot be read, so a file that gets it holds something of this machine's.
    pub opaque: bool,
    /// It is among the matches of a `*`.
    pub globbed: bool,
    /// It is a name that a glob, a search or a listing came up with.
    pub picked: bool,
    /// It is a subscript that has been expanded, and as a key is taken as it is. Nothing made from it is one.
    pub is_key: bool,
    /// It was handed to inline code with holes already in it, so the code did not compute them.
    pub handed_in: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remote {
    Download,
    Socket,
}

impl Flow {
    pub fn remote(remote: Remote) -> Self {
        Self { remote: Some(remote), ..Self::default() }
    }

    pub fn credential(origin: impl Into<Rc<str>>) -> Self {
        Self { credential: Some(origin.into()), ..Self::default() }
    }

    /// What is left once a credential has been put to use.
    pub fn used(self) -> Self {
        Self { credential: None, listing: false, ..self }
    }

    pub fn without_secrets(&self) -> Self {
        Self { secret: None, ..self.clone().used() }
    }

    pub fn add(&mut self, other: &Self) {
        for (mine, theirs) in [
            (&mut self.file, &other.file),
            (&mut self.secret, &other.secret),
            (&mut self.credential, &other.credential),
        ] {
            if mine.is_none() {
                mine.clone_from(theirs);
            }
        }
        self.remote = self.remote.max(other.remote);
        self.listing |= other.listing;
        self.partial |= other.partial;
        self.settings |= other.settings;
        self.opaque |= other.opaque;
        self.globbed |= other.globbed;
        self.picked |= other.picked;
        self.handed_in |= other.handed_in;
    }

    pub fn with(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.add(other);
        both
    }

    pub fn of<'a>(texts: impl IntoIterator<Item = &'a Text>) -> Self {
        let mut flow = Self::default();
        texts.into_iter().for_each(|text| flow.add(&text.flow));
        flow
    }

    /// The secret that showing or sending the text would give away.
    pub fn exposes(&self) -> Option<&Rc<str>> {
        self.secret.as_ref().or(self.credential.as_ref())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Text {
    pub value: String,
    pub flow: Flow,
    /// The word of the outermost command that it comes from.
    pub span: Span,
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value && self.flow == other.flow
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.value
    }
}

impl Text {
    pub fn new(value: impl Into<String>) -> Self {
        Self { value: value.into(), ..Self::default() }
    }

    pub fn flowing(value: impl Into<String>, flow: Flow) -> Self {
        Self { value: value.into(), flow, span: Span::default() }
    }

    pub fn unknown(flow: Flow) -> Self {
        Self::flowing(ANY, flow)
    }

    /// What code that cannot be read makes of its input.
    pub fn opaque(flow: Flow) -> Self {
        Self::unknown(Flow { opaque: true, ..flow })
    }

    /// Other text of the same origin.
    pub fn with(&self, value: impl Into<String>) -> Self {
        Self { value: value.into(), flow: self.flow.clone(), span: self.span }
    }

    /// The same text, as a name that the command does not spell out.
    pub fn picked(mut self) -> Self {
        self.flow.picked = true;
        self
    }

    pub fn push(&mut self, more: &Self) {
        self.value.push_str(more);
        self.flow.add(&more.flow);
    }

    pub fn join(texts: &[Self], separator: &str) -> Self {
        let value = texts.iter().map(|text| text.value.as_str()).collect::<Vec<_>>().join(separator);
        let span = match (texts.first(), texts.last()) {
            (Some(first), Some(last)) => Span { start: first.span.start, end: last.span.end.max(first.span.end) },
            _ => Span::default(),
        };
        Self { value, flow: Flow::of(texts), span }
    }

    /// One shape that covers all of `texts`.
    pub fn covering<'a>(texts: impl IntoIterator<Item = &'a Self> + Clone) -> Self {
        let all: Vec<&str> = texts.clone().into_iter().map(|text| text.value.as_str()).collect();
        Self::flowing(covering(&all), Flow::of(texts))
    }

    /// The text as one shell word.
    pub fn quoted(&self) -> String {
        format!("'{}'", self.replace('\'', r"'\''"))
    }
}

pub fn covering(texts: &[&str]) -> String {
    let Some(first) = texts.first() else { return String::new() };
    if texts.iter().all(|text| text == first) {
        return (*first).into();
    }
    let shared = |a: &mut dyn Iterator<Item = char>, b: &mut dyn Iterator<Item = char>| {
        a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum::<usize>()
    };
    let prefix = texts.iter().map(|text| shared(&mut first.chars(), &mut text.chars())).min().unwrap_or(0);
    let suffixes =
        texts.iter().map(|text| shared(&mut first[prefix..].chars().rev(), &mut text[prefix..].chars().rev()));
    let suffix = suffixes.min().unwrap_or(0);
    let middles = || texts.iter().map(|text| &text[prefix..text.len() - suffix]);
    let hole = if middles().any(|middle| middle.contains(char::is_whitespace) || middle.contains("..")) {
        // More words, or a way out of the known directory: the rest no longer confines it.
        return ANY.into();
    } else if middles().all(|middle| !middle.is_empty() && middle.chars().all(|c| c.is_ascii_digit() || c == NUMBER)) {
        NUMBER
    } else if middles().any(|middle| middle.contains(['/', ANY])) {
        ANY
    } else {
        NAME
    };
    format!("{}{hole}{}", &first[..prefix], &first[first.len() - suffix..])
}

/// Whether `shape` could turn out to be `text`, ignoring letter case.
pub fn could_be(shape: &str, text: &str) -> bool {
    // Most texts already differ in the known start or end of the shape.
    let (start, shape) = shape.split_at(shape.find(is_hole).unwrap_or(shape.len()));
    let (shape, end) = shape.split_at(shape.trim_end_matches(|character| !is_hole(character)).len());
    let Some(inside) = text.len().checked_sub(start.len() + end.len()) else { return false };
    let (before, rest) = text.as_bytes().split_at(start.len());
    let (text, after) = rest.split_at(inside);
    if !before.eq_ignore_ascii_case(start.as_bytes()) || !after.eq_ignore_ascii_case(end.as_bytes()) {
        return false;
    }
    let mut reached = vec![false; text.len() + 1];
    reached[0] = true;
    for character in shape.chars() {
        if is_hole(character) {
            let (may_be_empty, fits): (bool, fn(u8) -> bool) = match character {
                ANY => (true, |_| true),
                NAME => (true, |byte| byte != b'/'),
                WORD => (false, |byte| byte != b'/'),
                NUMBER => (false, |byte| byte.is_ascii_digit()),
                _ => return false,
            };
            // Whether the hole can have begun, and go on with the byte at hand.
            let mut is_inside = false;
            let mut starts_here = std::mem::take(&mut reached[0]);
            reached[0] = starts_here && may_be_empty;
            for (at, byte) in text.iter().enumerate() {
                let is_sign = character == NUMBER && starts_here && *byte == b'-';
                let ends_after = (is_inside || starts_here) && fits(*byte);
                (is_inside, starts_here) = (ends_after || is_sign, reached[at + 1]);
                reached[at + 1] = ends_after || (starts_here && may_be_empty);
            }
            continue;
        }
        for byte in character.encode_utf8(&mut [0; 4]).bytes() {
            (0..text.len()).rev().for_each(|at| reached[at + 1] = reached[at] && text[at].eq_ignore_ascii_case(&byte));
            reached[0] = false;
        }
        if !reached.contains(&true) {
            return false;
        }
    }
    reached[text.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_covering_shape_keeps_what_is_shared() {
        let rows: [(&[&str], String); 4] = [
            (&["out/1.txt", "out/22.txt"], format!("out/{NUMBER}.txt")),
            (&["out/a.txt", "out/b.txt"], format!("out/{NAME}.txt")),
            (&["out/a/x", "out/x"], format!("out/{ANY}x")),
            (&["a", "a b"], ANY.into()),
        ];
        for (texts, expected) in rows {
            assert_eq!(covering(texts), expected);
            assert!(texts.iter().all(|text| could_be(&expected, text)), "{texts:?}");
        }
    }

    #[test]
    fn holes_match_only_their_kind() {
        assert!(could_be(&format!("/p/{NAME}"), "/P/.husky"));
        assert!(!could_be(&format!("/p/{NAME}"), "/p/a/b"));
        assert!(!could_be(&format!("/p/{NUMBER}"), "/p/a"));
        assert!(!could_be(&format!("/p/{FRESH}"), "/p/a"));
        for (text, fits) in [("a1", true), ("a-12", true), ("a", false), ("a-", false), ("a1-2", false)] {
            assert_eq!(could_be(&format!("a{NUMBER}"), text), fits, "{text}");
        }
        assert!(could_be(&format!("a{WORD}"), "ab") && !could_be(&format!("a{WORD}"), "a"));
    }
}
