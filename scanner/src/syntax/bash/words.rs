//! Reads one word into the outline: its plain text as it is, and a mask for everything else.

use super::outline::{ARITHMETIC_MASK, MASK, Outliner};
use super::reader::{Context, Read};
use super::reserved::Open;
use crate::syntax::Dialect;
use crate::syntax::tree::{Substitution, name_length, push_text};

/// The parser takes these commands to have run, and then expands aliases or changes its grammar. It gets them in
/// capitals, since only evaluation knows whether and when they run.
const CHANGE_THE_PARSER: [&str; 5] = ["emulate", "set", "setopt", "shopt", "unsetopt"];
const LONGEST_PATTERN: usize = 256;

impl Outliner<'_, '_> {
    pub fn word(&mut self) -> Read<()> {
        let start = self.reader.at;
        self.reader.count_words(1)?;
        (self.has_word, self.continues) = (true, matches!(self.previous_word, "function" | "repeat"));
        let regex = self.at_regex();
        let assignment = self.assignment_head()?;
        if assignment && self.reader.peek(0) == Some(b'(') {
            self.copy(1);
            self.at_command = false;
            return self.push_open(Open::Array);
        }
        if self.reader.dialect == Dialect::Zsh && self.reader.rest().starts_with("=(") {
            let part = self.reader.substitution(Substitution::ReadFrom)?;
            self.push_atom(self.reader.at, vec![part])?;
        }
        if self.at_command && self.reader.eat("!(") {
            // Without extglob this negates a subshell, whose status is never relied on.
            self.outline.skeleton.push_str(" (");
            return self.push_open(Open::Parenthesis);
        }
        if self.at_touching_brace() {
            self.copy(1);
            self.reader.respell(self.reader.at..self.reader.at, " ");
        } else {
            self.word_text(start, regex, assignment && self.at_command)?;
        }
        let word = &self.reader.text[start..self.reader.at];
        if CHANGE_THE_PARSER.contains(&word) {
            self.outline.skeleton[start - self.outline.start..].make_ascii_uppercase();
        }
        let descriptor = matches!(self.reader.peek(0), Some(b'<' | b'>')) && is_descriptor(word);
        if descriptor || matches!(word, "{" | "}" | "[[" | "]]") {
            self.outline.skeleton.replace_range(start - self.outline.start.., word);
        }
        // The parser wants a blank where the shell does not.
        let wants_blank = matches!(word, "{" | "[[") || self.in_test();
        if wants_blank && !regex && !descriptor && matches!(self.reader.peek(0), Some(b'(' | b'<' | b'>')) {
            self.reader.respell(self.reader.at..self.reader.at, " ");
        }
        if !(descriptor || assignment) {
            self.track_reserved_word(word)?;
        }
        self.earlier_word = std::mem::replace(&mut self.previous_word, word);
        Ok(())
    }

    pub fn at_regex(&self) -> bool {
        self.previous_word == "=~" && self.in_test()
    }

    /// In zsh a command's first `{` opens a group whatever follows it, as in `{ls -l}`. That of a pattern does not.
    fn at_touching_brace(&self) -> bool {
        let Some(after) = self.reader.rest().strip_prefix('{') else { return false };
        let opens_case = self.earlier_word == "case" && self.open.last() == Some(&Open::Case);
        let is_pattern = || {
            let innermost = self.open.iter().rfind(|open| **open != Open::Parenthesis);
            matches!(innermost, Some(Open::Case | Open::BracedCase))
                && after.bytes().take(LONGEST_PATTERN).find(|byte| b"();\n".contains(byte)) == Some(b')')
        };
        self.reader.dialect == Dialect::Zsh
            && !after.starts_with([' ', '\t', '\n'])
            && (opens_case || ((self.at_command || self.previous_word == "always") && !is_pattern()))
    }

    /// Reads `name=`, `name[subscript]+=` or an array element's `[subscript]=`.
    fn assignment_head(&mut self) -> Read<bool> {
        let start = self.reader.at;
        let name = name_length(self.reader.rest());
        let element = name == 0 && self.open.last() == Some(&Open::Array);
        let is_assignment = |rest: &str| rest.starts_with('=') || rest.starts_with("+=");
        if (element || (name > 0 && self.at_command)) && self.reader.peek(name) == Some(b'[') {
            self.reader.at += name + 1;
            let subscript = self.reader.assigned_subscript();
            let end = self.reader.at;
            let assigned =
                subscript.map(|parts| (self.reader.eat("]") && is_assignment(self.reader.rest())).then_some(parts));
            let Some(parts) = self.reader.keep_or_back_to(start, assigned)? else { return Ok(false) };
            self.outline.skeleton.push_str(&self.reader.text[start..=start + name]);
            self.push_masked(end, parts, ARITHMETIC_MASK)?;
            self.outline.skeleton.push(']');
        } else if name > 0 && is_assignment(&self.reader.rest()[name..]) {
            self.copy(name);
        } else {
            return Ok(false);
        }
        self.copy(if self.reader.peek(0) == Some(b'+') { 2 } else { 1 });
        Ok(true)
    }

    fn word_text(&mut self, start: usize, regex: bool, assignment: bool) -> Read<()> {
        let zsh = self.reader.dialect == Dialect::Zsh;
        let (mut groups, mut braces) = (0usize, 0usize);
        while let Some(byte) = self.reader.peek(0) {
            let plain = self.reader.rest().bytes().position(|byte| !is_plain(byte)).unwrap_or(self.reader.rest().len());
            let mut parts = Vec::new();
            if plain > 0 {
                self.copy(plain);
            } else if byte == b' ' && groups == 0 {
                break;
            } else if self.reader.rest().starts_with("\\\n") {
                self.reader.continuation(self.reader.peek(2).is_some_and(|next| !next.is_ascii_whitespace()));
                self.fill(if groups == 0 { ' ' } else { MASK });
                if groups == 0 {
                    break;
                }
            } else if self.reader.atom(Context::Unquoted, &mut parts)? {
                self.push_atom(self.reader.at, parts)?;
            } else {
                let before = &self.reader.text[start..self.reader.at];
                let glob_group = (before.ends_with(['?', '*', '+', '@', '!'])
                    || (zsh && (!before.is_empty() || self.reader.peek(1) == Some(b'#'))))
                    && !self.reader.rest().starts_with("()")
                    && !(zsh && matches!(before, "for" | "if" | "while" | "{"));
                // To zsh, a word's last `}` is a word of its own unless it pairs with a `{`.
                let ends_word = self.reader.peek(1).is_none_or(|next| b" \t\n;&|)<>".contains(&next));
                let closer = zsh && byte == b'}' && braces == 0 && groups == 0 && ends_word;
                match byte {
                    b'(' if groups > 0 || regex || glob_group => groups += 1,
                    b')' if groups > 0 => groups -= 1,
                    b'|' if regex => {}
                    b'{' => braces += 1,
                    b'}' if closer && !assignment && !before.is_empty() && self.in_braces(before) => {
                        self.reader.respell(self.reader.at..self.reader.at, " ");
                        break;
                    }
                    b'}' => braces = braces.saturating_sub(1),
                    b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'<' | b'>' | b'(' | b')' if groups == 0 => break,
                    _ => {}
                }
                // The parser's own ideas about braces, brackets and globs are not needed.
                let character = self.reader.take_char();
                if groups == 0 && (b"=!~".contains(&byte) || (closer && !assignment)) {
                    self.outline.skeleton.push_str(character);
                } else if byte == b'\\' {
                    push_text(&mut parts, character, true);
                    self.push_atom(self.reader.at, parts)?;
                } else {
                    self.fill(MASK);
                }
            }
        }
        if groups > 0 { self.reader.close(")", start) } else { Ok(()) }
    }

    /// Whether the innermost construct after `word` is one that a `}` ends.
    fn in_braces(&self, word: &str) -> bool {
        let mut open = self.open.iter().rev().filter(|open| **open != Open::Keyword).peekable();
        open.next_if(|open| matches!((open, word), (Open::Test, "]]") | (Open::Case, "esac") | (Open::Foreach, "end")));
        matches!(open.next(), Some(Open::Brace | Open::Condition | Open::BracedCase))
    }
}

/// Whether the byte means only itself, wherever it stands in a word.
pub fn is_plain(byte: u8) -> bool {
    // A table has no branch to mispredict.
    const PLAIN: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'/' | b'_');
            byte += 1;
        }
        table
    };
    PLAIN[usize::from(byte)]
}

/// Whether a word straight before a redirect names its descriptor: `2` or `{name}`.
fn is_descriptor(word: &str) -> bool {
    let named = word.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    named.is_some_and(crate::syntax::tree::is_name) || (!word.is_empty() && word.bytes().all(|b| b.is_ascii_digit()))
}
