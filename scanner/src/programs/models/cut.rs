//! `cut`, whose output is worked out for known input.

use crate::process::Process;
use crate::programs::common::filters::{computed, each_line, prints_only_names};
use crate::programs::row::filter;
use crate::programs::{Call, Flag, Row};

const DELIMITER: Flag = Flag::new("-d= --delimiter=");
const FIELDS: Flag = Flag::new("-f= --fields=");
const CHARACTERS: Flag = Flag::new("-c= --characters= -b= --bytes=");
const OTHER_OUTPUT: Flag = Flag::new("-s --complement --output-delimiter=");

pub const ROWS: &[Row] =
    &[filter("cut gcut", "cut -d , -f 1 data.csv").flags(&[DELIMITER, FIELDS, CHARACTERS, OTHER_OUTPUT]).model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let delimiter = call.value(DELIMITER).map_or("\t", |delimiter| delimiter);
    let list = call.value([FIELDS, CHARACTERS]).map_or("", |list| list);
    let plain = !call.has(OTHER_OUTPUT);
    if (delimiter, list, plain) == ("=", "1", true) && prints_only_names(process, &call.operands) {
        return;
    }
    let bound = |text: &str, open: usize| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = |range: &str| {
        range
            .split_once('-')
            .map_or(bound(range, 0).map(|n| n..=n), |(a, b)| Some(bound(a, 1)?..=bound(b, usize::MAX)?))
    };
    computed(process, call, &call.operands, |input| {
        let ranges: Vec<_> = list.split(',').map(range).collect::<Option<_>>().filter(|_| plain)?;
        // What one character is depends on the system and the locale.
        (input.is_ascii() || (call.has(FIELDS) && delimiter.is_ascii())).then_some(())?;
        let wanted = |index: usize| ranges.iter().any(|range| range.contains(&(index + 1)));
        Some(each_line(input, |line| match call.has(FIELDS) {
            true if !line.contains(delimiter) => line.into(),
            true => line
                .split(delimiter)
                .enumerate()
                .filter(|(i, _)| wanted(*i))
                .map(|f| f.1)
                .collect::<Vec<_>>()
                .join(delimiter),
            false => line.char_indices().filter(|(i, _)| wanted(*i)).map(|c| c.1).collect(),
        }))
    });
}
