//! The shells whose language is ours: `bash`, `sh`, `zsh`, `dash` and `ksh`.

use crate::process::{Circumstance, Conduct, Language, Process, ShellCode};
use crate::programs::common::files::exists;
use crate::programs::common::shells::from_input;
use crate::programs::row::row;
use crate::programs::{Call, Row};
use crate::syntax::Dialect;

pub const ROWS: &[Row] = &[
    row("bash rbash", "bash -ec 'rm notes.txt'")
        .takes_secrets()
        .model(|process, call| start(process, call, Language::One(Dialect::Bash))),
    row("sh ash hush yash sh.distrib", "echo 'rm notes.txt' | sh").takes_secrets().model(sh),
    row("zsh rzsh", "zsh -c 'echo x >! build/out'")
        .takes_secrets()
        .model(|process, call| start(process, call, Language::One(Dialect::Zsh))),
    row("dash posh", "dash -c '((rm notes.txt))'").takes_secrets().model(dash),
    row("ksh mksh lksh pdksh oksh rksh rmksh rlksh mksh-static", "ksh -c 'rm notes.txt'")
        .takes_secrets()
        .model(|process, call| start(process, call, Language::One(Dialect::Ksh))),
];

fn start(process: &mut dyn Process<'_>, call: &Call<'_>, language: Language) {
    let (mut rest, mut letters) = (&call.arguments[1..], String::new());
    while let [word, tail @ ..] = rest
        && word.starts_with(['-', '+'])
    {
        rest = tail;
        match &**word {
            "-" | "--" => break,
            "--rcfile" | "--init-file" => {
                rest.split_off_first()
                    .into_iter()
                    .for_each(|file| process.start_shell(language, ShellCode::File(file), &[]));
            }
            "--emulate" => drop(rest.split_off_first()),
            "--posix" => process.declare(Conduct::ShellOption("posix", true)),
            "--cmdline" => letters.push('c'),
            long if long.starts_with("--") => {}
            cluster => {
                letters.extend(cluster.strip_prefix('-').or(cluster.contains('c').then_some("c")));
                for _ in cluster.matches(['o', 'O']) {
                    rest.split_off_first()
                        .into_iter()
                        .for_each(|name| process.declare(Conduct::ShellOption(name, word.starts_with('-'))));
                }
            }
        }
    }
    if letters.contains(['x', 'v']) {
        process.declare(Conduct::ShellOption("xtrace", true));
    }
    if letters.contains('N') {
        process.declare(Conduct::ShellOption("autopushd", true));
    }
    if letters.contains('P') {
        process.declare(Conduct::ShellOption("physical", true));
    }
    match rest {
        _ if letters.contains('n') && !letters.contains('i') => {}
        [text, arguments @ ..] if letters.contains('c') => {
            process.start_shell(language, ShellCode::Text(text), arguments)
        }
        // ksh93 runs an operand that is no file as a command.
        [text, ..] if language == Language::One(Dialect::Ksh) && text.contains(' ') && !exists(process, text) => {
            process.start_shell(language, ShellCode::Text(text), &[]);
        }
        [file, ..] if !letters.contains('s') => process.start_shell(language, ShellCode::File(file), rest),
        _ => from_input(process, language, &[&call.arguments[..1], rest].concat()),
    }
}

fn dash(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let is_installed = process.holds(Circumstance::InstalledShell { program: &call.arguments[0], name: "dash" });
    start(process, call, if is_installed { Language::InstalledDash } else { Language::One(Dialect::Posix) });
}

fn sh(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let is_installed = process.holds(Circumstance::InstalledShell { program: &call.arguments[0], name: "sh" });
    start(process, call, if is_installed { Language::InstalledSh } else { Language::Sh });
}
