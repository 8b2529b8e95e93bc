//! Parameter expansion and its operators.

use super::fields::{Pieces, Quoting};
use super::locale::Unit;
use super::operators::{MOST_MATCHED, change_case, replace, trim};
use super::zsh::filtered;
use crate::evaluate::Shell;
use crate::evaluate::state::declared::Attribute;
use crate::evaluate::state::value::Value;
use crate::evaluate::state::variables::POSITIONAL;
use crate::evaluate::variables::assign::{Expanded, Right, is_position, split_subscript};
use crate::spelling::settled;
use crate::syntax::Dialect;
use crate::syntax::escapes::{self, Escapes};
use crate::syntax::tree::{Occurrence, Operation, Parameter, Part, SwitchAction, is_name};
use crate::text::{ANY, FRESH, Flow, NAME, NUMBER, Text, is_known, is_open};

const MOST_MATCHING_STEPS: usize = 20_000;
const MOST_SHUFFLED: usize = 6;
const MOST_OFFSETS: usize = 64;

/// What a parameter names, before its operator.
pub struct Selection {
    pub texts: Vec<Text>,
    pub spread: Spread,
    /// The number and order of the texts is known.
    pub counted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    One,
    /// `@`: a field each.
    Each,
    /// `*`: one field inside double quotes.
    Joined,
}

pub fn is_each_element(parameter: &Parameter) -> bool {
    parameter.name == "@"
        || parameter.flags.iter().any(|(letter, _)| *letter == '@')
        || matches!(parameter.index.as_deref(), Some([Part::Quoted(index)]) if index == "@")
}

impl Shell<'_> {
    pub fn push_parameter(&mut self, parameter: &Parameter, mut quoting: Quoting, pieces: &mut Pieces) {
        let Parameter { name, inner, flags, index, indirect, operation, unbraced: _ } = parameter;
        // For a variable that is empty or not set, shells skip some subscripts and the words of most operators.
        let index = index.as_ref().map(|index| self.may_be_skipped(|shell| shell.subscript(index)));
        let mut target = (name.clone(), index);
        let is_reference = self.referent(name) != *name && self.state.variables.attribute(name) == Attribute::Reference;
        if is_reference && target.1.is_none() && !*indirect {
            target = split_subscript(&Text::new(self.referent(name)));
        }
        let mut selection = match self.scope.dialect {
            Dialect::Zsh => self.select_in_zsh(name, inner, flags, target.1.as_ref()),
            _ => self.select(&target.0, target.1.as_ref()),
        };
        if *indirect && is_reference && target.1.is_none() {
            // For a reference this gives the name that it stands for.
            selection = Selection { texts: vec![Text::new(self.referent(name))], spread: Spread::One, counted: true };
        } else if *indirect && !matches!(operation, Operation::Names) {
            let named = selection.texts.pop().unwrap_or_default();
            target = split_subscript(&named);
            if !is_name(&target.0) && !is_position(&target.0) {
                self.may_abandon();
            }
            if !is_known(&target.0) {
                self.push_word(operand(operation), Quoting::Quoted, &mut Pieces::default());
                let hides_value = matches!(operation, Operation::Switch { action: SwitchAction::Alternative, .. });
                let secret = if hides_value { Flow::default() } else { self.secret_among_variables(&target.0) };
                return pieces.push(&Text::unknown(named.flow.with(&secret)), quoting);
            }
            selection = self.select(&target.0, target.1.as_ref());
        }
        let has_pairs = ['k', 'v'].iter().all(|wanted| flags.iter().any(|(letter, _)| letter == wanted));
        if selection.spread != Spread::One && !has_pairs && !matches!(operation, Operation::Keys | Operation::Length) {
            self.shuffle(&target.0, &mut selection.texts);
        }
        if selection.spread != Spread::One {
            self.choose_present(&mut selection.texts);
        }
        if let Operation::Switch { action, or_empty, word } = operation {
            if *action == SwitchAction::AssignAlways || self.switches(&selection, *or_empty, *action) {
                if flags.is_empty() {
                    return self.push_operand(&target, *action, word, quoting, pieces);
                }
                let mut operand = Pieces::default();
                self.push_operand(&target, *action, word, Quoting::Quoted, &mut operand);
                selection.texts = vec![Text::flowing(operand.joined().text, operand.flow)];
            } else if *action == SwitchAction::Alternative {
                return;
            }
        } else if selection.texts.is_empty() && selection.spread == Spread::One {
            if self.state.options.nounset {
                self.may_exit();
            }
            // Under `set -u` the command never runs, so it gets a value that does no harm.
            selection.texts.push(if self.state.options.nounset { Text::new(FRESH) } else { Text::default() });
        }
        if !matches!(operation, Operation::Value) {
            selection.texts = self.may_be_skipped(|shell| shell.operate(operation, &target.0, &selection, flags));
        }
        if matches!(operation, Operation::Filter(_)) {
            self.choose_present(&mut selection.texts);
        }
        // With any other operator, `(M)` keeps the part that it would remove.
        if flags.iter().any(|(letter, _)| *letter == 'M') && !matches!(operation, Operation::Filter(_)) {
            selection.texts = vec![Text::unknown(Flow::of(&selection.texts))];
        }
        self.apply_flags(flags, &mut selection);
        let mut texts = selection.texts;
        let unquoted = quoting != Quoting::Quoted;
        let protected = self.scope.dialect == Dialect::Zsh && !self.state.options.word_split;
        if matches!(operation, Operation::Unprotected) {
            quoting = Quoting::Expanded;
        } else if protected && unquoted {
            // zsh neither splits nor globs a value, but it drops the empty ones.
            let last = texts.len().saturating_sub(1);
            texts = texts
                .into_iter()
                .enumerate()
                .filter(|(at, text)| !text.is_empty() || [0, last].contains(at))
                .map(|(_, text)| text)
                .collect();
            quoting = Quoting::Whole;
        }
        // Where nothing is split, only bash and ksh put spaces between the elements of `$@`.
        let is_spaced = selection.spread == Spread::Each && matches!(self.scope.dialect, Dialect::Bash | Dialect::Ksh);
        if selection.spread == Spread::Joined || (texts.len() > 1 && !is_spaced) {
            let separator = self.variable("IFS").map_or(" ".into(), |ifs| ifs.chars().take(1).collect::<String>());
            if selection.spread == Spread::Joined && !unquoted {
                return pieces.push(&Text::join(&texts, &separator), quoting);
            }
            pieces.joiner = Some(separator);
        }
        let separators = (quoting == Quoting::Expanded && texts.len() > 1).then(|| self.assigned("IFS")).flatten();
        if let Some(separators) = separators.filter(|separators| separators.contains(|c: char| !c.is_whitespace())) {
            // Shells differ on the empty fields between elements then.
            let is_separator = |c| separators.contains(c);
            if texts
                .iter()
                .any(|text| text.is_empty() || text.starts_with(is_separator) || text.ends_with(is_separator))
            {
                pieces.push_all(&[Text::new(FRESH), Text::default()], quoting);
            }
        }
        pieces.push_all(&texts, quoting);
    }

    pub fn select(&mut self, name: &str, subscript: Option<&Text>) -> Selection {
        let one =
            |text: Option<Text>| Selection { texts: text.into_iter().collect(), spread: Spread::One, counted: true };
        let (array, spread) = match (name, subscript.map(|subscript| subscript.value.as_str())) {
            ("@", _) => (POSITIONAL, Spread::Each),
            ("*", _) => (POSITIONAL, Spread::Joined),
            (_, Some("@")) => (name, Spread::Each),
            (_, Some("*")) => (name, Spread::Joined),
            ("#", _) => {
                let all = self.select("@", None);
                return one(Some(count(&all)));
            }
            (_, Some(_)) => {
                return one(subscript.and_then(|subscript| self.may_be_skipped(|shell| shell.element(name, subscript))));
            }
            _ if name.parse::<usize>().is_ok_and(|position| position > 0) => {
                return one(match self.value(POSITIONAL) {
                    Value::Keyed(all) => name.parse::<usize>().ok().and_then(|n| all.get(n - 1)).map(|e| e.1.clone()),
                    open => Some(self.choose_text(&open.texts())),
                });
            }
            _ if self.scope.dialect == Dialect::Zsh
                && (self.state.variables.attribute(name) == Attribute::Associative
                    || matches!(self.value(name), Value::Keyed(all) if all.len() > 1)) =>
            {
                (name, Spread::Joined)
            }
            _ => return one(self.variable(name)),
        };
        let value = self.value(array);
        self.spend(value.len() / 4);
        Selection { texts: value.texts(), spread, counted: matches!(value, Value::Keyed(_)) }
    }

    fn is_associative(&mut self, name: &str) -> bool {
        let referent = self.referent(name);
        !is_known(&referent) || self.state.variables.attribute(&referent) == Attribute::Associative
    }

    fn keys(&mut self, name: &str) -> Vec<Text> {
        let Value::Keyed(elements) = self.value(name) else {
            let hole = if self.is_associative(name) { ANY } else { NUMBER };
            return vec![Text::flowing(hole, Flow { partial: hole == NUMBER, ..Flow::default() })];
        };
        let mut keys: Vec<Text> = elements
            .iter()
            .map(|(key, value)| Text::flowing(key, Flow { picked: value.flow.picked, ..Flow::default() }))
            .collect();
        self.shuffle(name, &mut keys);
        keys
    }

    /// An associative array has an order of its own. Each element is tried first and last, and a few in every order.
    fn shuffle(&mut self, name: &str, texts: &mut [Text]) {
        if texts.len() < 2 || !self.is_associative(name) {
            return;
        }
        let orders = if texts.len() == 3 { 6 } else { texts.len() };
        match (texts.len() <= MOST_SHUFFLED).then(|| self.choose(orders)).flatten() {
            Some(order) => {
                texts.rotate_left(order % texts.len());
                if order >= texts.len() {
                    texts.reverse();
                }
            }
            None => texts.iter_mut().for_each(|text| text.flow.partial = true),
        }
    }

    /// Whether the operator's word is used in place of the value.
    fn switches(&mut self, selection: &Selection, or_empty: bool, action: SwitchAction) -> bool {
        let vanishes = |text: &Text| text.chars().all(|c| c == ANY || c == NAME);
        let missing = match &selection.texts[..] {
            [] => true,
            [only] if only.is_empty() => or_empty,
            // Several empty texts may count as the spaces between them.
            texts if texts.iter().all(|text| text.is_empty()) => or_empty && self.choose(2) != Some(1),
            texts if texts.iter().all(vanishes) => match self.choose(2) {
                Some(choice) => choice == 1,
                None => action != SwitchAction::Alternative,
            },
            _ => false,
        };
        missing != (action == SwitchAction::Alternative)
    }

    fn push_operand(
        &mut self,
        (name, subscript): &(String, Option<Text>),
        action: SwitchAction,
        word: &[Part],
        quoting: Quoting,
        pieces: &mut Pieces,
    ) {
        match action {
            SwitchAction::Default | SwitchAction::Alternative => {
                let splits = self.scope.dialect != Dialect::Zsh || self.state.options.word_split;
                self.push_word(
                    word,
                    if splits || quoting == Quoting::Quoted { quoting } else { Quoting::Literal },
                    pieces,
                );
            }
            SwitchAction::Assign | SwitchAction::AssignAlways => {
                let text = self.joined(word);
                pieces.push(&text, quoting);
                match is_name(name) {
                    true => self.assign(Expanded {
                        name: name.clone(),
                        subscript: subscript.clone(),
                        append: false,
                        value: Right::Scalar(text),
                    }),
                    false => self.may_abandon(),
                }
            }
            SwitchAction::Error => {
                // The shell stops here, so the command gets a value that does no harm.
                let message = self.joined(word);
                self.print_to(2, &message);
                self.may_exit();
                pieces.push(&Text::new(FRESH), quoting);
            }
        }
    }

    fn operate(
        &mut self,
        operation: &Operation,
        name: &str,
        selection: &Selection,
        flags: &[(char, String)],
    ) -> Vec<Text> {
        let each =
            |change: &dyn Fn(&Text) -> String| selection.texts.iter().map(|text| text.with(change(text))).collect();
        match operation {
            Operation::Value | Operation::Unprotected | Operation::Switch { .. } => selection.texts.clone(),
            Operation::Keys => self.keys(name),
            Operation::Length => match &selection.texts[..] {
                [text] if selection.spread == Spread::One && is_known(text) => {
                    let apart = self.unit_of(&selection.texts).apart(text);
                    vec![Text::new(if is_known(&apart) { apart.chars().count().to_string() } else { NUMBER.into() })]
                }
                _ if selection.spread == Spread::One => vec![Text::new(NUMBER)],
                _ => vec![count(selection)],
            },
            Operation::Trim { side, longest, pattern } => {
                let pattern = self.pattern(pattern);
                let pattern = self.affordable(pattern, selection, |length| length);
                let unit = self.unit_of_matching(&selection.texts, &pattern);
                each(&|text| unit.change(text, |text| trim(text, &unit.apart(&pattern), *side, *longest)))
            }
            Operation::Replace { which, pattern, replacement } => {
                let (pattern, replacement) = (self.pattern(pattern), self.joined(replacement));
                let ignores_case = self.state.options.nocasematch && pattern.contains(char::is_alphabetic);
                let pattern = if ignores_case { ANY.into() } else { pattern };
                let pattern = self.affordable(pattern, selection, |length| length.pow(2) / 2);
                // An ampersand stands for the match in bash 5.2, and for itself before.
                let quotes_match =
                    replacement.contains('&') && self.scope.dialect == Dialect::Bash && self.choose(2) != Some(0);
                let unit = self.unit_of_matching(&selection.texts, &pattern);
                let change = |text: &str| replace(text, &unit.apart(&pattern), &replacement, *which, quotes_match);
                let mut texts: Vec<Text> = each(&|text| unit.change(text, change));
                let masks = pattern == "?" && *which == Occurrence::All && !replacement.contains('&');
                for text in &mut texts {
                    text.flow =
                        if masks { text.flow.without_secrets() } else { text.flow.clone() }.with(&replacement.flow);
                }
                texts
            }
            Operation::Slice { offset, length } => self.slice(name, selection, offset, length.as_deref()),
            Operation::ChangeCase { upper, all } => {
                let unit = self.unit_of(&selection.texts);
                each(&|text| unit.change(text, |text| change_case(text, *upper, *all)))
            }
            Operation::Transform('P') => selection.texts.iter().map(|text| self.expand_again(text)).collect(),
            Operation::Transform(letter) => each(&|text| match letter {
                'Q' => text.quoted(),
                'E' => escapes::decode(text, Escapes::AnsiC),
                'U' | 'u' | 'L' => change_case(text, *letter != 'L', *letter != 'u'),
                _ => ANY.into(),
            }),
            Operation::Modifiers(modifiers) => {
                selection.texts.iter().map(|text| self.modified(text, modifiers)).collect()
            }
            Operation::Names => self.names_starting(name),
            Operation::Filter(pattern) => {
                let pattern = self.pattern(pattern);
                let pattern = self.affordable(pattern, selection, |length| length);
                filtered(&selection.texts, &pattern, flags.iter().any(|(letter, _)| *letter == 'M'))
            }
            Operation::Compare { other, keeps_shared } => {
                let others = self.select(other, Some(&Text::new("@")));
                let is_sure = others.counted
                    && self.spend(others.texts.len() * selection.texts.len() / 64)
                    && others.texts.iter().all(|text| is_known(text));
                let is_kept = |text: &&Text| {
                    !is_sure
                        || !is_known(text)
                        || others.texts.iter().any(|own| own.value == text.value) == *keeps_shared
                };
                selection.texts.iter().filter(is_kept).cloned().collect()
            }
        }
    }

    /// Pays for matching a pattern at as many `places` as each text has. One that costs too much becomes unknown.
    pub fn affordable(&mut self, pattern: String, selection: &Selection, places: fn(usize) -> usize) -> String {
        let lengths = selection.texts.iter().map(|text| text.len()).filter(|length| *length <= MOST_MATCHED);
        let per_place = if pattern.contains('(') { 64 * pattern.len() } else { 1 + pattern.len() };
        let steps = lengths.map(|length| (32 + places(length)) * per_place).sum::<usize>() / 512;
        if steps <= MOST_MATCHING_STEPS && !self.budget.is_hurried() && self.spend(steps) || steps == 0 {
            pattern
        } else {
            ANY.into()
        }
    }

    fn slice(&mut self, name: &str, selection: &Selection, offset: &[Part], length: Option<&[Part]>) -> Vec<Text> {
        if offset.is_empty() && length.is_none() {
            self.may_abandon();
        }
        let mut number = |parts| {
            let expression = self.joined(parts);
            self.arithmetic_in_word(&expression)
        };
        let (offset, length) = (number(offset), length.map(&mut number));
        if let Some(from_end) = length.flatten().filter(|length| *length < 0) {
            let needed = offset.unwrap_or(i64::MAX).saturating_abs().saturating_sub(from_end);
            let fits = |text: &Text| is_known(text) && text.chars().count() as i64 >= needed;
            if selection.spread != Spread::One || !selection.texts.iter().all(fits) {
                self.may_abandon();
            }
        }
        let bounds = |size: usize, offset: Option<i64>| {
            let (size, offset) = (size as i64, offset?);
            let start = if offset < 0 { size.saturating_add(offset) } else { offset };
            let end = match length {
                None => size,
                Some(length) if length? < 0 => size.saturating_add(length?),
                Some(length) => start.saturating_add(length?),
            };
            let start = if start < 0 { size } else { start.min(size) };
            Some(start as usize..end.clamp(start, size) as usize)
        };
        if selection.spread != Spread::One {
            let zero = matches!(name, "@" | "*").then(|| self.variable("0")).flatten();
            let all: Vec<Text> = zero.into_iter().chain(selection.texts.iter().cloned()).collect();
            // In an array, the offset is an index, and indices may be left out.
            let (mut offset, mut is_counted) = (offset, selection.counted);
            if let Some(Value::Keyed(elements)) =
                (is_name(name) && self.scope.dialect != Dialect::Zsh).then(|| self.value(name))
            {
                let indices: Vec<i64> = elements.iter().filter_map(|(key, _)| key.parse().ok()).collect();
                let end = indices.last().map_or(0, |last| last.saturating_add(1));
                let first = offset.map(|offset| if offset < 0 { end.saturating_add(offset) } else { offset });
                offset = first.map(|first| indices.partition_point(|index| first < 0 || *index < first) as i64);
                is_counted &= indices.len() == all.len() && !self.is_associative(name);
            }
            return match bounds(all.len(), offset).filter(|_| is_counted) {
                Some(range) => all[range].to_vec(),
                None if selection.counted => {
                    let doubted =
                        |text: &Text| Text { flow: Flow { partial: true, ..text.flow.clone() }, ..text.clone() };
                    let mut some = all.iter().map(doubted).collect();
                    self.choose_present(&mut some);
                    some
                }
                None => vec![Text::unknown(Flow::of(&all))],
            };
        }
        // Each end of a short text is tried where the offset is not known.
        let offset = match &selection.texts[..] {
            [text] if offset.is_none() && length.is_none() && text.is_ascii() && text.len() <= MOST_OFFSETS => {
                (!self.budget.is_hurried()).then(|| self.choose(text.len() + 1)).flatten().map(|at| at as i64)
            }
            _ => offset,
        };
        let keeps_start = offset == Some(0) && length.is_none_or(|length| length.is_some_and(|length| length > 0));
        let has_holes = selection.texts.iter().any(|text| !is_known(text) && !is_open(text));
        let is_past_the_end = has_holes && !keeps_start && self.choose(2) == Some(1);
        // Where only ASCII is cut off, it does not matter what a character is.
        let skips_ascii = |text: &Text| text.get(..usize::try_from(offset?).ok()?).map(str::is_ascii);
        let is_alike = length.is_none() && selection.texts.iter().all(|text| skips_ascii(text) == Some(true));
        let unit = if is_alike { Unit::Byte } else { self.unit_of(&selection.texts) };
        let apart = |text: &Text| Some(unit.apart(text)).filter(|apart| is_known(apart));
        let cut =
            |text: &Text| match apart(text).and_then(|apart| Some((bounds(apart.chars().count(), offset)?, apart))) {
                Some((range, apart)) => text.with(settled(apart.chars().take(range.end).skip(range.start).collect())),
                None if text.chars().all(|c| c == NUMBER || c == FRESH) => {
                    text.with(if is_past_the_end { "" } else { text })
                }
                None => text.with(ANY),
            };
        selection.texts.iter().map(cut).collect()
    }
}

fn operand(operation: &Operation) -> &[Part] {
    if let Operation::Switch { word, .. } = operation { word } else { &[] }
}

fn count(selection: &Selection) -> Text {
    let exact = selection.counted && !selection.texts.iter().any(|text| text.contains(ANY) || text.flow.partial);
    Text::new(if exact { selection.texts.len().to_string() } else { NUMBER.into() })
}
