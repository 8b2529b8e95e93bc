//! git: the subcommands that discard work, rewrite a remote, skip hooks, run commands or name files. Each that
//! needs code has a file here.

mod pathspecs;
mod place;
mod references;
mod restoring;
mod secrets;
mod settings;
mod switching;

use crate::effect::Cause;
use crate::effect::Hazard::{DiscardWork, SkipHooks};
use crate::process::{Process, Report, StartedShell};
use crate::programs::common::environment::assigned;
use crate::programs::row::{Output, row};
use crate::programs::table::listed;
use crate::programs::{Call, Role, Row, roles};
use crate::text::{ANY, FRESH, Flow, Text, is_among, is_open};
use place::{GIT_DIR, GLOB_PATHSPECS, ICASE_PATHSPECS, LITERAL_PATHSPECS, NOGLOB_PATHSPECS, WORK_TREE};
use settings::{CONFIG_ENV, SETTING};

listed! {
    add,
    apply,
    bisect,
    branch,
    bundle,
    checkout,
    checkout_index,
    clean,
    clone,
    commit,
    config,
    diff,
    fetch,
    grep,
    init,
    ls_files,
    merge,
    merge_file,
    mv,
    push,
    read_tree,
    reflog,
    reset,
    restore,
    rev_parse,
    rm,
    sparse_checkout,
    stash,
    submodule,
    switch,
    tag,
    update_index,
    update_ref,
    worktree,
}

/// The subcommands that only look, besides those with a row. No alias can take the name of a subcommand.
pub const OTHERS: &str =
    "status remote shortlog ls-tree for-each-ref show-ref name-rev check-ignore count-objects version help";
/// Variables whose value git runs as a command.
const COMMAND_VARIABLES: &[&str] = &[
    "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_PAGER", "GIT_EXTERNAL_DIFF", "GIT_SSH_COMMAND", "GIT_ASKPASS", "EDITOR",
    "VISUAL", "PAGER",
];

pub const ROWS: &[Row] =
    &[row("git", "git diff --no-index --output=build/out notes.txt data.csv\ngit -C build config -f out a.b c")
        .takes_secrets()
        .starts(StartedShell::System)
        .options_first()
        .options(&[("-C=", Role::Enter)])
        .flags(&[
            GIT_DIR, WORK_TREE, LITERAL_PATHSPECS, NOGLOB_PATHSPECS, GLOB_PATHSPECS, ICASE_PATHSPECS, SETTING,
            CONFIG_ENV,
        ])
        .also("--namespace= --exec-path?")
        .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let Some(verb) = call.operands.first() else { return };
    process.complain_about(verb);
    place::enter(process, call);
    for name in COMMAND_VARIABLES {
        if let Some(command) = assigned(process, name) {
            process.set_variable(name, None);
            process.run_in_shell(&command);
        }
    }
    let runs_hooks = is_among(verb, "commit push merge rebase am");
    if runs_hooks && assigned(process, "HUSKY").is_some_and(|value| &*value == "0") {
        process.report(Report::Hazard(SkipHooks, "HUSKY=0"));
    }
    if settings::overrides(process, call) {
        return;
    }
    match subcommand(verb) {
        Some(row) => {
            let mut own = Call::parse(row, &call.operands);
            process.spend(own.unknown.len() * own.options.len() / 16);
            own.apply_negations();
            let asks_for_help = |(_, word): &(_, &Text)| {
                &***word == "--help" || (&***word == "-h" && !is_among(verb, "grep ls-remote"))
            };
            if own.unknown.iter().any(asks_for_help) && !is_among(verb, "submodule bisect rev-parse") {
                process.print(&Text::new(ANY))
            } else {
                roles::apply(process, &own)
            }
        }
        None if is_open(verb) => process.report(Report::UnknownCode(verb, Cause::Program)),
        None => process.print(&Text::opaque(Flow::default())),
    }
}

pub fn subcommand(name: &str) -> Option<&'static Row> {
    LISTED.iter().copied().flatten().chain(PLAIN).find(|row| is_among(name, row.names))
}

/// git installs each subcommand as a program too, such as `git-reset`.
pub fn by_own_name(name: &str) -> Option<&'static Row> {
    const ROW: Row = row("git", "").takes_secrets().starts(StartedShell::System).model(|process, call| {
        let verb = call.arguments[0].with(call.name().trim_start_matches("git-"));
        process.run(&[&[call.arguments[0].with("git"), verb], &call.arguments[1..]].concat());
    });
    subcommand(name.strip_prefix("git-")?).map(|_| &ROW)
}

/// The subcommands that need no code.
const PLAIN: &[Row] = &[
    row("format-patch", "").options(&[("-o= --output-directory=", Role::Into), ("--output=", Role::Log)]),
    row("describe rev-list symbolic-ref merge-base hash-object", "").prints(Output::Line(FRESH)),
    row("difftool mergetool", "").options(&[("-x= --extcmd=", Role::Script)]),
    row("filter-branch filter-repo", "")
        .options(&[("--tree-filter= --index-filter= --env-filter= --msg-filter= --commit-filter=", Role::Script)])
        .model(|process, _| process.report(Report::Hazard(DiscardWork, "rewriting history"))),
];
