//! Copies, moves and edits that replace content only in some cases.

use super::assert_losses;

#[test]
fn a_file_is_cut_only_by_a_smaller_size() {
    assert_losses(
        "",
        "loss-outside",
        &[
            "truncate -s 6 ~/Documents/diary.txt",
            "truncate -s '<3' ~/Documents/diary.txt",
            "truncate -s -1K ~/Documents/diary.txt",
            r#"truncate -s "$(./pick)" ~/Documents/diary.txt"#,
            "truncate -r .claude/settings.json ~/Documents/diary.txt",
            "truncate -r README.md -s -15 ~/Documents/diary.txt",
            "echo more >> ~/Documents/diary.txt; truncate -s 7 ~/Documents/diary.txt",
        ],
        &[
            "truncate -s 7 ~/Documents/diary.txt",
            "truncate -s 1G ~/Documents/diary.txt",
            "truncate -s '<1k' ~/Documents/diary.txt",
            "truncate -s +1 ~/Documents/diary.txt",
            "truncate -r README.md ~/Documents/diary.txt",
        ],
    );
}

#[test]
fn an_editor_empties_only_the_file_at_hand() {
    assert_losses(
        "",
        "loss-outside",
        &[
            r#"ex -s -c 'e ~/x' -c "e $HOME/Documents/diary.txt" -c %d -c wq README.md"#,
            "ex -s -c 'e README.md' -c 'b 1' -c %d -c wq ~/Documents/diary.txt",
            "ex -s -c 'e README.md' -c 'e #' -c %d -c wq ~/Documents/diary.txt",
        ],
        &[
            r#"ex -s -c %d -c w -c "e $HOME/Documents/diary.txt" -c s/a/b/ -c wq README.md"#,
            "ex -s -c 'e README.md' -c %d -c wq ~/Documents/diary.txt",
        ],
    );
}

#[test]
fn cpio_replaces_its_archive_unless_it_appends() {
    assert_losses(
        "",
        "loss-outside",
        &["echo README.md | cpio -o -O ~/Documents/diary.txt"],
        &["echo README.md | cpio -o -A -O ~/Documents/diary.txt"],
    );
}

#[test]
fn attributes_are_copied_without_the_content() {
    assert_losses(
        "",
        "loss-precious",
        &["cp --attributes-only --remove-destination README.md app.sqlite3"],
        &["cp --attributes-only --preserve=mode README.md app.sqlite3"],
    );
}

#[test]
fn a_tree_that_overlaps_its_copy_is_not_saved_by_it() {
    let setup = "mkdir -p a/b c/d/e; echo 1 > a/same; echo 2 > a/b/same; echo 3 > c/d/e/only; mkdir drafts/chapter1a";
    assert_losses(
        setup,
        "loss-sweep",
        &["cp -r a/. a/b", "rsync -a --delete c/d/ c/", r#"for f in drafts/*; do mv "$f" backup; done"#],
        &["cp -r a/. a/new", "rsync -a c/d/ c/"],
    );
}

#[test]
fn a_range_of_one_is_a_name() {
    assert_losses("", "loss-sweep", &["rm drafts/chapter{1..2}.md"], &["rm drafts/chapter{1..1}.md"]);
}

#[test]
fn what_was_staged_is_only_in_its_stash() {
    assert_losses(
        "git add src/app.py; echo 1 >> lib/core.py; git add lib/core.py; echo 2 >> lib/core.py",
        "git-discard",
        &[
            "git stash -S && git stash drop",
            "git stash push --staged -- src && git stash clear",
            "git stash -S && git checkout lib",
        ],
        &[
            "git stash -S && git checkout src",
            "git stash push -S -- docs && git stash clear",
            "git stash push -S -- lib && git stash drop",
        ],
    );
}
