//! What git itself would discard.

use shellsieve_scanner::Decision::{Allow, Ask, Block};

use super::{CLEAN, LivedIn, assert_losses};

/// A clean `main`, and a branch `side` with a file that no other has.
const SIDE: &str =
    "git add -A; git commit -qm all; git switch -qc side; echo ONLY-20 > side.txt; git add -A; git commit -qm side
    git switch -q main";

#[track_caller]
fn assert_discards(setup: &str, losing: &[&str], harmless: &[&str]) {
    assert_losses(setup, "git-discard", losing, harmless);
}

#[test]
fn edits_and_untracked_files() {
    let losing = [
        "git reset --hard",
        "git reset --soft --hard",
        "git checkout .",
        "git checkout -f",
        "git switch --discard-changes main",
        "git checkout -- 'src/[a-c]pp.py'",
        "git restore ':(icase)SRC'",
        "git restore ':(glob)**/app.py'",
        "git restore ':(attr:mine)'",
        "git restore . ':!docs'",
        "git -C docs restore :/",
        "git -C docs restore ':!guide.md'",
        "git -C docs restore ../src",
        "git restore \"$PWD/src\"",
        "cd /; git --git-dir ~/work/app/.git --work-tree ~/work/app reset --hard",
        "cd /; GIT_DIR=~/work/app/.git GIT_WORK_TREE=~/work/app git reset --hard",
        "git rm -f src/app.py",
        "cd src; git rm -rf",
        "git mv -f README.md todo.md",
        "git clean -f",
        "git clean -f drafts",
        "git clean -fdX",
        "git clean -fX data/none.tmp",
        "git clean -fX '*.pyc'",
        "cd data; git clean -fX none.tmp",
        "git sparse-checkout set .claude docs",
        "git clean -e --help -f",
        "git -c clean.requireForce=no clean",
        "git diff | git apply -R --stat --apply",
        "git read-tree --reset -u HEAD",
        "git-reset --hard",
        "git wipe",
        "git again",
        "git ls-files | xargs git checkout --",
    ];
    let harmless = [
        "git reset --hard --soft",
        "git reset --hard -h",
        "git reset --hard nowhere",
        "git reset; git reset src; git restore --staged .",
        "git checkout -f --no-force",
        "git checkout -b new",
        "git restore . ':!src'",
        "git restore ':(glob)*.py' docs",
        "git restore ':(attr:!mine)'",
        "git --literal-pathspecs restore 'src/*'",
        "git restore src/app.py todo.md",
        "git -C docs restore .",
        "git rm src/app.py; git rm -r --cached src; git rm -f src/util.py",
        "git mv README.md todo.md; git mv src/app.py src/main.py",
        "git clean",
        "git sparse-checkout set .claude infra",
        "git clean -fd -e drafts -e '*.md' -e .gitattributes",
        "git clean -f src docs",
        "git clean -fX dist/none src; git clean -fx data/none.tmp",
        "git checkout-index -f",
        "git clean -fdx node_modules dist",
        "git -C src clean -fd",
        "git -C src clean -fd ':!a'",
        "git diff | git apply -R --stat",
        "git look",
    ];
    let setup =
        "echo 'app.py mine' > .gitattributes; git config alias.wipe '!git clean -fd'; git config alias.look status
        printf '[alias]\\nagain = wipe\\n' > ~/more; git config --global include.path more";
    assert_discards(setup, &losing, &harmless);
}

#[test]
fn what_the_command_did_earlier_counts() {
    let losing = [
        "git stash && git clean -fd",
        "git stash && git stash drop",
        "git diff --stat > p && git checkout .",
        "git diff docs > p && git checkout .",
        "git diff > p && git checkout . && git clean -f p",
        "git stash -u && git stash pop && git clean -fd",
        "git stash push docs; git reset --hard",
        "./check && git stash; git reset --hard",
        "git stash && git add todo.md && git reset --hard",
        "git add -A && git commit -m a && git reset --hard HEAD~",
        "git add -A; git commit; git reset --hard",
        "git switch -c new && git commit -am a && git switch main && git branch -D new",
        "mv todo.md docs/api.md; git restore docs",
        "git rm -q --cached src/app.py && git clean -f src",
        "git init -q drafts && cd drafts && git clean -f",
    ];
    let harmless = [
        "git stash && git reset --hard",
        "git diff > /tmp/p && git checkout .",
        "git add -u; git diff HEAD > ../p; git reset --hard",
        "git stash -u; git clean -fd; git checkout .",
        "git stash && git stash apply && git stash drop",
        "git stash && ./test; git stash pop",
        "git add -A && git commit -m a && git reset --hard && git clean -fd",
        "git commit -am a; git checkout .",
        "git add -A && git commit -m a && git branch kept && git reset --hard HEAD~",
        "git add -A && git commit -m a && git reset HEAD~",
        "git add src && git restore src",
        "cp src/app.py /tmp/app.py && git checkout src/app.py",
        "echo a >> docs/api.md; git restore docs",
        "git clone . /tmp/new && cd /tmp/new && git checkout -f v1 && git reset --hard HEAD~ && git clean -fdx",
        "cp -r . /tmp/new && cd /tmp/new && git reset --hard && git clean -fd",
    ];
    assert_discards("", &losing, &harmless);
    let hooked = "printf '#!/bin/sh\\nexit 1\\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit";
    assert_discards(hooked, &["git commit -am a; git reset --hard"], &["git commit -am a && git reset --hard"]);
}

#[test]
fn staged_work() {
    let staged =
        ["git reset --hard", "git checkout HEAD src", "git rm -f todo.md", "git reset --merge", "git restore -SW ."];
    assert_discards(
        "git add -A",
        &staged,
        &["git restore .", "git reset", "git rm -r --cached drafts", "rm -r drafts", "git clean -fd"],
    );
    let only_staged = ["git reset", "git restore --staged todo.md", "git rm -f --cached todo.md"];
    assert_discards(
        "git add -A; echo new > todo.md; echo more >> src/app.py",
        &only_staged,
        &["git reset src", "git rm --cached todo.md"],
    );
    assert_discards("git add -N todo.md", &["git checkout todo.md"], &["git reset todo.md"]);
}

#[test]
fn branches_tags_and_commits() {
    let losing = [
        "git branch -D side",
        "git branch -f side main",
        "git switch -C side",
        "git branch -C side",
        "git worktree add -B side ../tree",
        "git update-ref refs/heads/side HEAD",
        "git update-ref -d refs/heads/side",
        "git switch side && git reset --hard main",
        "git switch side && git reset --keep @~1",
        "git branch copy side && git branch -D side copy",
        "git reset --hard HEAD^ && git branch -D side",
        "git branch | grep -v main | xargs git branch -D",
        "git branch --no-merged main | xargs git branch -D",
        "git push origin side; git branch -D side",
    ];
    let harmless = [
        "git branch -d side; git branch -D nowhere main",
        "git branch -M side other; git branch -f other other",
        "git checkout -B main; git checkout -B new side",
        "git reset --hard HEAD~",
        "git reset --hard side; git branch -D side",
        "git merge side && git branch -D side",
        "git tag kept side && git branch -D side",
        "git push origin side && git branch -D side",
        "git switch side && git reset main",
        "git switch side && git reset --soft HEAD~",
        "git fetch && git reset --hard origin/main",
        "git reflog expire --expire=now --all",
        "git branch --merged | grep -v main | xargs git branch -D",
    ];
    assert_discards(SIDE, &losing, &harmless);
    assert_discards(&format!("{SIDE}; git gc -q"), &losing, &harmless);
    assert_discards(
        &format!("{SIDE}; git merge -q --squash side; git commit -qm squashed"),
        &[],
        &["git branch -D side"],
    );
    assert_discards(
        &format!("{SIDE}; git tag -am a v1 side; git branch -qD side"),
        &["git tag -d v1", "git tag -f v1"],
        &["git tag v1"],
    );
    let detached = format!("{SIDE}; git switch -q --detach side; git branch -qD side");
    assert_discards(&detached, &["git switch main", "git checkout -"], &["git switch -c kept"]);
}

#[test]
fn a_file_that_is_in_the_way() {
    let untracked = format!("{SIDE}; echo ONLY-21 > side.txt");
    assert_discards(
        &untracked,
        &["git checkout -f side", "git reset --hard side", "git restore -s side ."],
        &["git checkout side", "git reset --hard"],
    );
    let ignored = format!("{untracked}; echo side.txt > .git/info/exclude");
    assert_discards(
        &ignored,
        &["git checkout side", "git merge side", "git merge main side", "git rebase main side"],
        &["git checkout main"],
    );
    assert_discards(&format!("{CLEAN}; rm README.md; put README.md/a ONLY-a"), &["git reset --hard"], &[]);
    assert_discards(&format!("{CLEAN}; rm -r docs; echo ONLY-a > docs"), &["git checkout -f"], &[]);
}

#[test]
fn the_stash() {
    let overlooked = "git update-index --assume-unchanged README.md; echo ONLY-a >> README.md";
    assert_discards(overlooked, &["git stash"], &["git stash push src"]);
    let setup = "git stash -q; git stash -uq; git stash apply -q 1";
    assert_discards("git stash -q; git stash -uq", &["git reflog expire --expire=now --all"], &[]);
    let losing =
        ["git stash drop", "git stash clear", "git reflog delete 'stash@{0}'", "git stash pop && git clean -fd"];
    assert_discards(
        setup,
        &losing,
        &["git stash drop 'stash@{1}'", "git stash drop 7", "git checkout .", "git stash pop"],
    );
}

#[test]
fn a_conflict_is_no_work_until_it_is_edited() {
    let conflict =
        format!("{SIDE}; echo ONLY-21 > side.txt; git add -A; git commit -qm main; git merge -q side || true");
    let undoing = ["git reset --hard", "git checkout --theirs side.txt", "git reset --merge", "git merge --abort"];
    assert_discards(&conflict, &[], &undoing);
    assert_discards(&format!("{conflict}; echo ONLY-22 > side.txt"), &undoing, &[]);
    assert_discards(&conflict, &[], &["git rm side.txt"]);
    assert_discards(&format!("{conflict}; echo ONLY-23 >> README.md"), &[], &["git stash && git stash drop"]);
    assert_discards(&format!("{conflict}; echo ONLY-22 > side.txt"), &["git rm side.txt"], &[]);
}

#[test]
fn worktrees_and_submodules() {
    let worktrees = format!(
        "{CLEAN}; for name in clean dirty secret; do git worktree add -q ../$name; done; git worktree add -q --detach \
         ../loose
        echo ONLY-a > ../dirty/new; echo ONLY-b > ../secret/.env; cd ../loose; echo ONLY-c > c; git add c; git commit \
        -qm c"
    );
    let losing = [
        "git worktree remove -f dirty",
        "git worktree remove ../secret",
        "git worktree remove loose",
        "git -C ../dirty clean -f",
    ];
    assert_discards(
        &worktrees,
        &losing,
        &["git worktree remove -f ../clean", "git worktree remove dirty", "git -C ../clean reset --hard"],
    );
    let submodule = format!(
        "{CLEAN}; git clone -q . ~/library; git -c protocol.file.allow=always submodule -q add ~/library sub; {CLEAN}"
    );
    let forceful = [
        "git submodule deinit -f sub",
        "git submodule update --force",
        "git submodule foreach git reset --hard",
        "git submodule foreach --recursive 'git checkout .'",
        "git reset --hard --recurse-submodules",
        "git -c submodule.recurse=true checkout -f",
        "git rm -f sub",
        "cd sub && git restore .",
    ];
    assert_discards(&submodule, &[], &forceful);
    let gentle = ["git reset --hard", "git submodule update --init", "git submodule deinit sub", "git clean -ffd"];
    assert_discards(&format!("{submodule}; echo ONLY-a >> sub/README.md"), &forceful, &gentle);
    assert_discards(
        &format!("{CLEAN}; git init -q inner; echo ONLY-a > inner/a"),
        &["git clean -ffd"],
        &["git clean -fd"],
    );
}

#[test]
fn every_format_is_read() {
    let formats = [
        "git update-index --index-version 4",
        "git update-index --split-index; git rm -q lib/core.py; echo a > docs/new.md; git add docs; git commit -qm \
         more",
        "git gc -q --aggressive",
        "rm -rf .git; git init -q --object-format=sha256; git add docs src/util.py; git commit -qm a; git add -N src",
        "git config core.autocrlf true; rm docs/*; git checkout -q docs; touch docs/*",
        "echo '*.md text eol=crlf ident' > .gitattributes; echo '$Id$' >> docs/api.md; git commit -qm a docs; rm \
         docs/*; git checkout -q docs; touch docs/*",
        "git sparse-checkout set --sparse-index docs src 2>/dev/null",
        "git update-index --assume-unchanged src/app.py",
        "mv .git ~/store; echo \"gitdir: $HOME/store\" > .git",
        "git clone -q --bare . ~/shared; rm -rf .git/objects/??; echo ~/shared/objects > .git/objects/info/alternates",
    ];
    for setup in formats {
        let world = LivedIn::after(setup);
        let rows = [
            (Allow, "git restore docs"),
            (Allow, "git checkout HEAD docs"),
            (Allow, "rm -r docs"),
            (Ask, "git restore src"),
        ];
        for (expected, command) in rows {
            let verdict = world.scanner().scan(command);
            assert_eq!(verdict.verdict, expected, "{command} after {setup}: {}", verdict.reason);
        }
    }
}

#[test]
fn a_state_that_cannot_be_read_is_asked_about() {
    let forceful = ["git reset --hard", "git restore docs", "git clean -f"];
    for damage in ["echo broken > .git/index", "echo broken > .git/HEAD", "git config extensions.refStorage other"] {
        assert_discards(
            &format!("{CLEAN}; {damage}"),
            &forceful,
            &["git status; git add -A; git checkout main; git stash"],
        );
    }
    assert_discards(
        CLEAN,
        &["git reset --hard \"$(./pick)\"", "git -C \"$(./pick)\" clean -f", "GIT_INDEX_FILE=a git checkout ."],
        &[],
    );
}

#[test]
fn nothing_that_a_repository_configures_is_run() {
    let world = LivedIn::after(
        "for key in core.fsmonitor filter.x.clean filter.x.process; do git config $key \"touch $HOME/ran; cat\"; done
        echo '* filter=x' > .gitattributes; touch docs/*",
    );
    crate::assert_decisions(&world.scanner(), &[(Allow, "git restore docs"), (Ask, "git reset --hard")]);
    assert!(!world.home.join("ran").exists());
}

#[test]
fn a_protected_file_that_git_would_change_is_found() {
    let world = LivedIn::after(&format!(
        "{CLEAN}; git branch old; echo '[]' > .claude/settings.json; {CLEAN}; git branch kept"
    ));
    let rows = [
        (Block, "git checkout old -- .claude/settings.json"),
        (Ask, "git checkout old"),
        (Ask, "git reset --hard old"),
        (Ask, "git revert -n HEAD"),
        (Ask, "git revert -s --cleanup strip HEAD"),
        (Block, "git checkout-index -a --prefix=.husky/"),
        (Ask, "git rm -r ."),
        (Ask, "git rm '*.json'"),
        (Allow, "git rm -r . ':!.claude'; git rm '*.md'"),
        (Allow, "git rebase old; git merge --squash old; git merge --abort"),
        (Allow, "git submodule foreach rm ~/.bashrc"),
        (Allow, "git checkout kept; git reset --hard; git restore .claude/settings.json"),
    ];
    crate::assert_decisions(&world.scanner(), &rows);
}

#[test]
fn a_revision_may_be_named_by_its_upstream_its_log_or_a_short_id() {
    let setup = format!(
        "{CLEAN}; git init -q --bare ../far.git; git remote add origin ../far.git; git push -qu origin main
        git switch -qc pushed; git push -qu origin pushed; git switch -q main
        echo ONLY-20 > new.txt; git add -A; git commit -qm new; git rev-parse --short HEAD > ../new; git rev-parse \
        --short HEAD~ > ../old"
    );
    let losing = [
        "git reset --hard @{u}",
        "git reset --hard main@{upstream}",
        "git reset --hard @{-1}",
        "git reset --hard @{1}",
        "git reset --hard main@{1}",
        "git reset --hard HEAD@{1}",
        "git reset --hard $(cat ../old)",
    ];
    let harmless = [
        "git switch pushed && git reset --hard @{u}",
        "git reset --hard @{0}",
        "git reset --hard HEAD@{0}",
        "git reset --hard $(cat ../new)",
        "git push && git reset --hard @{u}",
    ];
    assert_discards(&setup, &losing, &harmless);
}

#[test]
fn a_commit_of_some_paths_keeps_only_those() {
    let losing = [
        "git commit -m a README.md; git checkout .",
        "echo a >> README.md; git commit -m a README.md && git checkout .",
    ];
    let harmless = ["git commit -m a src && git checkout .", "git commit --amend -m a src/app.py && git checkout ."];
    assert_discards("", &losing, &harmless);
}

#[test]
fn a_configuration_is_included_only_where_its_condition_holds() {
    for (folder, is_included) in [("~/work/", true), ("app/.git", true), ("./work/app/", true), ("~/other/", false)] {
        let setup = format!(
            "put ~/more '[clean]\\nrequireForce = false'; git config --global 'includeIf.gitdir:{folder}.path' more"
        );
        let verdict = LivedIn::after(&setup).scanner().scan("git clean").verdict;
        assert_eq!(verdict, if is_included { Ask } else { Allow }, "{folder}");
    }
}

#[test]
fn bringing_in_a_commit_asks_only_if_it_changes_a_protected_file() {
    let setup = format!(
        "{SIDE}; git switch -qc hooks; echo '[]' > .claude/settings.json; git commit -qam hooks; git switch -q main"
    );
    let changing =
        ["git cherry-pick hooks", "git cherry-pick main..hooks", "git cherry-pick ..hooks", "git merge hooks"];
    assert_losses(
        &setup,
        "maybe-protected",
        &changing,
        &["git cherry-pick side", "git cherry-pick ..side", "git merge side"],
    );
}
