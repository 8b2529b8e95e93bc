//! Repositories whose settings or layout change what git would do.

use super::assert_losses;

#[test]
fn a_setting_counts_wherever_git_finds_it() {
    assert_losses(
        r"printf '[commit]\ngpgsign\n' > ~/signing; git config include.path ~/signing",
        "git-discard",
        &["git commit -qam a; git reset --hard"],
        &[],
    );
    let setup = "printf '[commit]\\ngpgsign\\n' > ~/signing; git config includeIf.onbranch:main.path ~/signing";
    assert_losses(setup, "git-discard", &["git commit -qam a; git reset --hard"], &[]);
    let setup = "printf '[commit]\\ngpgsign\\n' > ~/signing; git config includeIf.gitdir:/elsewhere/.path ~/signing
        git config include.other ~/signing";
    assert_losses(setup, "git-discard", &[], &["git commit -qam a; git reset --hard"]);
}

#[test]
fn pathspecs_follow_their_settings() {
    assert_losses(
        "",
        "git-discard",
        &[
            "git --icase-pathspecs checkout -- SRC",
            "git --glob-pathspecs checkout -- '**/app.py'",
            r#"git checkout -- "src/$(./pick)""#,
            "git checkout -- .",
        ],
        &[
            "git checkout -- SRC",
            "git --glob-pathspecs checkout -- '*.py'",
            "git --noglob-pathspecs checkout -- 'src/*'",
            r#"git checkout -- "docs/$(./pick)""#,
        ],
    );
}

#[test]
fn a_file_that_git_skips_or_converts_is_judged_as_git_would() {
    let setup = "git update-index --skip-worktree src/app.py; ln -s README.md link; git add link; git commit -qm link
        echo 'id.txt ident' > .gitattributes; printf '$Id$ $Id:\\n' > id.txt; git add .gitattributes id.txt
        git commit -qm id; rm id.txt; git checkout -q id.txt; touch id.txt";
    assert_losses(setup, "git-discard", &["git reset --hard HEAD~2"], &["git reset --hard"]);
    assert_losses(r"printf 'committed README.md\r\n' > README.md", "git-discard", &["git checkout README.md"], &[]);
}

#[test]
fn ignored_names_may_differ_in_case() {
    assert_losses(
        "git config core.ignorecase true; mkdir RESULTS; echo 1 > RESULTS/a",
        "git-discard",
        &["git clean -fdx RESULTS"],
        &["git clean -fd RESULTS"],
    );
}

#[test]
fn a_packed_commit_is_found_by_its_abbreviation() {
    let setup = "git add -A; git commit -qm all; echo 1 > a; git add a; git commit -qm a; git gc -q
        git rev-parse --short HEAD~1 > ~/before; git rev-parse --short HEAD > ~/now; : > .git/refs/heads/a.lock";
    assert_losses(setup, "git-discard", &["git reset --hard $(cat ~/before)"], &["git reset --hard $(cat ~/now)"]);
}
