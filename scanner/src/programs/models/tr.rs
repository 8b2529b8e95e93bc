//! `tr`, whose output is worked out for known input.

use crate::process::Process;
use crate::programs::common::filters::computed;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::syntax::escapes::{self, Escapes};

const DELETE: Flag = Flag::new("-d --delete");
const NOT_ONE_TO_ONE: Flag = Flag::new("-c -C -s -t --complement --squeeze-repeats");

pub const ROWS: &[Row] = &[row("tr gtr", "tr a b < notes.txt").flags(&[DELETE, NOT_ONE_TO_ONE]).model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let sets: Option<Vec<Vec<char>>> = call.operands.iter().map(|set| character_set(set)).collect();
    computed(process, call, &[], |input| match (&sets?[..], call.has(DELETE)) {
        _ if call.has(NOT_ONE_TO_ONE) => None,
        ([dropped], true) => Some(input.replace(&dropped[..], "")),
        ([from, to], false) => {
            let mapped =
                |c| from.iter().rposition(|own| *own == c).map_or(Some(c), |at| to.get(at).or(to.last()).copied());
            input.chars().map(mapped).collect()
        }
        _ => None,
    });
}

fn character_set(set: &str) -> Option<Vec<char>> {
    let set = set
        .replace("[:upper:]", "A-Z")
        .replace("[:lower:]", "a-z")
        .replace("[:digit:]", "0-9")
        .replace("[:space:]", " \t-\r");
    let characters: Vec<char> = escapes::decode(&set, Escapes::Format).chars().collect();
    let (mut expanded, mut rest) = (Vec::new(), &characters[..]);
    while characters.iter().all(char::is_ascii) && set.len() < 256 {
        rest = match rest {
            [] => return Some(expanded),
            ['[', ':' | '=', ..] | ['[', _, '*', ..] => return None,
            [low, '-', high, after @ ..] if high.is_ascii() => {
                expanded.extend(*low..=*high);
                after
            }
            [only, after @ ..] => {
                expanded.push(*only);
                after
            }
        };
    }
    None
}
