//! Compressors: `gzip`, `bzip2`, `xz`, `zstd` and their kin.

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::effect::{Change, Reach};
use crate::loss::{Existing, Transfer};
use crate::path;
use crate::process::{Circumstance, Detail, Fate, Follow, Kind, MOST_WORDS, Manner, Process};
use crate::programs::common::files::exists;
use crate::programs::common::landing::inside;
use crate::programs::common::streams::{pass_on, print_or_write, read_all, read_each};
use crate::programs::row::{filter, row};
use crate::programs::{Call, Flag, Role, Row};
use crate::spelling::{self, Spelled};
use crate::text::{ANY, FRESH, Text, is_among, is_known};

/// The suffix of each compressor's row, and whether it removes its input.
const SUFFIXES: &[(&str, &str, bool)] = &[
    ("gzip", ".gz", true),
    ("bzip2", ".bz2", true),
    ("xz", ".xz", true),
    ("compress", ".Z", true),
    ("zstd", ".zst", false),
    ("lz4", ".lz4", false),
    ("brotli", ".br", false),
];

const TEST: Flag = Flag::new("-t -l --test --list");
const DECOMPRESS: Flag = Flag::new("-d --decompress --uncompress");
const COMPRESS: Flag = Flag::new("-z --compress");
const MULTIPLE: Flag = Flag::new("-m --multiple");
const STDOUT: Flag = Flag::new("-c --stdout");
const TO_STDOUT: Flag = Flag::new("--to-stdout");
const OUTPUT: Flag = Flag::new("-o= --output=");
const SUFFIX: Flag = Flag::new("-S= --suffix=");
const FORMAT: Flag = Flag::new("--format=");
const OUTPUT_DIR_MIRROR: Flag = Flag::new("--output-dir-mirror=");
const OUTPUT_DIR_FLAT: Flag = Flag::new("--output-dir-flat=");
const RM: Flag = Flag::new("--rm");
const KEEP: Flag = Flag::new("-k --keep");
const FORCE: Flag = Flag::new("-f --force");

const fn compressor(names: &'static str, examples: &'static str) -> Row {
    row(names, examples)
        .flags(&[
            TEST, DECOMPRESS, COMPRESS, MULTIPLE, STDOUT, TO_STDOUT, OUTPUT, SUFFIX, FORMAT, OUTPUT_DIR_MIRROR,
            OUTPUT_DIR_FLAT, RM, KEEP, FORCE,
        ])
        .also("-T= -D= --threads=")
        .model(run)
}

pub const ROWS: &[Row] = &[
    compressor("gzip gunzip pigz unpigz", "gzip notes.txt\ngzip -k notes.txt; gunzip -f notes.txt.gz")
        .options(&[("-r --recursive", Role::Recursive), ("--license", Role::DryRun)]),
    compressor("bzip2 bunzip2 pbzip2", "bzip2 notes.txt").options(&[("--license", Role::DryRun)]),
    compressor("xz unxz lzma unlzma", "xz notes.txt").options(&[("-H --long-help", Role::DryRun)]),
    compressor("zstd unzstd zstdmt pzstd", "zstd -q notes.txt -o build/out")
        .options(&[("-r", Role::Recursive), ("--trace=", Role::Log)])
        .flags(&[TEST, DECOMPRESS, COMPRESS, STDOUT, FORMAT, OUTPUT_DIR_MIRROR, OUTPUT_DIR_FLAT, RM, KEEP, FORCE])
        .also("-o= -T? -B? -M? -D= --threads= --patch-from= --filelist="),
    compressor("lz4 unlz4", "lz4 -q notes.txt").options(&[("-r", Role::Recursive)]),
    compressor("compress uncompress", "compress notes.txt\ngzip -S .Z notes.txt; uncompress notes.txt.Z")
        .options(&[("-r", Role::Recursive)]),
    compressor("brotli", "brotli notes.txt"),
    filter(
        "zcat gzcat bzcat xzcat zstdcat lz4cat zless zmore bzless bzmore xzless xzmore zstdless funzip",
        "gzip -c notes.txt | zcat",
    )
    .options(&[("--trace=", Role::Log)])
    .flags(&[COMPRESS])
    .also("-o=")
    .model(run),
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let recursive = call.has_role(Role::Recursive);
    // The last option that names a mode counts, except that gzip keeps to a test.
    let mode = call.last_of([TEST, DECOMPRESS, COMPRESS]);
    if mode.is_some_and(|mode| mode.is(TEST)) || (call.row.name() == "gzip" && call.has(TEST)) {
        return process.print(&Text::new(ANY));
    }
    let expands = match mode {
        Some(mode) => mode.is(DECOMPRESS),
        None => call.name().contains("un") || call.row.name() == "zcat",
    };
    // lz4 takes the name of its output as a second operand.
    if let ("lz4", [input, output], false) =
        (call.row.name(), &call.operands[..], call.has([MULTIPLE, STDOUT]) || call.has_role(Role::Recursive))
    {
        let content = read_all(process, std::slice::from_ref(input), Detail::Flow);
        return print_or_write(process, [output].into_iter(), &content.with(ANY));
    }
    if call.has([STDOUT, TO_STDOUT, OUTPUT])
        || call.row.name() == "zcat"
        || call.operands.iter().all(|file| &**file == "-")
    {
        let exact = process.holds(Circumstance::OutputMatters) && (expands || call.operands.is_empty());
        let content = read_each(process, &call.operands, Detail::exact_if(exact), call.reach());
        let output = if expands { unpacked(&content) } else { packed(&content) };
        print_or_write(process, call.values(OUTPUT), &content.with(output.unwrap_or_else(|| ANY.into())));
        return pass_on(process, &call.operands, call.value(OUTPUT));
    }
    let (_, suffix, removes) = SUFFIXES.iter().find(|(name, ..)| *name == call.row.name()).copied().unwrap_or_default();
    let is_lzma = call.name().ends_with("lzma") || call.value(FORMAT).is_some_and(|own| is_among(own, "lzma alone"));
    let suffix = call.value(SUFFIX).map_or(if is_lzma { ".lzma" } else { suffix }, |given| given);
    let mut files = Vec::new();
    for operand in &call.operands {
        let top = process.resolve(operand, Follow::All);
        if !recursive || process.kind(&top) != Some(Kind::Directory) {
            files.push(operand.clone());
            continue;
        }
        let is_whole = process.walk(&top, Follow::Parents, &mut |_, relative, _, kind| {
            let is_taken = kind == Kind::File && relative.ends_with(suffix) == expands;
            files.extend(is_taken.then(|| operand.with(path::join(operand, relative)).picked()));
            true
        });
        if !is_whole {
            process.change(Change::Write, operand, Follow::All, Reach::Tree);
        }
    }
    for file in &process.gather(files, MOST_WORDS) {
        let content = process.read(file, Detail::Flow);
        let packed = Some(file.with([file, suffix].concat())).filter(|packed| !expands || exists(process, packed));
        let (input, output) = match (expands, packed) {
            (false, packed) => (file.clone(), packed.unwrap_or_default()),
            (true, Some(packed)) => (packed, file.clone()),
            (true, None) => (file.clone(), file.with(expanded_name(file, suffix, call.row.name()))),
        };
        let mirrored = call.value(OUTPUT_DIR_MIRROR).map(|directory| output.with(mirrored_name(directory, &output)));
        let moved = call.value(OUTPUT_DIR_FLAT).map(|directory| inside(directory, &output)).or(mirrored);
        let (output, removes) = (moved.unwrap_or(output), (removes || call.has(RM)) && !call.has(KEEP));
        let (from, to) = (process.resolve(&input, Follow::Parents), process.resolve(&output, Follow::Parents));
        let existing = if call.has(FORCE) { Existing::Replaced } else { Existing::Kept };
        let transfer = if removes { Transfer::Move } else { Transfer::Copy };
        process.account(Fate::Copied { source: &input, from: &from, to: &to, transfer, existing }, &output);
        process.within(Manner::Unrecorded, &mut |process| {
            process.write(&output, &content);
            if removes {
                process.delete(&input, Reach::Entry);
            }
        });
    }
}

/// Where zstd's mirror has a file. One whose path starts with a hidden name goes into the working directory instead.
fn mirrored_name(directory: &str, file: &str) -> String {
    match file.strip_prefix('.') {
        Some(rest) if !rest.starts_with('/') && !rest.starts_with("./") => path::base_name(file).into(),
        _ => path::join(directory, file.trim_start_matches('/')),
    }
}

/// The name that a compressed file gets back. Only bzip2 takes one whose suffix it does not know.
fn expanded_name(file: &str, suffix: &str, program: &str) -> String {
    match (file.strip_suffix(suffix).filter(|_| !suffix.is_empty()), file.rsplit_once('.')) {
        (Some(stem), _) => stem.into(),
        (None, Some((stem, ending))) if is_among(ending, "tgz taz tbz tbz2 txz tlz tzst") => format!("{stem}.tar"),
        (None, Some((stem, "bz"))) => stem.into(),
        (None, _) if program == "bzip2" => format!("{file}.out"),
        (None, named) => named.map_or("", |(stem, _)| stem).into(),
    }
}

/// A stand-in for compressed text, from which [`unpacked`] gets the text back if nothing else touches it.
fn packed(text: &str) -> Option<String> {
    (is_known(text) && text.len() <= 1 << 14)
        .then(|| format!("{FRESH}{}{FRESH}", URL_SAFE_NO_PAD.encode(spelling::bytes(text))))
}

fn unpacked(text: &str) -> Option<String> {
    Some(Spelled::of(URL_SAFE_NO_PAD.decode(text.strip_prefix(FRESH)?.strip_suffix(FRESH)?).ok()?).into())
}
