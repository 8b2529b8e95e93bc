//! What one character is: a sequence of UTF-8 in most locales, and a byte in the C locale and in dash.

use crate::evaluate::Shell;
use crate::pattern::{each_byte, each_character};
use crate::spelling::{has_stand_ins, settled};
use crate::syntax::Dialect;
use crate::text::{ANY, Text, is_hole};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Character,
    Byte,
    Unknown,
}

impl Unit {
    /// The text with one `char` for each unit.
    pub fn apart(self, text: &str) -> String {
        match self {
            Self::Byte => each_byte(text).into_iter().collect(),
            Self::Character if !has_stand_ins(text) || each_character(text).len() == text.chars().count() => {
                text.into()
            }
            Self::Character | Self::Unknown => ANY.into(),
        }
    }

    /// What `change` makes of the text, when it is given one `char` for each unit.
    pub fn change(self, text: &str, change: impl FnOnce(&str) -> String) -> String {
        if text.is_ascii() { settled(change(text)) } else { settled(change(&self.apart(text))) }
    }
}

impl Shell<'_> {
    /// As [`Self::unit_of`], but bytes will do where the pattern matches alike in each.
    pub fn unit_of_matching(&mut self, texts: &[Text], pattern: &str) -> Unit {
        let has_open_class =
            pattern.contains('[') && ["[!", "[^", "[:", "[=", "[.", "-"].iter().any(|own| pattern.contains(own));
        let counts = !pattern.is_ascii() || pattern.contains(['?', '(']) || has_open_class;
        if counts { self.unit_of(texts) } else { Unit::Byte }
    }

    /// The unit in which these texts are counted and matched.
    pub fn unit_of(&mut self, texts: &[Text]) -> Unit {
        if texts.iter().all(|text| text.chars().all(|c| c.is_ascii() || is_hole(c))) {
            return Unit::Character;
        }
        let named =
            ["LC_ALL", "LC_CTYPE", "LANG"].iter().find_map(|name| self.variable(name).filter(|own| !own.is_empty()));
        let is_utf8 = named.is_some_and(|locale| locale.to_lowercase().replace('-', "").ends_with("utf8"));
        // The agent may give its shell a locale that the scanner does not have.
        if is_utf8 && matches!(self.scope.dialect, Dialect::Bash | Dialect::Zsh) {
            return Unit::Character;
        }
        self.choose(2).map_or(Unit::Unknown, |choice| [Unit::Character, Unit::Byte][choice])
    }
}
