//! Brace expansion: `{a,b}`, `{1..9}` and `{a..z}`.

use crate::limits::Limit;
use crate::syntax::tree::{Parameter, Part, push_text};
use crate::text::{NAME, NUMBER, is_known};

/// The characters that expanding one word may copy.
const MOST_WORK: usize = 4 << 20;

#[derive(Clone, Copy)]
enum Unit<'a> {
    Bare(char),
    Other(&'a Part),
}

pub fn has_braces(parts: &[Part]) -> bool {
    parts.iter().any(|part| matches!(part, Part::Bare(text) if text.contains('{')))
}

/// A range becomes one hole unless `counts_to` takes its length.
pub fn expand(parts: &[Part], mut counts_to: impl FnMut(usize) -> bool) -> Result<Vec<Vec<Part>>, Limit> {
    let mut units = Vec::new();
    for part in parts {
        match part {
            Part::Bare(text) => units.extend(text.chars().map(Unit::Bare)),
            other => units.push(Unit::Other(other)),
        }
    }
    let (mut words, mut pending, mut work) = (Vec::new(), vec![units], 0);
    while let Some(units) = pending.pop() {
        match first_expansion(&units, &mut counts_to) {
            None => words.push(assemble(&units)),
            Some((open, close, alternatives)) => {
                work += alternatives.len() * units.len();
                if work > MOST_WORK || words.len() + pending.len() + alternatives.len() > Limit::Expansion.value() {
                    return Err(Limit::Expansion);
                }
                let word = |middle: &Vec<_>| [&units[..open], middle, &units[close + 1..]].concat();
                pending.extend(alternatives.iter().rev().map(word));
            }
        }
    }
    Ok(words)
}

/// The leftmost pair of braces that expands, and what it expands to.
fn first_expansion<'a>(
    units: &[Unit<'a>],
    counts_to: impl FnMut(usize) -> bool,
) -> Option<(usize, usize, Vec<Vec<Unit<'a>>>)> {
    let (mut open, mut best) = (Vec::<Vec<usize>>::new(), None);
    for (at, unit) in units.iter().enumerate() {
        match unit {
            Unit::Bare('{') => open.push(vec![at]),
            Unit::Bare(',') => open.last_mut().into_iter().for_each(|cuts| cuts.push(at)),
            Unit::Bare('}') => {
                let Some(mut cuts) = open.pop() else { continue };
                cuts.push(at);
                let expands = cuts.len() > 2 || sequence(&units[cuts[0] + 1..at], |_| false).is_some();
                if expands && best.as_ref().is_none_or(|best: &Vec<usize>| cuts[0] < best[0]) {
                    best = Some(cuts);
                }
            }
            Unit::Bare(_) | Unit::Other(_) => {}
        }
    }
    let cuts = best?;
    let (open, close) = (cuts[0], cuts[cuts.len() - 1]);
    let alternatives = match cuts.len() {
        2 => sequence(&units[open + 1..close], counts_to)?
            .iter()
            .map(|text| text.chars().map(Unit::Bare).collect())
            .collect(),
        _ => cuts.windows(2).map(|pair| units[pair[0] + 1..pair[1]].to_vec()).collect(),
    };
    Some((open, close, alternatives))
}

fn sequence(units: &[Unit<'_>], mut counts_to: impl FnMut(usize) -> bool) -> Option<Vec<String>> {
    let bare = |unit: &Unit<'_>| if let Unit::Bare(character) = unit { Some(*character) } else { None };
    let text: String = units.iter().take(64).map(bare).collect::<Option<_>>()?;
    let (first, last, step) = match text.split("..").collect::<Vec<_>>()[..] {
        [first, last] => (first, last, 1),
        [first, last, step] => (first, last, step.parse::<i64>().ok()?.unsigned_abs().max(1) as usize),
        _ => return None,
    };
    // Text that is parsed again may have an end that is not known.
    if !is_known(first) || !is_known(last) {
        let is_number = |end: &str| end.trim_start_matches('-').chars().all(|c| c.is_ascii_digit() || c == NUMBER);
        counts_to(usize::MAX);
        return Some(vec![if is_number(first) || is_number(last) { NUMBER } else { NAME }.into()]);
    }
    let run = |from: i128, to: i128| {
        (0..=(to - from).abs() / step as i128).map(move |n| from + n * step as i128 * (to - from).signum())
    };
    if let ([from], [to]) = (first.as_bytes(), last.as_bytes())
        && from.is_ascii_alphabetic()
        && to.is_ascii_alphabetic()
    {
        return Some(run((*from).into(), (*to).into()).map(|code| char::from(code as u8).into()).collect());
    }
    let (from, to) = (i128::from(first.parse::<i64>().ok()?), i128::from(last.parse::<i64>().ok()?));
    if !counts_to(usize::try_from((to - from).unsigned_abs() / step as u128).unwrap_or(usize::MAX)) {
        return Some(vec![NUMBER.into()]);
    }
    let padded = |text: &str| text.trim_start_matches('-').len() > 1 && text.trim_start_matches('-').starts_with('0');
    let width = if padded(first) || padded(last) { first.len().max(last.len()) } else { 0 };
    Some(run(from, to).map(|number| format!("{number:0width$}")).collect())
}

fn assemble(units: &[Unit<'_>]) -> Vec<Part> {
    let mut parts = Vec::new();
    for unit in units {
        match (unit, parts.last_mut()) {
            (Unit::Bare(next @ ('0'..='9' | 'A'..='Z' | 'a'..='z' | '_')), Some(Part::Parameter(last)))
                if last.unbraced =>
            {
                *last = Parameter { unbraced: true, ..Parameter::plain(format!("{}{next}", last.name)) }.into();
            }
            (Unit::Bare(character), _) => push_text(&mut parts, character.encode_utf8(&mut [0; 4]), false),
            (Unit::Other(part), _) => parts.push((*part).clone()),
        }
    }
    parts
}
