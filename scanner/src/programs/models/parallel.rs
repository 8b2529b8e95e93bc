//! GNU `parallel`, `rust-parallel`, `rush` and `gargs`: they build shell text from their input.

use crate::process::{Detail, Language, Process, ShellCode};
use crate::programs::common::items::{Positions, delimiter, filled, split_at, thinned};
use crate::programs::common::streams::read_all;
use crate::programs::row::wrapper;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::Text;

const ITEM_END: Flag = Flag::new("-d=");
const DELIMITER: Flag = Flag::new("--delimiter=");
const RECORD_END: Flag = Flag::new("-D=");
const ZERO: Flag = Flag::new("-0");
const NULL: Flag = Flag::new("--null");
const NULL_SEPARATOR: Flag = Flag::new("--null-separator");
const ARG_FILE: Flag = Flag::new("-a= --arg-file=");
const INPUT: Flag = Flag::new("-i=");
const INPUT_FILE: Flag = Flag::new("--input-file=");
const INFILE: Flag = Flag::new("--infile=");
const QUOTE: Flag = Flag::new("-q --quote");
const IN_SHELL: Flag = Flag::new("-s=");
const SHELL: Flag = Flag::new("--shell");
const PIPE: Flag = Flag::new("--pipe");
const PLACEHOLDER: Flag = Flag::new("-I=");
const BATCH: Flag = Flag::new("-n=");
const MAX_ARGS: Flag = Flag::new("-N= --max-args=");
const COLUMNS: Flag = Flag::new("-C=");
const COLSEP: Flag = Flag::new("--colsep=");

pub const ROWS: &[Row] = &[
    wrapper("parallel sem", "parallel --will-cite -j 1 cp {} build/{/.} ::: src/main.py")
        .operands(&[Role::Words])
        .options(&[
            ("--joblog=", Role::Log),
            ("--results= --res=", Role::Into),
            ("--workdir= --wd=", Role::Enter),
            ("--dry-run --dryrun", Role::DryRun),
        ])
        .flags(&[
            ITEM_END, DELIMITER, ZERO, NULL, ARG_FILE, QUOTE, IN_SHELL, PIPE, PLACEHOLDER, BATCH, MAX_ARGS, COLUMNS,
            COLSEP,
        ])
        .also(
            "-j= -P= -L= -S= -E= --jobs= --max-procs= --sshlogin= --timeout= --delay= --retries= --halt= --tag \
               --tagstring= --env= --block= --tmpdir= --nice= --load= --memfree= --header= --id=",
        )
        .model(run),
    wrapper("rust-parallel", "rust-parallel -j 1 rm ::: notes.txt")
        .operands(&[Role::Words])
        .options(&[("--dry-run", Role::DryRun)])
        .flags(&[ITEM_END, ZERO, NULL_SEPARATOR, INPUT, INPUT_FILE, SHELL])
        .also("-j= -t= -r= -s --jobs= --timeout-seconds= --regex= --discard-output= --shell-path=")
        .model(run),
    wrapper("rush", "echo notes.txt | rush -j 1 'rm {}'")
        .operands(&[Role::Words])
        .options(&[("-o= --out-file= -C= --succ-cmd-file=", Role::Log), ("--dry-run", Role::DryRun)])
        .flags(&[ITEM_END, RECORD_END, INPUT, INFILE, BATCH])
        .also("-j= -t= -r= -v= -T= -J= --jobs= --nrecords= --timeout= --retries= --assign= --trim=")
        .model(run),
    wrapper("gargs", "echo notes.txt | gargs -p 1 'rm {}'")
        .operands(&[Role::Words])
        .options(&[("-l= --log=", Role::Log), ("-d --dry-run", Role::DryRun)])
        .flags(&[IN_SHELL, BATCH])
        .also("-p= -r= --procs= --nlines= --retry= --sep=")
        .model(run),
];

/// GNU parallel, rust-parallel, rush and gargs.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let is_marker = |word: &Text| matches!(word.trim_end_matches('+'), ":::" | "::::");
    let (command, mut rest) =
        call.operands.split_at(call.operands.iter().position(is_marker).unwrap_or(call.operands.len()));
    let named = if call.row.name() == "parallel" { call.value([ITEM_END, DELIMITER]) } else { call.value(RECORD_END) };
    let end = delimiter(named, call.last_of([ZERO, NULL, NULL_SEPARATOR])).unwrap_or('\n');
    let lines = |process: &mut dyn Process<'_>, files: &[Text]| split_at(&read_all(process, files, Detail::Exact), end);
    let files: Vec<Text> = call.values([ARG_FILE, INPUT, INPUT_FILE, INFILE]).cloned().collect();
    let mut sources: Vec<Vec<Text>> = files.chunks(1).map(|file| lines(process, file)).collect();
    while let Some(marker) = rest.split_off_first() {
        let (words, after) = rest.split_at(rest.iter().position(is_marker).unwrap_or(rest.len()));
        sources.push(if marker.starts_with("::::") { lines(process, words) } else { words.to_vec() });
        rest = after;
    }
    let mut template = match call.has(QUOTE) || (call.row.name() == "rust-parallel" && !call.has([IN_SHELL, SHELL])) {
        true => Text::join(
            &command
                .iter()
                .map(|word| word.with(word.quoted().replace('{', "'{").replace('}', "}'")))
                .collect::<Vec<_>>(),
            " ",
        ),
        false => Text::join(command, " "),
    };
    if call.has(PIPE) || call.name() == "sem" {
        return process.run_in_shell(&template);
    }
    if let Some(placeholder) = call.value(PLACEHOLDER).filter(|placeholder| !placeholder.is_empty()) {
        template.value = template.replace(&**placeholder, "{}");
    }
    if sources.is_empty() {
        sources.push(lines(process, &[]));
        process.set_input(Text::default());
    }
    let mut jobs = vec![Vec::new()];
    for (words, source) in sources.into_iter().enumerate() {
        let source = thinned(process, source);
        if !process.spend(jobs.len() * source.len() * (1 + words / 8)) {
            return;
        }
        jobs = jobs
            .iter()
            .flat_map(|job| source.iter().map(move |item| [&job[..], std::slice::from_ref(item)].concat()))
            .collect();
    }
    if let Some(count) =
        call.value([BATCH, MAX_ARGS]).and_then(|count| count.parse::<usize>().ok()).filter(|count| *count > 1)
    {
        jobs = jobs.chunks(count).map(<[Vec<Text>]>::concat).collect();
    }
    for mut job in jobs {
        if let Some(separator) = call.value([COLUMNS, COLSEP]) {
            job = job
                .iter()
                .flat_map(|line| split_at(line, separator.chars().next().filter(|c| *c != '\\').unwrap_or('\t')))
                .collect();
        }
        // With no command, the input is the command. rush and gargs paste it in without quotes.
        let raw = command.is_empty() || matches!(call.row.name(), "rush" | "gargs");
        let quote = |item: &str| if raw { item.to_owned() } else { Text::new(item).quoted() };
        let items: Vec<&Text> = job.iter().collect();
        let mut text = template.with(filled(&template, &items, Positions::Numbered, quote));
        if text.value == template.value && call.value([BATCH, MAX_ARGS]).is_none_or(|count| &**count != "0") {
            text.value = filled(&format!("{} {{}}", template.value), &items, Positions::Numbered, quote);
        }
        job.iter().for_each(|item| text.flow.add(&item.flow));
        process.start_shell(Language::Sh, ShellCode::Text(&text), &[]);
    }
}
