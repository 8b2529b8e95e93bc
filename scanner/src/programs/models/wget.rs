//! `wget`: what it sends, and where the answer goes.

use crate::effect::{Change, Reach};
use crate::path;
use crate::process::{Adding, Follow, Process};
use crate::programs::common::network::{download, instructions, remote_name, roles_of, send_by_roles};
use crate::programs::common::streams::print_or_write;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{ANY, FRESH, Flow, Text, is_known};

const INPUT_FILE: Flag = Flag::new("-i= --input-file=");
const EXECUTE: Flag = Flag::new("-e= --execute=");
const WARC_FILE: Flag = Flag::new("--warc-file=");
const NO_WARC_COMPRESSION: Flag = Flag::new("--no-warc-compression");
const BACKGROUND: Flag = Flag::new("-b --background");
const OUTPUT_FILE: Flag = Flag::new("-o= --output-file=").role(Role::Log);
const APPEND_OUTPUT: Flag = Flag::new("-a= --append-output=").role(Role::Edit);
const QUIET: Flag = Flag::new("-q --quiet");
const OUTPUT_DOCUMENT: Flag = Flag::new("-O= --output-document=");
const SPIDER: Flag = Flag::new("--spider");
const DIRECTORY_PREFIX: Flag = Flag::new("-P= --directory-prefix=");
const TIMESTAMPING: Flag = Flag::new("-N --timestamping");
const RECURSIVE: Flag = Flag::new("-r -m --recursive --mirror");

pub const ROWS: &[Row] = &[row("wget", "wget -q -t 1 -O build/out http://sink.invalid/a")
    .options(&[
        ("--post-data= --body-data=", Role::Message),
        ("--post-file= --body-file=", Role::Upload),
        ("--save-cookies= --rejected-log=", Role::Log),
        ("--load-cookies= --certificate= --private-key= --config=", Role::Use),
        ("--use-askpass=", Role::Script),
    ])
    .flags(&[
        INPUT_FILE, EXECUTE, WARC_FILE, NO_WARC_COMPRESSION, BACKGROUND, OUTPUT_FILE, APPEND_OUTPUT, QUIET,
        OUTPUT_DOCUMENT, SPIDER, DIRECTORY_PREFIX, TIMESTAMPING, RECURSIVE,
    ])
    .also(
        "-t= -T= -w= -U= -l= -A= -R= -D= -B= -Q= -X= -I= -n= --tries= --timeout= --wait= --user-agent= \
               --header= --user= --password= --method= --referer=",
    )
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let all = roles_of(call);
    call.operands.iter().for_each(|url| send_by_roles(process, url, &all));
    let listed = instructions(process, &call.values(INPUT_FILE).cloned().collect::<Vec<_>>());
    for url in listed.lines().map(|line| listed.with(line)) {
        if !process.spend(1 + all.len()) {
            return;
        }
        // A line that is no address is looked up as a host's name.
        let flow = if url.contains("://") {
            url.flow.clone()
        } else {
            Flow { secret: url.flow.exposes().cloned(), ..url.flow.clone() }
        };
        let url = Text { flow, ..url };
        send_by_roles(process, &url, &[&all[..], &[(Role::Host, &url)]].concat());
    }
    // `-e` takes a line of the start-up file.
    let set = |wanted: &str| {
        let mut settings = call.values(EXECUTE).filter_map(|line| Some((line, line.split_once('=')?)));
        settings.find_map(|(line, (name, value))| {
            name.trim().replace(['_', '-'], "").eq_ignore_ascii_case(wanted).then(|| line.with(value.trim()))
        })
    };
    set("logfile").iter().for_each(|log| process.write(log, &Text::new(ANY)));
    for name in call.values(WARC_FILE) {
        let suffix = if call.has(NO_WARC_COMPRESSION) { "warc" } else { "warc.gz" };
        process.write(&name.with(format!("{}.{suffix}", name.value)), &download());
    }
    if call.has(BACKGROUND) && !call.has([OUTPUT_FILE, APPEND_OUTPUT, QUIET]) {
        process.add_to(&Text::new("wget-log"), &Text::new(ANY), Adding::AtEnd);
    }
    let document = call.value(OUTPUT_DOCUMENT).cloned().or_else(|| set("outputdocument"));
    if document.is_some() || call.has(SPIDER) {
        return print_or_write(process, document.iter(), &download());
    }
    let directory =
        call.value(DIRECTORY_PREFIX).cloned().or_else(|| set("dirprefix")).unwrap_or_else(|| Text::new("."));
    if call.has([RECURSIVE, INPUT_FILE]) {
        process.change(Change::Write, &directory, Follow::All, Reach::Inside);
    }
    // Otherwise it numbers a download whose name is taken.
    let replaces = call.has(TIMESTAMPING) || set("timestamping").is_some_and(|value| &*value != "off");
    for url in &call.operands {
        let name = remote_name(url);
        let is_a_folder = url.ends_with('/') || (is_known(url) && name.value == FRESH.to_string());
        let name = if is_a_folder { url.with("index.html") } else { name };
        let file = url.with(path::join(&directory, &name));
        if replaces { process.write(&file, &download()) } else { process.add_to(&file, &download(), Adding::InPlace) }
    }
}
