//! Sweeps over many files, and over names that are only partly known.

use super::assert_losses;

#[test]
fn each_member_of_a_crowd_is_weighed() {
    let setup = "mkdir -p many/sub; for n in $(seq 1100); do echo $n > many/$n.txt; done; echo a > 'many/b c'
        echo a > many/sub/a; git add many; git commit -qm many; echo only > many/sub/new.md";
    assert_losses(
        setup,
        "loss-sweep",
        &[
            r"find many -type f | xargs -d '\n' rm",
            r#"cd many && git ls-files -oc | while read -r f; do rm "$f"; done"#,
        ],
        &["rm many/*.txt", "tar cf /tmp/a.tar many && rm -r many"],
    );
}

#[test]
fn an_archive_on_the_disk_replaces_only_what_differs() {
    let setup =
        "tar cf ~/same.tar drafts; mkdir many; for n in $(seq 250); do echo $n > many/$n; done; tar cf ~/many.tar many
        cp -r drafts ~; (cd ~; echo 'b ONLY-9' > drafts/chapter1.md; tar cf alike.tar drafts); echo 0 > many/250";
    assert_losses(
        setup,
        "loss-sweep",
        &["tar xf ~/alike.tar", "tar xf ~/many.tar"],
        &["tar xf ~/same.tar", "tar xkf ~/many.tar", "tar xf ~/many.tar -C docs"],
    );
}

#[test]
fn python_sweeps_by_what_it_picks() {
    assert_losses(
        "",
        "loss-sweep",
        &[
            r#"python3 -c 'from pathlib import Path; [p.unlink() for p in Path("drafts").glob("**/*.md")]'"#,
            r#"python3 -c 'import glob, os; [os.remove(f) for f in filter(a, glob.glob("drafts/**/*.md"))]'"#,
            "cp --parents drafts/* /tmp; echo > /tmp/x; rm -r /tmp/drafts drafts",
            "git ls-files --unknown drafts | xargs rm",
            "git ls-files --unknown 'drafts/*.md' | xargs rm",
            r#"[ -f "drafts/$(./pick)" ] && rm -r drafts"#,
            "[ -e /dev/sda ] && rm -r drafts",
        ],
        &[
            r#"python3 -c 'from pathlib import Path; [p.unlink() for p in Path("drafts").glob("**/*.pyc")]'"#,
            r#"python3 -c 'import glob, os; print("drafts/* and more"); os.remove(a)'"#,
            "[ -f drafts/missing ] && rm -r drafts",
            "cp --update=none docs/api.md drafts/chapter1.md",
        ],
    );
}

#[test]
fn git_takes_its_paths_from_anywhere() {
    assert_losses(
        "echo 2 >> lib/core.py; git stash -q -- lib; echo 3 >> lib/core.py; git stash -q -- lib",
        "git-discard",
        &[
            "git reflog expire --expire=now stash",
            r#"git reflog expire --expire=now "$(./pick)""#,
            "git checkout -p src <<< y",
            "git read-tree -u --reset HEAD",
        ],
        &["git read-tree HEAD", "git merge --quit", "git rebase --onto HEAD HEAD", "git apply -R README.md"],
    );
}

#[test]
fn only_what_is_surely_made_is_the_agents() {
    assert_losses(
        "",
        "volume-delete",
        &[
            r#"docker volume create "$(./pick)"; docker volume rm "$(./pick)""#,
            "./wrap docker volume create a; docker volume rm a",
            "docker volume rm",
        ],
        &[],
    );
}

#[test]
fn a_container_writes_through_its_mounts() {
    assert_losses(
        "",
        "loss-outside",
        &[
            "docker run -v ~/Documents:/d alpine cp /d/thesis.tex /d/diary.txt",
            "docker run -v ~/Pictures:/a/d alpine rm -rf '/*'",
        ],
        &[
            "docker run -v ~/Documents:/d alpine cp /d/diary.txt /tmp/a",
            "docker run -v ~/Documents:/d:ro alpine mv /d/diary.txt /tmp/a",
        ],
    );
}
