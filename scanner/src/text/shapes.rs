//! Shapes that cover all that a glob or a date format can give.

use super::{ANY, FRESH, NAME, NUMBER, WORD, look_up};
use crate::pattern::{self, Pattern};

/// What the letters of a date's format give. The time of day is in no name that was made before.
const DATE_FIELDS: &[(&str, &[char])] = &[
    ("C d g G j m q u U V w W y Y", &[NUMBER]),
    ("F", &[NUMBER, '-', NUMBER, '-', NUMBER]),
    ("D", &[NUMBER, '/', NUMBER, '/', NUMBER]),
    ("a A b B e h p P z Z", &[WORD]),
    ("H I", &[NUMBER]),
    ("n", &['\n']),
    ("t", &['\t']),
    ("%", &['%']),
];

/// The shape of a date in this format.
pub fn date_shape(format: &str) -> String {
    let (mut shape, mut rest) = (String::new(), format);
    while let Some((plain, field)) = rest.split_once('%') {
        let mut field = field.trim_start_matches(|c: char| c.is_ascii_digit() || "-_^#:EO".contains(c)).chars();
        shape.push_str(plain);
        shape.extend(look_up(&String::from_iter(field.next()), DATE_FIELDS).unwrap_or(&[FRESH]));
        rest = field.as_str();
    }
    shape + rest
}

/// A shape that covers all matches.
pub fn shape_of(pattern: &str) -> String {
    let shaped = pattern.split('/').map(|component| {
        let is_special = |c| "*?[]()+@!".contains(c);
        match (component.find(is_special), component.rfind(is_special)) {
            _ if component == "**" => ANY.into(),
            (Some(first), Some(last)) if !Pattern::new(component).is_literal() => pattern::unescape(&format!(
                "{}{NAME}{}",
                component[..first].trim_end_matches('\\'),
                &component[last + 1..]
            )),
            _ => pattern::unescape(component),
        }
    });
    shaped.collect::<Vec<_>>().join("/").replace(&format!("{ANY}/{NAME}"), &ANY.to_string())
}

/// As [`shape_of`], where a wildcard may also stand for directories.
pub fn deep_shape_of(pattern: &str) -> String {
    shape_of(pattern).replace(NAME, &ANY.to_string())
}
