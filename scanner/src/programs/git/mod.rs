//! git: the subcommands that discard work, rewrite a remote, skip hooks, run commands or name files.

mod config;
mod index;
mod worktree;

use super::models::patch::apply_diff;
use super::models::paths::print_lines;
use super::row::Role::{Danger, DryRun, Into, Log, Script, Write};
use super::row::{Role, Row, row};
use super::{Call, roles};
use crate::effect::Hazard::{DiscardWork, RewriteRemote, SkipHooks};
use crate::effect::{Reach, Route};
use crate::evaluate::Shell;
use crate::path;
use crate::text::{ANY, FRESH, Flow, Text, is_among};

/// Stands for a file, in what flows from git's own store.
const REPOSITORY: &str = "the repository";
const SKIPS_HOOKS: (&str, Role) = ("--no-verify", Danger(SkipHooks));
/// Variables whose value git runs as a command.
const COMMAND_VARIABLES: &[&str] = &[
    "GIT_EDITOR",
    "GIT_SEQUENCE_EDITOR",
    "GIT_PAGER",
    "GIT_EXTERNAL_DIFF",
    "GIT_SSH_COMMAND",
    "GIT_ASKPASS",
    "EDITOR",
    "VISUAL",
    "PAGER",
];

#[rustfmt::skip]
const SUBCOMMANDS: &[Row] = &[
    row("diff show log blame annotate cat-file whatchanged diff-tree diff-files diff-index range-diff", "")
        .options(&[("--output=", Write), ("--stat? --name-only --name-status --numstat --shortstat --quiet --oneline -s", Role::Summarise)])
        .also("-S= -G= -L= -n= -p --grep= --author= --format= --patch --no-index").model(show),
    row("commit", "").options(&[("-n --no-verify", Danger(SkipHooks)), ("--dry-run", DryRun)])
        .also("-m= -F= -C= -c= -t= -u? -S? --message= --file= --author= --date= --fixup= --squash= --trailer= --no-edit"),
    row("checkout", "").options(&[("-f --force", Danger(DiscardWork))]).also("-b= -B= -p --orphan= --ours --theirs --patch --pathspec-from-file=").model(worktree::checkout),
    row("restore", "").also("-s= -S -W -p --patch --source= --staged --worktree --pathspec-from-file=").model(worktree::restore),
    row("switch", "").options(&[("-f --force --discard-changes", Danger(DiscardWork))]).also("-c= -C= --create= --force-create="),
    row("reset", "").options(&[("--hard --merge", Danger(DiscardWork))]),
    row("clean", "").options(&[("-n --dry-run", DryRun)]).also("-e= --exclude=").model(|shell, _| shell.hazard(DiscardWork, "git clean")),
    row("stash", "").options(&[("-a --all", Danger(DiscardWork))]).also("-m= --message=").model(|shell, call| discards_on(shell, call, "drop clear")),
    row("reflog", "").options(&[("-n --dry-run", DryRun)]).model(|shell, call| discards_on(shell, call, "expire delete")),
    row("branch", "").options(&[("-D", Danger(DiscardWork))]).also("-d -f -m -M -C -u= --move --delete --force --show-current").model(branch),
    row("push send-pack", "").options(&[("--force -f --mirror --delete -d --prune", Danger(RewriteRemote)), SKIPS_HOOKS, ("-n --dry-run", DryRun), ("--receive-pack= --exec=", Script)])
        .also("-o= --push-option= --repo= --force-with-lease? --force-if-includes").model(push),
    row("merge pull am cherry-pick revert", "").options(&[SKIPS_HOOKS, ("--upload-pack=", Script)]).also("-m= -s= -X= -F="),
    row("rebase", "").options(&[SKIPS_HOOKS, ("-x= --exec=", Script)]).also("-s= -X= --onto="),
    row("fetch ls-remote", "").options(&[("--upload-pack=", Script)]).model(fetch),
    row("clone", "").options(&[("-u= --upload-pack=", Script), ("--separate-git-dir=", Into)]).also("-b= -o= -c= -j= --branch= --origin= --depth= --config= --reference= --filter=").model(clone),
    row("init", "").options(&[("--separate-git-dir=", Into)]).also("-b= --initial-branch= --template=").model(init),
    row("config", "").also("-f= -e -l -t= --file= --blob= --type= --default= --comment= --edit --list --get --get-all --get-regexp --get-urlmatch --unset --unset-all --remove-section --rename-section --global").model(config::config),
    row("rm", "").options(&[("-n --dry-run --cached", DryRun)]).also("-f --force").model(worktree::rm),
    row("mv", "").options(&[("-n --dry-run", DryRun)]).also("-f --force").model(worktree::mv),
    row("apply", "").options(&[("--check --stat --numstat --summary --cached", DryRun)]).also("-R -p= -C= --reverse --directory= --exclude= --include=").model(apply),
    row("archive", "").options(&[("-o= --output=", Write)]).also("--format= --prefix= --remote=").model(show),
    row("format-patch", "").options(&[("-o= --output-directory=", Into), ("--output=", Log)]),
    row("bundle", "").model(bundle),
    row("grep", "").options(&[("-O? --open-files-in-pager?", Script)]).also("--no-index --untracked -l --name-only").model(grep),
    row("ls-files", "").also("-x= -z --exclude=").model(worktree::ls_files),
    row("rev-parse", "").also("--show-toplevel --git-dir --absolute-git-dir --git-common-dir --git-path= --show-cdup --show-prefix").model(rev_parse),
    row("describe rev-list symbolic-ref merge-base hash-object", "").prints(super::row::Output::Line(FRESH)),
    row("worktree", "").also("-f -b= -B= --force").model(worktree::worktree),
    row("bisect submodule", "").options_first().model(runs_command),
    row("difftool mergetool", "").options(&[("-x= --extcmd=", Script)]),
    row("filter-branch filter-repo", "").options(&[("--tree-filter= --index-filter= --env-filter= --msg-filter= --commit-filter=", Script)])
        .model(|shell, _| shell.hazard(DiscardWork, "rewriting history")),
    row("checkout-index", "").also("-f --force --prefix=").model(worktree::checkout_index),
    row("read-tree", "").options(&[("--reset", Danger(DiscardWork))]),
    row("update-ref", "").options(&[("-d", Danger(DiscardWork))]).also("-m= --stdin").model(update_ref),
    row("merge-file", "").options(&[("-p --stdout", DryRun)]).also("-L=").operands(&[Role::Edit, Role::Text]),
];

pub fn git(shell: &mut Shell<'_>, call: &Call<'_>) {
    let Some(verb) = call.operands.first() else { return };
    shell.complain_about(verb);
    call.values("--work-tree").for_each(|directory| shell.enter(directory));
    for name in COMMAND_VARIABLES {
        if let Some(command) = shell.assigned(name) {
            shell.unset(name);
            shell.run_in_shell(&command);
        }
    }
    let runs_hooks = is_among(verb, "commit push merge rebase am");
    if runs_hooks && shell.assigned("HUSKY").is_some_and(|value| &*value == "0") {
        shell.hazard(SkipHooks, "HUSKY=0");
    }
    if config::overrides(shell, call) {
        return;
    }
    match SUBCOMMANDS.iter().find(|row| is_among(verb, row.names)) {
        Some(row) => roles::apply(shell, &Call::parse(row, &call.operands)),
        None if crate::text::is_open(verb) => shell.unknown_code(verb, crate::effect::Cause::Program),
        None => shell.print(&Text::opaque(Flow::default())),
    }
}

fn discards_on(shell: &mut Shell<'_>, call: &Call<'_>, verbs: &str) {
    if let Some(verb) = call.operands.first().filter(|verb| is_among(verb, verbs)) {
        shell.hazard(DiscardWork, format!("git {} {}", call.name(), verb.value));
    }
}

fn branch(shell: &mut Shell<'_>, call: &Call<'_>) {
    if call.has("-d --delete") && call.has("-f --force") {
        shell.hazard(DiscardWork, "git branch --delete --force");
    }
    if let Some(name) =
        call.operands.last().filter(|_| call.has("-M -C") || (call.has("-m --move") && call.has("-f --force")))
        && is_other_branch(shell, name, call.operands.first().filter(|_| call.operands.len() > 1))
    {
        shell.hazard(DiscardWork, format!("git branch -M over {}", name.value));
    }
    shell.print(&Text::new(if call.has("--show-current") { FRESH } else { ANY }));
}

/// Whether the branch `name` exists, and is not the one that is `renamed`, or else the current one.
fn is_other_branch(shell: &mut Shell<'_>, name: &str, renamed: Option<&Text>) -> bool {
    let top = index::top_level(shell);
    let Some(directory) = index::git_directory(shell, &top) else { return true };
    let reference = format!("refs/heads/{name}");
    let mut lists =
        |file: &str| shell.content(&path::join(&directory, file), true).lines().any(|line| line.ends_with(&reference));
    let (is_same, is_packed) =
        (renamed.map_or_else(|| lists("HEAD"), |renamed| &**renamed == name), lists("packed-refs"));
    !is_same && (is_packed || shell.exists(&path::join(&directory, &reference)))
}

fn update_ref(shell: &mut Shell<'_>, call: &Call<'_>) {
    let orders = if call.has("--stdin") { shell.input(true) } else { Text::default() };
    if orders.contains(ANY) || orders.lines().any(|line| line.starts_with("delete")) {
        shell.hazard(DiscardWork, "git update-ref --stdin");
    }
}

fn push(shell: &mut Shell<'_>, call: &Call<'_>) {
    if let Some(refspec) =
        call.operands.iter().skip(1).find(|refspec| refspec.starts_with(['+', ':']) && refspec.len() > 1)
    {
        shell.hazard(RewriteRemote, format!("git push {}", refspec.value));
    }
    fetch(shell, call);
}

fn fetch(shell: &mut Shell<'_>, call: &Call<'_>) {
    for word in &call.operands {
        let secret = Flow { secret: word.flow.secret.clone(), ..Flow::default() };
        shell.send(Route::Client, super::models::network::named_host(word), &secret, word);
    }
}

fn clone(shell: &mut Shell<'_>, call: &Call<'_>) {
    fetch(shell, call);
    let directory = match &call.operands[..] {
        [_, directory] => directory.clone(),
        [url] => url.with(path::base_name(url).trim_end_matches(".git").replace(ANY, &FRESH.to_string())),
        _ => return,
    };
    // git refuses a directory that has anything in it.
    if !shell.exists(&directory) {
        shell.change(crate::effect::Change::Write, &directory, crate::evaluate::Follow::All, Reach::Tree);
        shell.make_directory(&directory);
    }
}

fn init(shell: &mut Shell<'_>, call: &Call<'_>) {
    let top = call.operands.first().cloned().unwrap_or_else(|| Text::new("."));
    shell.make_directory(&top.with(path::join(&top, ".git")));
    // A template brings its own hooks.
    for template in call.values("--template") {
        shell.copy(template, &top.with(path::join(&top, ".git")), crate::evaluate::Copying::Tree);
    }
}

/// Prints from the repository. A secret shows only where it is named.
fn show(shell: &mut Shell<'_>, call: &Call<'_>) {
    let mut output = Text::unknown(Flow::default());
    if !call.has_role(Role::Summarise) && (call.name() != "log" || call.has("-p --patch")) {
        // Two paths outside the repository are compared as files.
        let are_files = call.has("--no-index")
            || matches!(&call.operands[..], [a, b] if a.starts_with("/dev/") || b.starts_with("/dev/"));
        output.flow.file = (!are_files).then(|| REPOSITORY.into());
        for operand in call.operands.iter().filter(|operand| !operand.starts_with(':') || !operand.contains(['!', '(']))
        {
            let real = shell.resolve(operand.rsplit(':').next().unwrap_or_default(), crate::evaluate::Follow::All);
            output.flow.add(&shell.content(&real, false).flow);
        }
    }
    roles::print_or_write(shell, call.with_role(Role::Write), &output);
}

fn bundle(shell: &mut Shell<'_>, call: &Call<'_>) {
    if let [verb, file, ..] = &call.operands[..]
        && &**verb == "create"
    {
        let content = Text::unknown(Flow { file: Some(REPOSITORY.into()), ..Flow::default() });
        roles::print_or_write(shell, [file].into_iter(), &content);
    }
}

fn grep(shell: &mut Shell<'_>, call: &Call<'_>) {
    // Secrets are seldom tracked, so only a search beyond the index, or for names, is followed.
    if call.has("--no-index --untracked -l --name-only") {
        let arguments = call.arguments[1..].iter().filter(|word| &***word != "--");
        return shell.run(
            &[Text::new("grep"), Text::new("-r"), Text::new("--exclude-dir=.git")]
                .into_iter()
                .chain(arguments.cloned())
                .collect::<Vec<_>>(),
        );
    }
    shell.print(&Text::unknown(Flow { file: Some(REPOSITORY.into()), ..Flow::default() }));
}

fn apply(shell: &mut Shell<'_>, call: &Call<'_>) {
    let diff = roles::read_all(shell, &call.operands, true, false);
    if call.has("-R --reverse") && diff.flow.file.as_deref() == Some(REPOSITORY) {
        shell.hazard(DiscardWork, "git apply --reverse");
    }
    call.values("--directory").for_each(|directory| shell.enter(directory));
    apply_diff(shell, &diff, call.value("-p").map_or(Some(1), |count| count.parse().ok()));
}

fn rev_parse(shell: &mut Shell<'_>, call: &Call<'_>) {
    let top = index::top_level(shell);
    let line = match call.value("--git-path") {
        Some(inside) => path::join(&top, &path::join(".git", inside)),
        None if call.has("--git-dir --absolute-git-dir --git-common-dir") => path::join(&top, ".git"),
        None if call.has("--show-toplevel") => top,
        None if call.has("--show-cdup") => top + "/",
        None if call.has("--show-prefix") => ANY.into(),
        None => FRESH.into(),
    };
    print_lines(shell, [Text::new(line)], '\n');
}

fn runs_command(shell: &mut Shell<'_>, call: &Call<'_>) {
    match &call.operands[..] {
        [verb, command @ ..] if &**verb == "run" => shell.run(command),
        [verb, command @ ..] if &**verb == "foreach" => {
            shell.enter(&FRESH.to_string());
            shell.run_in_shell(&Text::join(
                &command[command.iter().take_while(|word| word.starts_with('-')).count()..],
                " ",
            ));
        }
        [verb, rest @ ..] if &**verb == "deinit" && rest.iter().any(|word| is_among(word, "-f --force")) => {
            shell.hazard(DiscardWork, "git submodule deinit --force");
        }
        _ => {}
    }
}
