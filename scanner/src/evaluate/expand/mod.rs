//! Word expansion, in the shell's order: braces, tilde, parameters and substitutions, splitting, globs.

pub mod braces;
pub mod crowds;
pub mod fields;
pub mod glob;
pub mod locale;
pub mod operators;
pub mod parameter;
pub mod skipped;
pub mod zsh;

use super::Shell;
use crate::effect::{Action, Cause};
use crate::limits::Limit;
use crate::process::Detail;
use crate::spelling::settled;
use crate::syntax::tree::{Part, Substitution, Word, is_name};
use crate::syntax::{self, Dialect, SyntaxError};
use crate::text::{ANY, FRESH, NUMBER, Text, is_open};
use fields::{Pieces, Quoting};
use parameter::is_each_element;

/// A range in braces that is no longer than this is always followed number by number.
const BRIEF_RANGE: usize = 64;

/// The text of a word in which nothing expands.
fn literal(parts: &[Part]) -> Option<&str> {
    let may_expand = |byte| matches!(byte, b'{' | b'~' | b'*' | b'?' | b'[' | b'(' | b'=');
    match parts {
        [Part::Bare(text)] if !text.bytes().any(may_expand) => Some(text),
        [Part::Quoted(text)] => Some(text),
        [Part::DoubleQuoted(inside)] if let [Part::Quoted(text)] = &inside[..] => Some(text),
        _ => None,
    }
}

impl Shell<'_> {
    /// The fields of a command's word.
    pub fn expand(&mut self, word: &Word) -> Vec<Text> {
        let mut fields = Vec::new();
        self.expand_into(word, &mut fields);
        fields
    }

    pub fn expand_into(&mut self, word: &Word, fields: &mut Vec<Text>) {
        let first = fields.len();
        match &word.parts[..] {
            parts if let Some(text) = literal(parts).filter(|_| !self.has_extended_globs()) => {
                fields.push(Text::new(text))
            }
            parts if self.scope.dialect != Dialect::Posix && braces::has_braces(parts) => self.braced(parts, fields),
            parts => self.fields(parts, fields),
        }
        self.spend(fields[first..].iter().map(|field| 64 + field.len()).sum::<usize>() / 256);
        for field in &mut fields[first..] {
            field.value = settled(std::mem::take(&mut field.value));
            field.span = self.located(word.span);
            self.add_flow_of_code(field);
        }
    }

    fn braced(&mut self, parts: &[Part], fields: &mut Vec<Text>) {
        if self.state.options.no_braces && self.choose(2) == Some(1) {
            return self.fields(parts, fields);
        }
        let (first, mut is_counted, mut has_range) = (fields.len(), true, false);
        let words = braces::expand(parts, |count| {
            has_range |= count > 0;
            is_counted &= self.counts_to(count, BRIEF_RANGE);
            is_counted || count <= BRIEF_RANGE
        });
        let words = match words {
            Ok(words) => words,
            Err(limit) => return self.halt(limit),
        };
        words.iter().for_each(|parts| self.fields(parts, fields));
        // A hole stands for all numbers of a range, so what comes at which place is not known.
        for field in &mut fields[first..] {
            field.flow.partial |= !is_counted;
            field.flow.picked |= has_range;
        }
        // zsh expands braces last. Where the word also splits, its fields are only among these.
        let expands = parts.iter().any(|part| !matches!(part, Part::Bare(_) | Part::Quoted(_)));
        if self.scope.dialect == Dialect::Zsh && expands && words.len() > 1 && fields.len() - first > words.len() {
            fields.insert(first + 1, Text::new(FRESH));
        }
    }

    /// A subscript, as an index or as a key. What may be another text as a key ends in a hole.
    pub fn subscript(&mut self, parts: &[Part]) -> Text {
        let is_zsh = self.scope.dialect == Dialect::Zsh;
        let is_quoted = |part: &Part| matches!(part, Part::Quoted(text) if text.contains('\''));
        let mut text = match parts.iter().any(is_quoted) && !is_zsh {
            false => self.joined(parts),
            true => self.joined(&Vec::from_iter(parts.iter().map(|part| match part {
                Part::Quoted(text) => Part::Quoted(text.replace('\'', "")),
                other => other.clone(),
            }))),
        };
        // zsh keeps quotes in a key, and the reader keeps backslashes.
        let is_misread = |part: &Part| match part {
            Part::Quoted(text) => text.contains('\\') || (is_zsh && text.contains('\'')),
            Part::DoubleQuoted(_) => is_zsh,
            _ => false,
        };
        let passes_for_all =
            matches!(&*text, "@" | "*") && !matches!(parts, [Part::Quoted(own) | Part::Bare(own)] if *own == *text);
        text.value.extend((parts.iter().any(is_misread) || passes_for_all).then_some(ANY));
        text.flow.is_key = true;
        text
    }

    fn fields(&mut self, parts: &[Part], fields: &mut Vec<Text>) {
        let pieces = self.pieces(parts);
        let separators = pieces.splits().then(|| self.variable("IFS")).flatten();
        let separators = separators.as_ref().map_or(self.default_separators(), |text| text);
        if is_open(separators) {
            return fields.push(Text::unknown(pieces.flow));
        }
        for field in pieces.split(separators) {
            let options = self.state.options;
            let is_pattern = field.globs || (field.has_extended_signs && self.has_extended_globs());
            let globs = is_pattern && !options.surely_noglob && !(options.noglob && self.choose(2) == Some(1));
            let pattern = globs.then(|| field.pattern());
            let text = Text::flowing(field.text, pieces.flow.clone());
            match pattern {
                Some(pattern) => self.glob(&pattern, text, fields),
                None => fields.push(text),
            }
        }
    }

    fn has_extended_globs(&self) -> bool {
        self.scope.dialect == Dialect::Zsh && self.state.options.extended_glob
    }

    pub fn default_separators(&self) -> &'static str {
        if self.scope.dialect == Dialect::Zsh { " \t\n\0" } else { " \t\n" }
    }

    /// A word that is neither split nor globbed, as in an assignment.
    pub fn expand_one(&mut self, word: &Word) -> Text {
        let text = self.joined(&word.parts);
        self.placed(text, word)
    }

    /// An assignment's value, where a tilde also expands after each colon.
    pub fn expand_assigned(&mut self, word: &Word) -> Text {
        if !word.parts.iter().any(|part| matches!(part, Part::Bare(text) if text.contains(":~"))) {
            return self.expand_one(word);
        }
        let mut pieces = Pieces::default();
        for (index, part) in word.parts.iter().enumerate() {
            let Part::Bare(text) = part else {
                self.push_part(part, Quoting::Literal, &mut pieces);
                continue;
            };
            for (at, entry) in text.split_inclusive(':').enumerate() {
                let (path, colon) = entry.split_at(entry.trim_end_matches(':').len());
                let is_whole = !colon.is_empty() || index + 1 == word.parts.len();
                match (index, at) {
                    (1.., 0) => pieces.push_str(path, Quoting::Literal),
                    _ => self.push_with_tilde(path, is_whole, Quoting::Literal, &mut pieces),
                }
                pieces.push_str(colon, Quoting::Literal);
            }
        }
        let pieces = self.paid_for(pieces);
        self.placed(Text::flowing(pieces.joined().text, pieces.flow), word)
    }

    pub fn expand_subscript(&mut self, word: &Word) -> Text {
        let text = self.subscript(&word.parts);
        self.placed(text, word)
    }

    fn placed(&self, mut text: Text, word: &Word) -> Text {
        text.span = self.located(word.span);
        self.add_flow_of_code(&mut text);
        text
    }

    /// A word of nested text has what flowed into that. A secret variable or a store's output is only in its holes.
    fn add_flow_of_code(&self, word: &mut Text) {
        let flow = &self.scope.flow;
        match flow.credential.as_ref().is_some_and(|origin| !origin.starts_with('/')) && crate::text::is_known(word) {
            true => word.flow.add(&flow.clone().used()),
            false => word.flow.add(flow),
        }
    }

    pub fn joined(&mut self, parts: &[Part]) -> Text {
        if let Some(text) = literal(parts) {
            self.spend(text.len() / 256);
            return Text::new(text);
        }
        let pieces = self.pieces(parts);
        Text::flowing(settled(pieces.joined().text), pieces.flow)
    }

    pub fn pattern(&mut self, parts: &[Part]) -> String {
        self.pieces(parts).joined().pattern()
    }

    pub fn pieces(&mut self, parts: &[Part]) -> Pieces {
        let mut pieces = Pieces::default();
        self.push_word(parts, Quoting::Literal, &mut pieces);
        self.paid_for(pieces)
    }

    fn paid_for(&mut self, pieces: Pieces) -> Pieces {
        if pieces.size() > 2 * Limit::Size.value() {
            self.halt(Limit::Size);
        }
        if self.spend(pieces.size() / 256) { pieces } else { Pieces::default() }
    }

    /// Adds a word or an operator's operand. `bare` says how its unquoted text is treated.
    pub fn push_word(&mut self, parts: &[Part], bare: Quoting, pieces: &mut Pieces) {
        let mut rest = parts;
        if let [Part::Bare(first), others @ ..] = parts {
            rest = others;
            self.push_with_tilde(first, others.is_empty(), bare, pieces);
        }
        rest.iter().for_each(|part| self.push_part(part, bare, pieces));
    }

    fn push_with_tilde(&mut self, text: &str, is_whole: bool, bare: Quoting, pieces: &mut Pieces) {
        if self.scope.dialect == Dialect::Zsh
            && let Some(program) = text.strip_prefix('=').filter(|program| is_name(program))
        {
            return pieces.push_str(&format!("/usr/bin/{program}"), Quoting::Quoted);
        }
        // bash also expands the tilde in a word that looks like an assignment, such as dd's `of=~/f`.
        let assigned = text.split_once("=~").filter(|(name, _)| is_name(name)).map(|(name, _)| name.len() + 1);
        let (head, tail) = text.split_at(assigned.unwrap_or(0));
        let (prefix, rest) = tail.split_at(tail.find('/').unwrap_or(tail.len()));
        let user = prefix.strip_prefix('~').filter(|_| is_whole || !rest.is_empty());
        match user.and_then(|user| self.home_of(user)) {
            Some(home) => {
                pieces.push_str(head, bare);
                pieces.push(&home, Quoting::Quoted);
                pieces.push_str(rest, bare);
            }
            None => pieces.push_str(text, bare),
        }
    }

    /// The user's home. Without the variable, shells and most languages look it up among the accounts.
    pub fn home(&mut self) -> Text {
        self.variable("HOME").or_else(|| self.own_home()).unwrap_or_else(|| Text::new(ANY))
    }

    /// The home of the account, whatever the command does to `HOME`.
    pub fn own_home(&self) -> Option<Text> {
        self.around.environment.get("HOME").map(Text::new)
    }

    fn home_of(&mut self, user: &str) -> Option<Text> {
        let own = self.own_home();
        match user {
            "" => Some(self.home()),
            "+" | "0" | "+0" => self.variable("PWD"),
            "-" => self.variable("OLDPWD"),
            _ if user.trim_start_matches(['+', '-']).parse::<u32>().is_ok() => Some(Text::new(ANY)),
            _ if own.as_ref().is_some_and(|home| crate::path::base_name(home) == user) => own,
            _ if self.around.environment.get("USER").is_some_and(|name| name == user) => own,
            "root" => Some(Text::new("/root")),
            _ if !is_name(user) => None,
            _ => {
                let named = (self.scope.dialect == Dialect::Zsh).then(|| self.assigned(user)).flatten();
                named.or_else(|| self.home_in_accounts(user)).or_else(|| {
                    // With no name to go by, it may be this user's.
                    let own = own.filter(|_| !self.around.environment.contains_key("USER"));
                    Some(
                        self.choose_text(
                            &own.into_iter().chain([Text::new(format!("/home/{user}"))]).collect::<Vec<_>>(),
                        ),
                    )
                })
            }
        }
    }

    fn home_in_accounts(&mut self, user: &str) -> Option<Text> {
        let accounts = self.content("/etc/passwd", Detail::Exact);
        let account = accounts.lines().find(|line| line.split(':').next() == Some(user))?;
        account.split(':').nth(5).map(Text::new)
    }

    fn push_part(&mut self, part: &Part, bare: Quoting, pieces: &mut Pieces) {
        if self.budget.halted().is_some() {
            return;
        }
        let expanded = if matches!(bare, Quoting::Quoted | Quoting::Whole) { bare } else { Quoting::Expanded };
        match part {
            Part::Bare(text) => pieces.push_str(text, bare),
            Part::Quoted(text) => pieces.push_str(text, Quoting::Quoted),
            Part::DoubleQuoted(parts) => {
                // `"$@"` with nothing in it is no field at all.
                if !matches!(&parts[..], [Part::Parameter(parameter)] if is_each_element(parameter)) {
                    pieces.push_str("", Quoting::Quoted);
                }
                parts.iter().for_each(|part| self.push_part(part, Quoting::Quoted, pieces));
            }
            Part::Parameter(parameter) => self.push_parameter(parameter, expanded, pieces),
            Part::Substitution(script, kind @ (Substitution::Output | Substitution::OutputInPlace)) => {
                let mut output = self.output_of(script, *kind == Substitution::OutputInPlace);
                self.drop_nuls(&mut output);
                output.value.truncate(output.trim_end_matches('\n').len());
                if output.flow.partial && !output.is_empty() {
                    output = self.present_part(&output, expanded);
                }
                pieces.push(&output, expanded);
            }
            Part::Substitution(script, Substitution::ReadFrom) => {
                // Its pipe stays among the files, and each later lookup pays for that.
                self.spend(4);
                let output = self.output_of(script, false);
                pieces.push_str(&self.pipe_holding(output), Quoting::Quoted);
            }
            Part::Substitution(script, Substitution::WriteTo) => {
                pieces.push_str(&self.pipe_into(script), Quoting::Quoted);
            }
            Part::Arithmetic(parts) => {
                let expression = self.joined(parts);
                let value = self.arithmetic_in_word(&expression).map_or(NUMBER.into(), |value| value.to_string());
                pieces.flow.picked |= self.scope.repeats;
                pieces.push_str(&value, expanded);
            }
            Part::Opaque(parts) => {
                let inside = self.may_be_skipped(|shell| shell.joined(parts));
                pieces.push(&Text::unknown(inside.flow), expanded);
                self.may_abandon();
            }
        }
    }

    /// No variable or word holds a NUL, except in zsh. ksh93 stops at the first, and the others leave them out.
    pub fn drop_nuls(&mut self, text: &mut Text) {
        let Some(first) = text.find('\0') else { return };
        let dialect = self.scope.dialect;
        match dialect {
            Dialect::Zsh => {}
            Dialect::Ksh if self.choose(2) == Some(1) => text.value.truncate(first),
            Dialect::Bash | Dialect::Ksh | Dialect::Posix => text.value.retain(|character| character != '\0'),
        }
    }

    /// What may really be there of output that has only some of its lines.
    fn present_part(&mut self, output: &Text, quoting: Quoting) -> Text {
        let mut lines: Vec<Text> = output.lines().map(|line| output.with(line)).collect();
        if quoting == Quoting::Quoted {
            lines.push(output.with(""));
            return self.choose_text(&lines);
        }
        self.choose_present(&mut lines);
        output.with(Text::join(&lines, "\n").value)
    }

    /// Expands text that is already the result of an expansion, as prompts and subscripts are.
    pub fn expand_again(&mut self, text: &Text) -> Text {
        let expanded = self.deeper(|shell| {
            shell.enter_text(text);
            let expansions = syntax::parse_expansions(text, shell.scope.dialect);
            shell.spend(text.len() / 16 + expansions.reread / 2);
            match expansions.parts {
                Ok(parts) => return Some(shell.joined(&[Part::DoubleQuoted(parts)])),
                Err(SyntaxError::Limit(limit)) => shell.halt(limit),
                Err(SyntaxError::Invalid { message, .. }) => shell.note(Action::Unknown(Cause::Unread(message))),
            }
            None
        });
        let mut expanded = expanded.unwrap_or_else(|| Text::new(ANY));
        expanded.flow.add(&text.flow);
        expanded
    }
}
