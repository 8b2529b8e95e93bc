//! `seq`, whose numbers are worked out if they are few.

use crate::process::Process;
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Row};
use crate::text::{ANY, Flow, NUMBER, Text, WORD, is_among};

/// A sequence that is no longer than this is always followed number by number.
const BRIEF_SEQUENCE: usize = 16;

pub const ROWS: &[Row] = &[row("seq gseq jot", "seq 1 3").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let is_padding = |word: &&Text| is_among(word, "-w --equal-width");
    let words: Vec<&Text> = call.arguments[1..].iter().filter(|word| !is_padding(word)).collect();
    let is_option =
        |word: &&Text| word.starts_with('-') && word[1..].starts_with(|c: char| c == '-' || c.is_alphabetic());
    if words.iter().any(is_option) {
        return process.print(&Text::new(ANY));
    }
    let range =
        match words.iter().map(|word| word.parse::<i32>().ok().map(i64::from)).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[last]) => Some((1, 1, last)),
            Some(&[first, last]) => Some((first, 1, last)),
            Some(&[first, step, last]) if step != 0 => Some((first, step, last)),
            _ => None,
        };
    let count = range.map(|(first, step, last)| usize::try_from((last - first + step) / step).unwrap_or(0));
    let Some(((first, step, _), count)) =
        range.zip(count).filter(|(_, count)| process.counts_to(*count, BRIEF_SEQUENCE))
    else {
        let hole = if words.iter().any(|word| word.contains('.')) { WORD } else { NUMBER };
        // The one line stands for any number of them.
        return print_lines(
            process,
            [Text::flowing(hole, Flow { partial: true, picked: true, ..Flow::default() })],
            '\n',
        );
    };
    let ends = [words.first().filter(|_| words.len() > 1), words.last()].into_iter().flatten();
    let width = ends.map(|word| word.len()).max().filter(|_| call.arguments.iter().any(|word| is_padding(&word)));
    let line = |at: i64| Text::new(format!("{:01$}", first + at * step, width.unwrap_or(0))).picked();
    process.spend(count / 16);
    print_lines(process, (0..count as i64).map(line), '\n');
}
