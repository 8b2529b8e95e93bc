//! `ed`, `vi` and other editors, driven by commands.

use crate::pattern;
use crate::process::{Adding, Detail, Process, StartedShell};
use crate::programs::common::files::{edit, note_emptied};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row, unknown};
use crate::text::{ANY, Text, is_among};

const CMD: Flag = Flag::new("-c= --cmd=");
const EVAL: Flag = Flag::new("--eval=");
const READ_ONLY: Flag = Flag::new("-R");
const VERBOSE: Flag = Flag::new("-V?");
/// The commands that take out every line.
const EMPTYING: &str = "%d ,d 1,$d %c ,c 1,$c %delete 1,$delete g/^/d g/./d g/.*/d ggdG";
/// Those that go back to a file which was opened before.
const SWITCHING: &str = "b bn bp bf bl buffer bnext bprevious n N next prev previous first last rew rewind argument";

pub const ROWS: &[Row] = &[
    row("ed red", "printf '1d\\nw\\n' | ed -s notes.txt")
        .takes_secrets()
        .starts(StartedShell::System)
        .also("-p=")
        .model(run),
    row("vim vi ex nvim view vim.tiny vim.basic", "ex -sc '1d|x' notes.txt")
        .takes_secrets()
        .options(&[("-W=", Role::Log), ("-w= --startuptime= --log=", Role::Edit)])
        .flags(&[CMD, READ_ONLY, VERBOSE])
        .also("-S= -u= -i= -T=")
        .model(run),
    row("nano pico emacs micro", "emacs --batch notes.txt --eval '(save-buffer)'")
        .flags(&[EVAL])
        .also("-f= -l= --funcall= --load=")
        .model(run),
];

/// An editor may change any file that it opens, and in batch mode its commands name more.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let (commands, mut files): (Vec<Text>, Vec<Text>) =
        call.operands.iter().cloned().partition(|word| word.starts_with('+'));
    let mut script = process.input(Detail::Exact);
    for command in commands.iter().chain(call.values([CMD, EVAL])) {
        script.push(&command.with(format!("\n{}", command.trim_start_matches('+'))));
    }
    // Only ed and vi take their commands from standard input.
    let mut saves = call.row.name() == "nano"
        || script.trim().is_empty() && !call.has(READ_ONLY) && call.name() != "view"
        || script.contains(ANY);
    let (mut prints, mut renamed) = (false, None);
    // `-V` takes a level, and then a file for its messages.
    for log in call.values(VERBOSE) {
        process.add_to(&log.with(log.trim_start_matches(|c: char| c.is_ascii_digit())), &Text::new(ANY), Adding::AtEnd);
    }
    // ed takes a backslash as it is, and vi as a quote.
    let named = |file: &str| script.with(if call.row.name() == "ed" { file.into() } else { pattern::unescape(file) });
    // The files that a command may be for, and those that have had every line taken out.
    let (mut open, mut emptied) = (0..files.len(), vec![false; files.len()]);
    for line in script.split(['\n', '|']) {
        if is_among(line.trim().trim_start_matches(':'), EMPTYING) {
            emptied[std::mem::take(&mut open)].fill(true);
        }
        let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || " :,$%.".contains(c));
        let line = line.strip_prefix("silent").map_or(line, |rest| rest.trim_start_matches(['!', ' ']));
        let (verb, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
        let argument = rest.trim_start_matches(['!', '>', ' ']);
        if (is_among(verb, SWITCHING) || argument.starts_with('#')) && process.spend(files.len() / 64) {
            open = 0..files.len();
        }
        match verb {
            "" | "r" | "w" if rest.starts_with(if verb.is_empty() { "!" } else { " !" }) => {
                process.run_in_shell(&script.with(argument))
            }
            "w" | "W" | "wq" | "x" | "wa" | "wqa" | "xa" | "write" | "update" | "sav" | "saveas" | "ZZ" => {
                match argument {
                    "" if let Some(file) = &renamed => process.write(file, &Text::new(ANY)),
                    "" => saves = true,
                    file => {
                        let file = named(file);
                        match verb == "W" || rest.contains(">>") {
                            true => process.add_to(&file, &Text::new(ANY), Adding::AtEnd),
                            false => process.write(&file, &Text::new(ANY)),
                        }
                    }
                }
            }
            "p" | "print" | "n" | "l" => prints = true,
            "e" | "edit" if !argument.is_empty() && !argument.starts_with('#') => {
                (open, renamed) = (files.len()..files.len() + 1, None);
                files.push(named(argument));
                emptied.push(false);
            }
            "f" | "file" if !argument.is_empty() => renamed = Some(named(argument)),
            "r" | "read" => drop(unknown::hand(process, &script.with(argument))),
            _ if line.starts_with('(') || line.contains("call ") => {
                saves = true;
                line.split(['"', '\''])
                    .skip(1)
                    .step_by(2)
                    .for_each(|name| drop(unknown::hand(process, &script.with(name))));
            }
            _ => {}
        }
    }
    // What was not followed may save under the new name.
    files.extend(renamed.filter(|_| saves));
    emptied.resize(files.len(), emptied.contains(&true));
    for (file, is_emptied) in files.iter().zip(emptied) {
        if prints || !saves {
            let content = process.read(file, Detail::Flow);
            process.print(&content);
        }
        if saves && is_emptied {
            note_emptied(process, file);
        }
        if saves {
            edit(process, file);
        }
    }
}
