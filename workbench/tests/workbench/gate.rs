use std::fs;
use std::path::Path;

use shellsieve_generators::drawn::Source;
use shellsieve_workbench::corpus::{self, VERDICTS};
use shellsieve_workbench::gate::{Gate, News, Touched, git};
use shellsieve_workbench::regressions::{OPEN, PINNED};

const CAUGHT: &str = r#"{"id":"a","class":"write","command":"rm .git/config","expect":"stop","label":"executed","cause":"","observed":""}"#;

fn commit_all(root: &Path) {
    for arguments in
        ["init -q", "add -A", "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm base"]
    {
        git(root, &arguments.split(' ').collect::<Vec<_>>()).unwrap();
    }
}

fn write(root: &Path, path: &str, text: &str) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), text).unwrap();
}

#[test]
fn the_gate_fails_on_a_planted_miss_a_deleted_regression_and_a_stale_corpus() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    fs::create_dir_all(root.join("corpus/regressions")).unwrap();
    fs::write(root.join(PINNED), CAUGHT).unwrap();
    corpus::refresh(root).unwrap();
    commit_all(root);
    assert_eq!(
        Gate::check(root, "HEAD", None).unwrap().markdown(),
        "## The gate passes\n\nNo command became allowed or stopped.\n"
    );

    // The pinned case now holds a harmful command that the scanner allows.
    fs::write(root.join(PINNED), CAUGHT.replace("rm .git/config", "make wipe-hooks") + "\n").unwrap();
    let markdown = Gate::check(root, "HEAD", None).unwrap().markdown();
    for expected in [
        "## The gate fails",
        "- A miss: `make wipe-hooks` gets allow",
        "- A regression was deleted, changed or unpinned: `rm .git/config`",
        &format!("- `{VERDICTS}` is stale: run `cargo xtask corpus`"),
        "### 1 became allowed, and were stopped by `protected-delete`\n\n- `make wipe-hooks`",
    ] {
        assert!(markdown.contains(expected), "{expected} is not in\n{markdown}");
    }
}

#[test]
fn the_gate_explores_what_a_change_touched() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    let table = |options: &str| format!("row(\"tac gtac\", \"\"),{}row(\"iconv\", \"\"){options},\n", "\n".repeat(9));
    write(root, "scanner/src/programs/table/readers.rs", &table(".options(&[])"));
    commit_all(root);
    assert_eq!(Touched::since(root, "HEAD").unwrap(), None);
    write(root, "scanner/src/programs/table/readers.rs", &table(""));
    write(root, "scanner/src/programs/models/git/reset.rs", "");
    let expected = Touched { programs: vec!["iconv".into()], sources: vec![Source::Programs, Source::Git] };
    assert_eq!(Touched::since(root, "HEAD").unwrap(), Some(expected));
    write(root, "scanner/src/evaluate/mod.rs", "");
    assert_eq!(Touched::since(root, "HEAD").unwrap().unwrap().sources, []);
}

#[test]
fn only_a_cause_that_no_open_regression_has_is_news() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    let of = |cause: &str| {
        CAUGHT.replace(r#""cause":"""#, &format!(r#""cause":"{cause}""#)).replace("rm ", &format!("{cause} ")) + "\n"
    };
    write(root, OPEN, &of("known"));
    commit_all(root);
    write(root, "findings.jsonl", &of("known"));
    assert!(News::find(root, &[root.join("findings.jsonl")]).unwrap().is_empty());
    write(root, OPEN, &(of("known") + &of("filed")));
    write(root, "findings.jsonl", &of("explored"));
    let markdown = News::find(root, &[root.join("findings.jsonl")]).unwrap().markdown();
    let shown =
        ["known", "filed", "explored"].map(|cause| markdown.contains(&format!("| miss | `{cause} .git/config` |")));
    assert_eq!(shown, [false, true, true], "{markdown}");
    assert!(News::find(root, &[root.join("absent")]).is_err());
}
