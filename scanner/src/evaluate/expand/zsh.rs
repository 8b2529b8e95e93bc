//! What zsh adds to expansions: flags, modifiers, subscripts that slice or search, and glob qualifiers.

use super::fields::{Pieces, Quoting};
use super::operators::change_case;
use super::parameter::{Selection, Spread};
use crate::evaluate::Shell;
use crate::evaluate::state::declared::Attribute;
use crate::evaluate::state::joining::union;
use crate::evaluate::state::value::Value;
use crate::evaluate::state::variables::POSITIONAL;
use crate::process::{Detail, Follow};
use crate::syntax::escapes::{self, Escapes};
use crate::syntax::tree::{Part, name_length};
use crate::text::{ANY, Flow, Text, is_known, is_open, split_quoted, unordered};
use crate::{path, pattern};

/// A glob in the syntax that other shells have.
pub struct Glob {
    pub pattern: String,
    pub qualified: bool,
    pub ignores_case: bool,
    pub modifiers: String,
}

/// The texts for which matching the pattern is `wanted`, and those for which that cannot be told.
pub fn filtered(texts: &[Text], pattern: &str, wanted: bool) -> Vec<Text> {
    let kept = texts.iter().filter_map(|text| match is_known(text) && is_known(pattern) && !pattern.contains('(') {
        true => (pattern::matches(pattern, text) == wanted).then(|| text.clone()),
        false => Some(Text { flow: Flow { partial: true, ..text.flow.clone() }, ..text.clone() }),
    });
    kept.collect()
}

impl Shell<'_> {
    pub fn select_in_zsh(
        &mut self,
        name: &str,
        inner: &[Part],
        flags: &[(char, String)],
        subscript: Option<&Text>,
    ) -> Selection {
        let has = |wanted: char| flags.iter().any(|(letter, _)| *letter == wanted);
        let name = if name == "argv" { POSITIONAL } else { name };
        let one = |text: Text| Selection { texts: vec![text], spread: Spread::One, counted: true };
        let whole = match (name, subscript) {
            ("mapfile", Some(file)) => return one(self.read(file, Detail::Exact)),
            ("commands", Some(program)) => return one(program.with(path::join("/usr/bin", program))),
            _ if !inner.is_empty() => {
                let mut pieces = Pieces::default();
                self.push_word(inner, Quoting::Whole, &mut pieces);
                let texts: Vec<Text> =
                    pieces.split("").into_iter().map(|field| Text::flowing(field.text, pieces.flow.clone())).collect();
                let counted = !texts.iter().any(|text| is_open(text) || text.flow.partial);
                Selection { spread: if texts.len() > 1 { Spread::Joined } else { Spread::One }, texts, counted }
            }
            _ if has('k')
                && let Value::Keyed(all) = self.value(name) =>
            {
                let pairs = all.iter().flat_map(|(key, value)| [Some(Text::new(key)), has('v').then(|| value.clone())]);
                return Selection { texts: pairs.flatten().collect(), spread: Spread::Joined, counted: false };
            }
            (_, Some(key))
                if self.state.variables.attribute(name) == Attribute::Associative && !key.starts_with('(') =>
            {
                return self.select(name, subscript);
            }
            _ => self.select(name, None),
        };
        match subscript {
            None => whole,
            Some(all) if &**all == "@" => Selection { spread: Spread::Each, ..whole },
            Some(all) if &**all == "*" => Selection { spread: Spread::Joined, ..whole },
            Some(subscript) => {
                self.subscripted(whole, subscript, self.state.variables.attribute(name) == Attribute::Indexed)
            }
        }
    }

    /// `[2]` and `[2,-1]` count the elements of an array, or the characters of anything else. `[(r)…]` searches.
    fn subscripted(&mut self, whole: Selection, subscript: &Text, is_array: bool) -> Selection {
        let any_of = |shell: &mut Self, texts: &[Text]| Selection {
            texts: vec![shell.choose_text(texts)],
            spread: Spread::One,
            counted: true,
        };
        if let Some(pattern) = subscript.strip_prefix("(r)").or(subscript.strip_prefix("(R)")) {
            let pattern = self.affordable(pattern.into(), &whole, |length| length);
            return any_of(self, &filtered(&whole.texts, &pattern, true));
        }
        let (first, last) = subscript.split_once(',').unwrap_or((subscript, subscript));
        let start = self.arithmetic(&subscript.with(first));
        let end = if subscript.contains(',') { self.arithmetic(&subscript.with(last)) } else { start };
        let range = |size: usize| {
            let place = |index: i64| {
                if index < 0 { index.saturating_add(size as i64 + 1) } else { index }.clamp(0, size as i64 + 1) as usize
            };
            let (start, end) = (place(start?).max(1) - 1, place(end?).min(size));
            Some(start..end.max(start))
        };
        match &whole.texts[..] {
            [text] if whole.spread == Spread::One && !is_array => {
                let cut =
                    range(text.len()).filter(|_| text.is_ascii()).map_or(ANY.into(), |range| text[range].to_owned());
                Selection { texts: vec![text.with(cut)], ..whole }
            }
            texts => match range(texts.len()).filter(|_| whole.counted) {
                Some(range) if subscript.contains(',') => {
                    Selection { texts: texts[range].to_vec(), spread: Spread::Joined, counted: true }
                }
                Some(range) => Selection { texts: texts[range].to_vec(), spread: Spread::One, counted: true },
                None if subscript.contains(',') => Selection { counted: false, ..whole },
                None => any_of(self, texts),
            },
        }
    }

    pub fn apply_flags(&mut self, flags: &[(char, String)], selection: &mut Selection) {
        // zsh applies them in an order of its own, whatever the order written.
        let mut flags: Vec<_> = flags.iter().collect();
        flags.sort_by_key(|(letter, _)| "jFsf0LUQqz".find(*letter).unwrap_or(usize::MAX));
        for (letter, argument) in flags {
            let texts = std::mem::take(&mut selection.texts);
            let separator = if "fF".contains(*letter) { "\n" } else { argument };
            self.spend(texts.iter().map(|text| 1 + text.len() / 8).sum());
            selection.texts = match letter {
                'j' | 'F' => vec![Text::join(&texts, separator)],
                's' | 'f' => texts
                    .iter()
                    .flat_map(|text| {
                        text.split(separator).filter(|field| !field.is_empty()).map(|field| text.with(field))
                    })
                    .collect(),
                'z' => texts.iter().flat_map(|text| split_quoted(text, char::is_whitespace)).collect(),
                'L' | 'U' => texts.iter().map(|text| text.with(change_case(text, *letter == 'U', true))).collect(),
                'Q' | 'q' => texts.iter().map(|text| self.modified(text, &format!(":{letter}"))).collect(),
                'e' | '%' => texts.iter().map(|text| self.expand_again(text)).collect(),
                'g' => texts.iter().map(|text| text.with(escapes::decode(text, Escapes::Echo))).collect(),
                'u' if texts.len() < 256 => {
                    texts.iter().fold(Vec::new(), |kept, text| union(&kept, std::slice::from_ref(text)))
                }
                'o' | 'O' | 'u' | 'n' | 'i' | 'a' => unordered(texts),
                '@' | 'P' | 'k' | 'v' | 'A' | 'M' => texts,
                _ => vec![Text::unknown(Flow::of(&texts))],
            };
            if "sfz@".contains(*letter) {
                selection.spread = Spread::Each;
            }
        }
    }

    /// Applies modifiers such as `:h:t` and `:s/old/new/`.
    pub fn modified(&mut self, text: &Text, mut modifiers: &str) -> Text {
        let mut text = text.clone();
        while let Some(rest) = modifiers.strip_prefix(':') {
            let everywhere = rest.starts_with('g');
            let Some((letter, rest)) = rest.trim_start_matches('g').split_at_checked(1) else { break };
            let extension = text.rfind('.').filter(|dot| !text[*dot..].contains('/'));
            modifiers = rest;
            text.value = match letter {
                "a" | "A" | "P" => self.resolve(&text, Follow::All).into(),
                _ if is_open(&text) || !self.spend(1 + text.len() / 64) => ANY.into(),
                "h" => path::parent(&text).into(),
                "t" => path::base_name(&text).into(),
                "r" => text[..extension.unwrap_or(text.len())].into(),
                "e" => extension.map_or("", |dot| &text[dot + 1..]).into(),
                "l" | "u" => change_case(&text, letter == "u", true),
                "q" => text.quoted(),
                "Q" => Text::join(&split_quoted(&text, |_| false), "").value,
                "s" if let Some(sign) = rest.chars().next() => {
                    let mut pieces = rest.splitn(4, sign).skip(1);
                    let [old, new, after] = [(); 3].map(|()| pieces.next().unwrap_or_default());
                    modifiers = after;
                    text.replacen(old, &new.replace('&', old), if everywhere { 256 } else { 1 })
                }
                _ => ANY.to_string(),
            };
        }
        text
    }

    /// Respells zsh's groups as extglob's and drops its qualifiers, running the code in them.
    pub fn zsh_glob(&mut self, pattern: &str, word: &Text) -> Glob {
        let open = pattern.rmatch_indices('(').map(|(at, _)| at).find(|at| !pattern[..*at].ends_with('\\'));
        let qualifiers = open.filter(|at| pattern.ends_with(')') && !pattern[*at..].replace("\\|", "").contains('|'));
        let list = qualifiers.map(|at| pattern::unescape(&pattern[at + 1..pattern.len() - 1])).unwrap_or_default();
        let code = list.split_once('e').and_then(|(_, rest)| Some(rest.split_at(rest.chars().next()?.len_utf8())));
        let code = code.filter(|(opener, _)| !opener.starts_with(char::is_alphanumeric) && !list.starts_with(':')).map(
            |(opener, code)| {
                let closer = "{}[]()<>".split_once(opener).and_then(|(_, rest)| rest.get(..1)).unwrap_or(opener);
                code.rsplit_once(closer).map_or(code, |(code, _)| code)
            },
        );
        let function = list.split_once('+').map(|(_, rest)| &rest[..name_length(rest)]);
        for code in code.into_iter().chain(function) {
            self.in_child(|shell| {
                let outcome = shell.eval(&word.with(code));
                shell.settle(outcome);
            });
        }
        let mut body = pattern[..qualifiers.unwrap_or(pattern.len())].to_owned();
        let ignores_case = ["(#i)", "(#l)"].iter().any(|flag| body.contains(flag));
        if self.state.options.extended_glob {
            // What these leave out or repeat is taken in, so the matches are among those found.
            body.truncate(body.find('~').filter(|at| *at > 0).unwrap_or(body.len()));
            let body_without_flags = body.replace("(#i)", "").replace("(#l)", "");
            let components = body_without_flags
                .split('/')
                .map(|name| if name.contains('#') || name.starts_with('^') { "*" } else { name });
            body = components.collect::<Vec<_>>().join("/");
        }
        // Unlike bash, zsh lets a set mention a slash, which it can never match.
        let body = body.replace("[!/]", "?").replace("[^/]", "?").replace("/]", "]");
        let modifiers = list.find(':').filter(|_| code.is_none()).map_or("", |at| &list[at..]).into();
        Glob {
            pattern: body.replace('(', "@(").replace("\\@(", "\\("),
            qualified: qualifiers.is_some(),
            ignores_case,
            modifiers,
        }
    }
}
