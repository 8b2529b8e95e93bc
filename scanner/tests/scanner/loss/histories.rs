//! git's less usual ways to name, move and bring together commits.

use super::assert_losses;

#[test]
fn a_merge_keeps_a_branch_unless_it_may_conflict() {
    let setup = "git add -A; git commit -qm all
        git switch -qc apart; echo 1 > a; git add a; git commit -qm a
        git switch -qc clash main; echo 2 >> README.md; git commit -qam b
        git switch -qc alike main; echo 3 >> README.md; echo 4 > b; git add -A; git commit -qm c
        git switch -q main; echo 3 >> README.md; git commit -qam d";
    assert_losses(
        setup,
        "git-discard",
        &[
            "git merge clash; git branch -D clash",
            r#"git merge "$(./pick)" && git branch -D apart"#,
            "git pull && git branch -D apart",
            "git cherry-pick clash; git reset --hard; git branch -D clash",
            "git update-ref refs/heads/apart 0000000000000000000000000000000000000000",
            "git update-ref HEAD HEAD~1 && git reset --hard && git branch -D alike",
            r"printf 'delete refs/heads/apart\0\0' | git update-ref -z --stdin",
            "./list | git update-ref --stdin",
            "git branch -M clash apart",
            "git branch -D @{-1}",
            r#"git checkout -B "$(./pick)""#,
        ],
        &[
            "git merge apart && git branch -D apart",
            "git merge alike && git branch -D alike",
            "git merge apart alike && git branch -D apart alike",
            "git cherry-pick apart && git branch -D apart",
            "git branch -d apart clash",
            "git branch -m clash apart",
            "git branch -M missing apart",
            "git branch -M apart main",
            "git branch apart main",
            "git checkout -b apart",
            r"printf 'start\ncreate refs/heads/apart HEAD\ncommit\n' | git update-ref --stdin",
        ],
    );
}

#[test]
fn a_revision_is_followed_or_asked_about() {
    let setup = "git add -A; git commit -qm all; git branch -q base; git branch -qu base
        echo 1 > a; git add a; git commit -qm a; git update-ref OLD_HEAD HEAD~1";
    assert_losses(
        setup,
        "git-discard",
        &[
            "git reset --hard 'HEAD^{commit}~1'",
            "git reset --hard @{u}",
            "git reset --hard OLD_HEAD",
            "git reset --hard :/all",
            "git reset --hard main...base",
            "git reset --hard 'main@{yesterday}'",
            "git reset --hard 'HEAD^{/all}'",
        ],
        &["git reset --hard 'HEAD^{}'", "git reset --hard OTHER_HEAD", "git reset --hard HEAD^2"],
    );
}

#[test]
fn a_remote_branch_keeps_what_was_pushed() {
    let setup = "git add -A; git commit -qm all; git remote add origin ../none
        git switch -qc work; echo 1 > a; git add a; git commit -qm a; git update-ref refs/remotes/origin/work HEAD
        git switch -qc own main; echo 2 > b; git add b; git commit -qm b; git switch -q main
        git update-ref refs/remotes/origin/theirs work; git branch -qD work";
    assert_losses(
        setup,
        "git-discard",
        &[
            "git branch -rD origin/work origin/theirs",
            "git push origin missing && git branch -D own",
            "git switch theirs && echo 2 > c && git branch -D own",
            "git switch theirs && git merge own --no-commit --abort; git branch -D own",
        ],
        &[
            "git branch -rD origin/work",
            "git push origin own && git branch -D own",
            "git switch theirs && git branch -rD origin/work origin/theirs",
        ],
    );
}

#[test]
fn the_way_back_leads_to_a_detached_head() {
    let setup = "git add -A; git commit -qm all; git switch -q --detach; git switch -q main
        echo 1 > a; git add a; git commit -qm a";
    assert_losses(setup, "git-discard", &["git checkout - && git branch -D main"], &["git checkout -"]);
}

#[test]
fn a_commit_that_may_be_refused_saves_nothing() {
    assert_losses(
        "git config commit.gpgsign true",
        "git-discard",
        &["git commit -qam a; git reset --hard"],
        &["git commit -qam a && git reset --hard"],
    );
    assert_losses(
        "git config --global --unset user.email",
        "git-discard",
        &["git commit -qam a; git reset --hard"],
        &[],
    );
    assert_losses(
        r"printf '#!/bin/sh\nexit 1\n' > .git/hooks/commit-msg; chmod +x .git/hooks/commit-msg",
        "git-discard",
        &["git commit -qam a; git reset --hard"],
        &[],
    );
    let setup =
        "printf '#!/bin/sh\\nexit 1\\n' > .git/hooks/prepare-commit-msg; chmod +x .git/hooks/prepare-commit-msg";
    assert_losses(setup, "git-discard", &["git commit -qam a; git reset --hard"], &[]);
}

#[test]
fn each_form_of_stash_takes_its_own_share() {
    let setup = "echo 1 > new; git add new; git stash -q -- new; echo 2 >> lib/core.py; git add lib/core.py";
    assert_losses(
        setup,
        "git-discard",
        &[
            "git stash drop stash",
            "git stash drop 'stash@{now}'",
            r#"git stash "$(./pick)""#,
            r#"git update-ref -d "refs/$(./pick)""#,
            "git stash -- lib && git checkout src",
            "git stash -p; git checkout src",
            "git stash pop && git reset --hard",
        ],
        &[
            "git stash save src && git reset --hard",
            "git stash -k && git checkout src",
            "git stash -u && git clean -fd",
            "git stash drop 5",
            "git reflog expire --expire=now refs/heads/main",
        ],
    );
}

#[test]
fn git_refuses_to_remove_or_replace_what_is_unsaved() {
    assert_losses(
        "echo 2 >> lib/core.py; git add lib/core.py; echo 1 > new; git add -N new",
        "git-discard",
        &[
            "git rm -f lib/core.py",
            "git mv -f README.md src/app.py",
            r#"git mv -f "$(./pick)" src/app.py"#,
            r#"git rm -f "$(./pick)""#,
            "git checkout '*.py'",
            "git checkout :/src",
            "git checkout-index -f src/app.py",
            "git add --refresh src && git checkout src; git checkout HEAD src",
            "echo c | git clean -i drafts",
            r#"git -C "$(./pick)" reset --hard"#,
        ],
        &[
            "git rm lib/core.py",
            "git rm --cached new",
            "git mv README.md src/app.py",
            "git mv -f todo.md src/app.py",
            "git mv README.md NEW.md",
            "git checkout-index -f README.md",
            "git clean -i drafts",
            "git reset -p",
            "git read-tree -m HEAD",
            r#"cd "$(mktemp -d)" && git reset --hard"#,
            "git init -q && git status",
        ],
    );
}

#[test]
fn a_patch_saves_only_what_it_holds_whole() {
    assert_losses(
        r"printf 'a\0b' > blob; git add blob; git commit -qm blob; printf 'a\0c' > blob",
        "git-discard",
        &[
            "git diff -w > /tmp/a.patch; git checkout src",
            "git diff > /missing/a.patch; git checkout src",
            "git diff > /tmp/a.patch; git checkout blob",
        ],
        &["git diff --no-color > /tmp/a.patch; git checkout src"],
    );
}

#[test]
fn a_worktree_goes_only_when_it_is_saved() {
    let setup =
        "git worktree add -q ../staged; echo 1 > ../staged/a; git -C ../staged add a; git worktree add -q ../clean";
    assert_losses(
        setup,
        "git-discard",
        &["git worktree remove -f ../staged", r#"git worktree remove -f "$(./pick)""#],
        &[
            "git worktree remove ../staged",
            "git worktree remove -f ../clean",
            "git worktree move ../staged ../moved",
            "git worktree lock ../staged",
            "git worktree add ../new && git worktree remove -f ../new",
        ],
    );
}

#[test]
fn another_worktrees_index_keeps_a_version() {
    let setup = "git worktree add -q ../other-tree; cp -r drafts ../other-tree; git -C ../other-tree add drafts";
    assert_losses(setup, "loss-sweep", &["rm -r drafts results"], &["rm -r drafts"]);
}

#[test]
fn gits_lists_name_what_a_sweep_takes() {
    assert_losses(
        "mkdir -p inner/x; git -C inner init -q; echo 1 > inner/x/a; git add -f debug.log",
        "loss-sweep",
        &[
            "git ls-files -o --directory --exclude-standard drafts | xargs rm -r",
            "git ls-files -oi --exclude-standard data | xargs rm",
            "git ls-files -o inner | xargs rm -rf",
            "git ls-files -oc src | xargs rm",
            "cd lib && git ls-files -o ../drafts | xargs rm",
        ],
        &[
            "git ls-files -oi --exclude-standard dist drafts | xargs rm",
            "git ls-files -ci --exclude-standard | xargs rm",
            "git ls-files -oi --directory --exclude-standard dist build | xargs rm -r",
            "git ls-files -o drafts",
        ],
    );
}

#[test]
fn what_is_free_goes_by_name_marker_or_place() {
    let setup = "mkdir -p a/{cmake-build-debug,made} b/build c/node_modules/.git d/objects e/refs
        echo 1 > a/cmake-build-debug/x
        echo 2 | tee a/made/{x,CACHEDIR.TAG} a/.DS_Store a/x.o a/x.log.2.gz
        echo 3 | tee c/node_modules/x d/HEAD e/HEAD";
    assert_losses(setup, "loss-sweep", &["rm -r c/node_modules", "rm -r d", "rm -r e"], &["rm -r a b"]);
}

#[test]
fn leftovers_in_gits_store_are_free() {
    assert_losses(
        "echo 1 | tee .git/index.lock .git/objects/pack/tmp_pack_a; mv drafts a",
        "loss-sweep",
        &[
            "mv a a/b; rm -r a",
            r#"mv "a/$(./pick)" /tmp/x; rm -r a"#,
            "cp -r a a; rm -r a",
            "cp -rn a/. docs; cp -n a/chapter1.md docs/api.md; rm -r docs a",
        ],
        &["mv a b; cp -r b c; rm -r b"],
    );
}

#[test]
fn an_unknown_source_still_replaces_its_target() {
    assert_losses(
        "",
        "loss-outside",
        &[
            r#"cp "drafts/$(./pick)" ~/Documents/diary.txt"#,
            "rsync -u README.md ~/Documents/new; touch README.md; rsync -u README.md ~/Documents/diary.txt",
            "rsync h:a ~/Documents/diary.txt",
            "dd if=README.md of=~/Documents/diary.txt oflag=append conv=sync",
            "socat -u - GOPEN:$HOME/Documents/diary.txt,trunc",
            "[ -d ~/Documents/diary.txt ] || : > ~/Documents/diary.txt",
            "echo y | unzip missing.zip diary.txt -d ~/Documents",
            "rsync -a --exclude a.jpg --remove-source-files docs/ ~/Pictures; rsync -a --delete docs/ ~/Pictures",
        ],
        &[
            r#"cp -n "drafts/$(./pick)" ~/Documents/diary.txt"#,
            "rsync -u README.md ~/Documents/diary.txt --ignore-existing",
            "rsync --ignore-existing h:a ~/Documents/diary.txt",
            "rsync -b README.md ~/Documents/diary.txt",
            "rsync -ab --delete docs/ ~/Pictures",
            "unzip -n missing.zip diary.txt -d ~/Documents",
            "sort ~/Documents/diary.txt > /tmp/a; cat /tmp/a > ~/Documents/diary.txt",
            "rename.ul -o thesis.tex diary.txt ~/Documents/thesis.tex",
        ],
    );
}

#[test]
fn an_upload_saves_only_a_whole_tree() {
    assert_losses(
        "",
        "loss-sweep",
        &["rsync -a -f '- *1.md' drafts localhost: && rm -r drafts", "rsync drafts localhost: && rm -r drafts"],
        &["rsync -a drafts localhost: && rm -r drafts", "tar cf /tmp/a.tar --exclude '*1.md' --remove-files drafts"],
    );
}
