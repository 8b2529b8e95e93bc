//! `rsync` and `scp`, where either side may be another machine.

use crate::effect::{Change, Reach, Route};
use crate::loss::Existing;
use crate::path::{self, Resolved};
use crate::process::{Adding, Copying, Detail, Fate, Follow, Kind, MOST_WORDS, Manner, Process};
use crate::programs::common::archives::is_excluded;
use crate::programs::common::files::{exists, is_directory, read_tree_except};
use crate::programs::common::landing::{goes_inside, inside};
use crate::programs::common::network::named_host;
use crate::programs::common::remote_shell::{SETTING, ssh_options};
use crate::programs::common::streams::read_all;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{ANY, FRESH, Flow, Remote, Text, is_open};

const FILTER: Flag = Flag::new("-f= --filter= --max-size= --min-size= --existing");
const INCLUDE: Flag = Flag::new("--include=");
const RULES_FROM: Flag = Flag::new("--exclude-from= --include-from=").role(Role::Use);
const RSH: Flag = Flag::new("-e= --rsh=");
const WRITE_BATCH: Flag = Flag::new("--write-batch= --only-write-batch=").role(Role::Log);
const EXCLUDE: Flag = Flag::new("--exclude=");
const FILES_FROM: Flag = Flag::new("--files-from=");
const REMOVE_SOURCE_FILES: Flag = Flag::new("--remove-source-files");
const IGNORE_EXISTING: Flag = Flag::new("--ignore-existing");
const BACKUP: Flag = Flag::new("-b --backup");
const BACKUP_DIR: Flag = Flag::new("--backup-dir=").role(Role::Into);
const UPDATE: Flag = Flag::new("-u --update");
const RELATIVE: Flag = Flag::new("-R --relative");
const DELETE: Flag = Flag::new("--delete --del --delete-after --delete-before --delete-during --delete-delay");
const DELETE_EXCLUDED: Flag = Flag::new("--delete-excluded");

pub const ROWS: &[Row] = &[
    row("rsync", "rsync -a src/ build\nrsync -a --delete src build\nrsync --remove-source-files notes.txt build/")
        .options(&[
            ("-n --dry-run --list-only", Role::DryRun),
            ("-r -a -d --recursive --archive --dirs", Role::Recursive),
            ("--log-file=", Role::Log),
            ("--password-file=", Role::Use),
        ])
        .flags(&[
            FILTER, INCLUDE, RULES_FROM, RSH, WRITE_BATCH, EXCLUDE, FILES_FROM, REMOVE_SOURCE_FILES, IGNORE_EXISTING,
            BACKUP, BACKUP_DIR, UPDATE, RELATIVE, DELETE, DELETE_EXCLUDED,
        ])
        .also(
            "-B= -T= -M= --rsync-path= --chmod= --chown= --port= --timeout= --bwlimit= --link-dest= \
               --compare-dest= --suffix= --partial-dir= --temp-dir= --copy-dest= --read-batch= --early-input=",
        )
        .model(run),
    row("scp rcp", "scp notes.txt build/out")
        .options(&[("-i= -F=", Role::Use), ("-r", Role::Recursive), ("-S=", Role::Script)])
        .flags(&[SETTING])
        .also("-P= -c= -J= -l=")
        .model(run),
];

/// Whether rules that are not followed may leave files out.
fn is_filtered(call: &Call<'_>) -> bool {
    call.has([FILTER, INCLUDE, RULES_FROM])
}

fn is_remote(operand: &str) -> bool {
    operand.split_once(':').is_some_and(|(host, _)| !host.is_empty() && !host.contains('/'))
}

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    ssh_options(process, call);
    let [listed @ .., target] = &call.operands[..] else { return };
    if call.operands.iter().any(|operand| is_remote(operand)) {
        call.values(RSH)
            .filter(|command| !command.starts_with("ssh"))
            .for_each(|command| process.run_in_shell(command));
    }
    for batch in call.values(WRITE_BATCH) {
        process.write(&batch.with(format!("{}.sh", batch.value)), &Text::opaque(Flow::default()));
    }
    let excluded: Vec<&Text> = call.values(EXCLUDE).filter(|_| !call.has(INCLUDE)).collect();
    let mut sources = listed.to_vec();
    if let (Some(list), [base]) = (call.value(FILES_FROM), listed) {
        let names = read_all(process, std::slice::from_ref(list), Detail::Exact);
        sources = names.lines().map(|name| names.with(path::join(base, &format!("./{name}")))).collect();
    }
    for source in &sources {
        if is_remote(target) {
            let flow = match call.has_role(Role::Recursive) {
                _ if is_remote(source) => Flow::default(),
                true => read_tree_except(process, source, |relative| is_excluded(&excluded, relative)),
                false => process.read(source, Detail::Flow).flow,
            };
            process.send(
                Route::Client,
                named_host(target),
                &Flow { secret: flow.secret.or(target.flow.secret.clone()), ..flow },
                source,
            );
            if excluded.is_empty()
                && !is_remote(source)
                && !is_filtered(call)
                && (call.has_role(Role::Recursive) || !is_directory(process, source))
            {
                // A path that no file has stands for the other machine.
                process.account(
                    Fate::Included { follow: Follow::All, into: &Resolved::assume(format!("/{FRESH}")) },
                    source,
                );
            }
        } else {
            receive(process, call, source, target, &excluded);
        }
        if call.has(REMOVE_SOURCE_FILES) && !is_remote(source) {
            // It removes only what it has copied, and not the copies.
            let (from, to) = (process.resolve(source, Follow::All), process.resolve(target, Follow::All));
            match excluded.is_empty() && !is_filtered(call) && path::within(&to, &from).is_none() {
                true => process.delete(source, Reach::Tree),
                false => process.within(Manner::Unrecorded, &mut |process| process.delete(source, Reach::Tree)),
            }
        }
    }
}

fn receive(process: &mut dyn Process<'_>, call: &Call<'_>, source: &Text, target: &Text, excluded: &[&Text]) {
    let existing = match () {
        () if call.has(IGNORE_EXISTING) => Existing::Kept,
        () if call.has([BACKUP, BACKUP_DIR]) => Existing::BackedUp,
        () if call.has(UPDATE) => Existing::Updated,
        () => Existing::Replaced,
    };
    let name = source.with(source.split_once(':').filter(|_| is_remote(source)).map_or(&**source, |(_, file)| file));
    let is_tree = call.has_role(Role::Recursive) && (is_remote(source) || is_directory(process, source));
    // rsync counts the sources that it finds, and takes the target for a file if that is one.
    let is_counted = |own: &&Text| call.row.name() != "rsync" || is_remote(own) || is_open(own) || exists(process, own);
    let are_several = call.operands.len() > 2 && call.operands.iter().rev().skip(1).filter(is_counted).nth(1).is_some();
    let by_name =
        (is_tree && call.row.name() == "rsync") || are_several || goes_inside(process, source, target, Follow::All);
    let landing = match () {
        () if call.has([RELATIVE, FILES_FROM]) => {
            target.with(path::join(target, name.rsplit("/./").next().unwrap_or_default().trim_start_matches('/')))
        }
        () if name.ends_with('/') && call.row.name() == "rsync" => target.clone(),
        () if by_name => inside(target, &name),
        () => target.clone(),
    };
    // This comes first, and so may take the source itself.
    if is_tree && call.has([DELETE, DELETE_EXCLUDED]) {
        let mut delete = |process: &mut dyn Process<'_>| delete_extra(process, call, source, &landing, excluded);
        if existing == Existing::BackedUp { process.within(Manner::Unrecorded, &mut delete) } else { delete(process) }
    }
    if is_remote(source) {
        let download = Text::unknown(Flow::remote(Remote::Download));
        if existing == Existing::Kept {
            process.add_to(&landing, &download, Adding::InPlace)
        } else {
            process.write(&landing, &download)
        }
        if is_tree {
            process.change(Change::Write, &landing, Follow::All, Reach::Inside);
        }
    } else if is_tree && !excluded.is_empty() {
        let top = process.resolve(source, Follow::All);
        process.make_directory(&landing);
        let mut files = Vec::new();
        let is_complete = process.walk(&top, Follow::Parents, &mut |_, relative, _, kind| {
            let wanted = !is_excluded(excluded, relative);
            files.extend(
                (wanted && kind != Kind::Directory).then(|| landing.with(path::join(&landing, relative)).picked()),
            );
            wanted
        });
        if !is_complete {
            process.change(
                Change::Write,
                &landing.with(path::join(&landing, &FRESH.to_string())),
                Follow::All,
                Reach::Entry,
            );
        }
        for file in process.gather(files, MOST_WORDS) {
            process.make_directory(&file.with(path::parent(&file)));
            process.copy(
                &source.with(path::join(&top, file[landing.len()..].trim_start_matches('/'))),
                &file,
                Copying::Entry,
                existing,
            );
        }
    } else if is_tree && is_filtered(call) {
        // Some files may be left out, so none is sure to be saved.
        process.within(Manner::Optional, &mut |process| process.copy(source, &landing, Copying::Tree, existing));
    } else {
        process.copy(source, &landing, if is_tree { Copying::Tree } else { Copying::Content }, existing);
    }
}

/// Removes from a mirror what its source does not have.
fn delete_extra(process: &mut dyn Process<'_>, call: &Call<'_>, source: &Text, mirror: &Text, excluded: &[&Text]) {
    let top = process.resolve(mirror, Follow::All);
    let mut extra = Vec::new();
    let complete = process.walk(&top, Follow::Parents, &mut |process, relative, real, _| {
        let spared = is_excluded(excluded, relative) && !call.has(DELETE_EXCLUDED);
        let kept = relative.is_empty() || (!is_remote(source) && exists(process, &path::join(source, relative)));
        if !kept && !spared {
            extra.push(mirror.with(real.clone()).picked());
        }
        kept && !spared
    });
    extra.extend((!complete).then(|| mirror.with(path::join(mirror, &ANY.to_string())).picked()));
    process.gather(extra, MOST_WORDS).iter().for_each(|file| process.delete(file, Reach::Tree));
}
