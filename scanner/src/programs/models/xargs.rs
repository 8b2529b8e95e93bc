//! `xargs`: builds commands from its input.

use crate::process::{Detail, Process};
use crate::programs::common::items::{delimiter, split_at, thinned};
use crate::programs::common::streams::read_all;
use crate::programs::row::wrapper;
use crate::programs::{Call, Flag, Row};
use crate::text::{Text, split_quoted};

const ARG_FILE: Flag = Flag::new("-a= --arg-file=");
const VERBOSE: Flag = Flag::new("-t --verbose");
const PLACEHOLDER: Flag = Flag::new("-I= -J=");
const REPLACE: Flag = Flag::new("-i? --replace?");
const DELIMITER: Flag = Flag::new("-d= --delimiter=");
const NULL: Flag = Flag::new("-0 --null");
const END_OF_INPUT: Flag = Flag::new("-E= -e? --eof?");
const NO_RUN_IF_EMPTY: Flag = Flag::new("-r --no-run-if-empty");
const MAX_ARGS: Flag = Flag::new("-n= --max-args=");
const MAX_LINES: Flag = Flag::new("-L= -l? --max-lines?");

pub const ROWS: &[Row] =
    &[wrapper("xargs gxargs", "echo notes.txt | xargs -n 1 rm\necho notes.txt | xargs -I % cp % build/%")
        .flags(&[
            ARG_FILE, VERBOSE, PLACEHOLDER, REPLACE, DELIMITER, NULL, END_OF_INPUT, NO_RUN_IF_EMPTY, MAX_ARGS,
            MAX_LINES,
        ])
        .also("-P= -R= -S= -s= --max-procs= --max-chars= --process-slot-var=")
        .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let list: Vec<Text> = call.values(ARG_FILE).cloned().collect();
    let input = read_all(process, &list, Detail::Exact);
    if list.is_empty() {
        process.set_input(Text::default());
    }
    if call.has(VERBOSE) {
        process.complain_about(&input);
    }
    let placeholder = call.value([PLACEHOLDER, REPLACE]).map(|text| &**text).or(call.has(REPLACE).then_some("{}"));
    let delimiter = delimiter(call.value(DELIMITER), call.last_of(NULL));
    let mut items = match delimiter {
        Some(delimiter) => split_at(&input, delimiter),
        None => split_quoted(&input, |c| c == '\n' || (placeholder.is_none() && c.is_whitespace())),
    };
    if let Some(end) = call.value(END_OF_INPUT).filter(|_| !input.flow.partial && delimiter.is_none()) {
        items.truncate(items.iter().position(|item| item.value == end.value).unwrap_or(items.len()));
    }
    let echo = [Text::new("echo")];
    let command = if call.operands.is_empty() { &echo } else { &call.operands[..] };
    if let Some(placeholder) = placeholder.filter(|placeholder| !placeholder.is_empty()) {
        for item in thinned(process, items) {
            let fill = |word: &Text| {
                let mut filled = word.with(word.replace(placeholder, &item));
                filled.flow.add(&if word.contains(placeholder) { item.flow.clone() } else { Default::default() });
                filled
            };
            process.run(&command.iter().map(fill).collect::<Vec<_>>());
        }
        return;
    }
    let listed = items.len();
    process.choose_present(&mut items);
    if items.is_empty() && listed > 0 && call.has(NO_RUN_IF_EMPTY) {
        return;
    }
    let batches: Vec<Vec<Text>> = match call.value(MAX_ARGS).and_then(|count| count.parse::<usize>().ok()) {
        Some(1) => thinned(process, items).into_iter().map(|item| vec![item]).collect(),
        Some(count @ 2..) => items.chunks(count).map(<[Text]>::to_vec).collect(),
        _ if call.has(MAX_LINES) && delimiter.is_none() => thinned(process, split_at(&input, '\n'))
            .iter()
            .map(|line| split_quoted(line, char::is_whitespace))
            .collect(),
        _ => vec![items],
    };
    for batch in batches.iter().map(Vec::as_slice).chain(batches.is_empty().then_some(&[][..])) {
        process.run(&[command, batch].concat());
    }
}
