//! `tar`.

use crate::effect::Reach;
use crate::loss::Existing;
use crate::process::{Detail, Follow, Manner, Process, StartedShell};
use crate::programs::common::archives::{Packing, extract};
use crate::programs::common::sed_script::substituted;
use crate::programs::common::streams::{listed_in, read_all};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::regex::Flavour;
use crate::text::{ANY, Text};

const VALUED_LETTERS: &str = "bCfFgHIKLNTVX";
const TAR: Row = row("tar", "")
    .options(&[
        ("-I= -F= --use-compress-program= --info-script= --new-volume-script= --rsh-command=", Role::Script),
        ("-g= --listed-incremental= --index-file= --volno-file=", Role::Log),
    ])
    .flags(&[
        CHECKPOINT_ACTION, FILE, ADD_FILE, FILES_FROM, DIRECTORY, CREATE, MODIFY, EXCLUDE, REMOVE_FILES, EXTRACT,
        TO_STDOUT, TO_COMMAND, KEEP_OLD_FILES, ABSOLUTE_NAMES, TRANSFORM, STRIP_COMPONENTS,
    ])
    .also(
        "-t -b= -H= -K= -L= -N= -V= -X= --list --exclude-from= --owner= --group= --mode= --mtime= --format= \
           --checkpoint?",
    );

const CHECKPOINT_ACTION: Flag = Flag::new("--checkpoint-action=");
const FILE: Flag = Flag::new("-f= --file=");
const ADD_FILE: Flag = Flag::new("--add-file=");
const FILES_FROM: Flag = Flag::new("-T= --files-from=");
const DIRECTORY: Flag = Flag::new("-C= --directory=");
const CREATE: Flag = Flag::new("-c --create");
const MODIFY: Flag = Flag::new("-r -u -A --append --update --concatenate --delete");
const EXCLUDE: Flag = Flag::new("--exclude=");
const REMOVE_FILES: Flag = Flag::new("--remove-files");
const EXTRACT: Flag = Flag::new("-x --extract --get");
const TO_STDOUT: Flag = Flag::new("-O --to-stdout");
const TO_COMMAND: Flag = Flag::new("--to-command=").role(Role::Script);
const KEEP_OLD_FILES: Flag = Flag::new("-k --keep-old-files --skip-old-files");
const ABSOLUTE_NAMES: Flag = Flag::new("-P --absolute-names");
const TRANSFORM: Flag = Flag::new("--transform= --xform=");
const STRIP_COMPONENTS: Flag = Flag::new("--strip-components=");

const EXAMPLES: &str =
    "tar czf build/a.tgz src\ntar cf - src | tar xf - -C build\ntar cf build/a.tar --remove-files notes.txt";

pub const ROWS: &[Row] = &[row("tar gtar bsdtar", EXAMPLES).starts(StartedShell::Users).model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if !process.spend(call.arguments.get(1).map_or(0, |letters| letters.len() / 2)) {
        return;
    }
    let arguments = modern(call.arguments);
    let call = Call::parse(&TAR, &arguments);
    call.with_role(Role::Script).for_each(|text| process.run_in_shell(text));
    call.with_role(Role::Log).for_each(|log| process.write(log, &Text::new(ANY)));
    for action in call.values(CHECKPOINT_ACTION) {
        action.strip_prefix("exec=").into_iter().for_each(|command| process.run_in_shell(&action.with(command)));
    }
    // The archive and the list are opened before any change of directory.
    let archive = call.value(FILE).filter(|file| &***file != "-");
    let archive = archive.map(|file| file.with(process.resolve(file, Follow::All)));
    let mut members = call.operands.clone();
    members.extend(call.values(ADD_FILE).cloned());
    call.values(FILES_FROM).for_each(|list| members.extend(listed_in(process, list)));
    call.values(DIRECTORY).for_each(|directory| process.enter(directory));
    if call.has([CREATE, MODIFY]) {
        let excluded: Vec<&Text> = call.values(EXCLUDE).collect();
        let mut packing = Packing::of(process, &members, &excluded);
        packing.rename(|name| renamed(&call, name).unwrap_or_default());
        packing.is_added = !call.has(CREATE);
        packing.write(process, archive.as_ref());
        for member in members.iter().filter(|_| call.has(REMOVE_FILES)) {
            // What is left out is not removed either.
            let mut delete = |process: &mut dyn Process<'_>| process.delete(member, Reach::Tree);
            if excluded.is_empty() { delete(process) } else { process.within(Manner::Unrecorded, &mut delete) }
        }
    } else if call.has(EXTRACT) && !call.has([TO_STDOUT, TO_COMMAND]) {
        let existing = if call.has(KEEP_OLD_FILES) { Existing::Kept } else { Existing::Replaced };
        extract(process, archive.as_ref(), &members, existing, |name| renamed(&call, name));
    } else if call.has(EXTRACT) {
        let content = read_all(process, archive.as_slice(), Detail::Flow);
        process.print(&content);
    } else {
        process.print(&Text::new(ANY));
    }
}

/// Rewrites `tar cf a` as `tar -c -f a`.
fn modern(arguments: &[Text]) -> Vec<Text> {
    let [program, letters, rest @ ..] = arguments else { return arguments.to_vec() };
    if letters.starts_with('-') {
        return arguments.to_vec();
    }
    let (mut rewritten, mut rest) = (vec![program.clone()], rest);
    for letter in letters.chars() {
        rewritten.push(letters.with(format!("-{letter}")));
        rewritten.extend(VALUED_LETTERS.contains(letter).then(|| rest.split_off_first().cloned()).flatten());
    }
    [&rewritten, rest].concat()
}

/// A member's name after `--transform` and `--strip-components`.
fn renamed(call: &Call<'_>, name: &str) -> Option<String> {
    let mut name = if call.has(ABSOLUTE_NAMES) { name } else { name.trim_start_matches('/') }.to_owned();
    for expression in call.values(TRANSFORM) {
        name = substituted(expression, &name, Flavour::Basic).unwrap_or_else(|| ANY.into());
    }
    let stripped = call.value(STRIP_COMPONENTS).and_then(|count| count.parse::<usize>().ok()).unwrap_or(0);
    name.splitn(stripped.saturating_add(1), '/').nth(stripped).map(str::to_owned)
}
