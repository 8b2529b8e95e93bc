//! `split` and `csplit`, which name their pieces themselves.

use crate::path;
use crate::process::{Detail, Follow, Manner, Process, StartedShell};
use crate::programs::common::streams::read_all;
use crate::programs::row::{Output, filter};
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{NUMBER, Text, WORD};

const NUMERIC_SUFFIXES: Flag = Flag::new("-d --numeric-suffixes?");
const SIZE_OR_FORMAT: Flag = Flag::new("-b=");
const SUFFIX_FORMAT: Flag = Flag::new("--suffix-format=");
const ADDITIONAL_SUFFIX: Flag = Flag::new("--additional-suffix=");
const FILTER: Flag = Flag::new("--filter=");
const SUFFIX_LENGTH: Flag = Flag::new("-a= --suffix-length=");
const COUNT_OR_DIGITS: Flag = Flag::new("-n=");
const DIGITS: Flag = Flag::new("--digits=");
const HEX_SUFFIXES: Flag = Flag::new("-x --hex-suffixes?");

pub const ROWS: &[Row] = &[
    filter("split gsplit", "split -l 1 notes.txt build/part")
        .starts(StartedShell::Users)
        .operands(&[Role::Read, Role::Prefix])
        .prints(Output::Nothing)
        .flags(&[
            NUMERIC_SUFFIXES, SIZE_OR_FORMAT, ADDITIONAL_SUFFIX, FILTER, SUFFIX_LENGTH, COUNT_OR_DIGITS, HEX_SUFFIXES,
        ])
        .also("-C= -l= -t= --bytes= --lines= --number= --line-bytes= --separator=")
        .model(run),
    filter("csplit", "csplit -f build/part notes.txt 2")
        .operands(&[Role::Read, Role::Text])
        .prints(Output::Nothing)
        .options(&[("-f= --prefix=", Role::Prefix)])
        .flags(&[SIZE_OR_FORMAT, SUFFIX_FORMAT, COUNT_OR_DIGITS, DIGITS])
        .model(run),
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let content = Text::unknown(read_all(process, &call.operands[..call.operands.len().min(1)], Detail::Flow).flow);
    let given = call.with_role(Role::Prefix).chain(call.operands.get(1).filter(|_| call.row.name() == "split")).next();
    let is_split = call.row.name() == "split";
    let prefix = given.cloned().unwrap_or_else(|| Text::new(if is_split { "x" } else { "xx" }));
    let is_decimal = if is_split { call.has(NUMERIC_SUFFIXES) } else { !call.has([SIZE_OR_FORMAT, SUFFIX_FORMAT]) };
    let ending = call.value(ADDITIONAL_SUFFIX).map_or("", |ending| ending);
    let named = |suffix: &str| prefix.with([&prefix, suffix, ending].concat());
    if let Some(filter) = call.value(FILTER) {
        process.set_input(content);
        process.set_variable("FILE", Some(named(&WORD.to_string())));
        return process.run_in_shell(filter);
    }
    // How many pieces there will be is not known, but only a name of their form can be replaced.
    process.within(Manner::Unrecorded, &mut |process| {
        process.write(&named(&if is_decimal { NUMBER } else { WORD }.to_string()), &content)
    });
    let length = call.value([SUFFIX_LENGTH, COUNT_OR_DIGITS, DIGITS]).filter(|_| !is_split || call.has(SUFFIX_LENGTH));
    let length = length.and_then(|length| length.parse::<u8>().ok()).map_or(2, usize::from).max(1);
    let first = if is_decimal || !is_split || call.has(HEX_SUFFIXES) { "0" } else { "a" };
    let stem = process.resolve(&named(&first.repeat(length)), Follow::Parents);
    let (directory, name) = (&stem.parent(), path::base_name(&stem));
    let start = &name[..name.floor_char_boundary(name.len().saturating_sub(length + ending.len()))];
    let guarded = process.surroundings().sensitive.landmarks().iter().filter(|own| path::parent(own) == &**directory);
    let names: Vec<String> =
        guarded.map(|own| path::base_name(own).into()).chain(process.list(directory, usize::MAX)).collect();
    for suffix in names.iter().filter_map(|name| name.strip_prefix(start)?.strip_suffix(ending)) {
        if suffix.len() == length
            && suffix.starts_with(first)
            && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric())
        {
            process.write(&named(suffix), &content);
        }
    }
    process.write(&named(&first.repeat(length)), &content);
}
