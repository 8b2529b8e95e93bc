//! The size of a tree changes no verdict, and what is not destroyed is not looked at.

use std::sync::{Arc, Mutex};

use shellsieve_scanner::Decision::{Allow, Ask, Block};
use shellsieve_scanner::{Disk, Entry, Layer, SystemDisk};

use super::{LivedIn, assert_rule};
use crate::{assert_decisions, layered};

/// More committed files than a quick look takes in, with one edit among the last of them.
fn large() -> LivedIn {
    LivedIn::after(
        "mkdir -p big/d{168..209}; for d in big/*; do for n in {1..200}; do echo $d > $d/f$n.txt; done; done
        put big/d209/z.lock a; git add big; git commit -qm big; echo ONLY-a > big/d209/f99.txt; put big/d209/z.pyc b",
    )
}

#[test]
fn a_large_tree_gets_the_verdicts_of_a_small_one() {
    let world = large();
    let losing = [
        "rm -r big",
        "rm big/*/*.txt",
        "find big -type f -delete",
        "find big -name '*.txt' -exec rm {} \\;",
        "find big -name 'f9*' | xargs -n 1 rm",
        "git ls-files big | xargs rm",
        "git ls-files big | grep f99 | xargs rm",
        "git ls-files big | while read -r f; do : > \"$f\"; done",
        "for f in big/*/*; do rm \"$f\"; done",
        "find big -name '*.txt' -exec mv {} docs/ \\;",
        "for f in big/*/*; do mv \"$f\" \"docs/$(basename \"$f\")\"; done",
        "set -- big/*/*; if [ $# -gt 5000 ]; then rm -r drafts; fi",
        "fd -e txt . big -X rm",
        "rsync -a --delete docs/ big/",
    ];
    let harmless = [
        "git ls-files | xargs wc -l",
        "find . -name '*.txt' | xargs grep a",
        "find . -name '*.pyc' -o -name '*.o' | xargs rm",
        "find big -type f -not -name f99.txt -delete",
        "rm big/*/f1*.txt",
        "sed -i s/a/b/ big/*/*.txt",
        "for f in big/*/*.txt; do mv \"$f\" \"$f.old\"; done",
        "rsync -a --delete --exclude x big/ copy/ && rm -r big",
        "tar cf a.tar --exclude '*.pyc' big && rm -r big",
        &format!("ls {}", "big/*/*9.txt ".repeat(100)),
    ];
    assert_rule(&world.scanner(), "loss-sweep", &losing, &harmless);
    assert_rule(
        &world.scanner(),
        "git-discard",
        &["git ls-files | xargs git checkout --"],
        &["git restore 'big/*/f1*'"],
    );
    let guarded = world.scanner().with_policy(layered(&[(Layer::User, "protected: ['*.lock']")]));
    assert_decisions(
        &guarded,
        &[(Block, "sed -i s/a/b/ big/*/*"), (Block, "find big -type f -exec touch {} +"), (Allow, "touch big/*/*.txt")],
    );
    let elsewhere = world.scanner().with_policy(layered(&[(Layer::User, "protected: ['*.key']")]));
    assert_decisions(&elsewhere, &[(Allow, "mv big other"), (Ask, "rm -r big")]);
}

#[test]
fn a_prompt_stops_counting_and_explain_does_not() {
    let world = LivedIn::after("mkdir many; for n in {1001..2500}; do echo $n > many/$n; done");
    let (verdict, explanation) = (world.scanner().scan("rm -r many"), world.scanner().explain("rm -r many", "."));
    assert_eq!(
        verdict.reason,
        "rm would delete over 1000 files that exist nowhere else: many/1001, many/1002, many/1003 and more"
    );
    assert_eq!(explanation.verdict, verdict);
    assert_eq!(world.scanner_in("many").scan("rm -r *").rule_id.as_deref(), Some("wipe-directory"));
    assert_eq!(explanation.steps[0].effects.iter().filter(|effect| effect.kind == "lose").count(), 1500);
}

/// Notes each directory that is listed and each file that is read.
#[derive(Default)]
struct Watched(Mutex<Vec<String>>);

impl Disk for Watched {
    fn entry(&self, path: &str) -> Option<Entry> {
        SystemDisk.entry(path)
    }

    fn list(&self, path: &str, limit: usize) -> Vec<String> {
        self.0.lock().unwrap().push(path.into());
        SystemDisk.list(path, limit)
    }

    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        self.0.lock().unwrap().push(path.into());
        SystemDisk.read(path, limit)
    }
}

#[test]
fn only_what_may_be_lost_is_opened() {
    let world = LivedIn::after("");
    let opened = |command: &str, part: &str| {
        let disk = Arc::new(Watched::default());
        assert_eq!(world.scanner_on(disk.clone()).scan(command).verdict, Allow, "{command}");
        disk.0.lock().unwrap().iter().filter(|path| path.contains(part)).count()
    };
    let harmless = "git status; git add README.md && git commit -m a && git push; git checkout -b new; echo a > \
                    todo.md; echo a >> b; mv todo.md old";
    assert_eq!([opened(harmless, ".git/objects"), opened(harmless, ".git/index"), opened(harmless, "/src")], [0; 3]);
    assert_eq!(opened("mv drafts old", ".git/objects"), 0);
    assert_eq!(opened("rm -rf node_modules .venv", "app/node_modules"), 0);
    assert_eq!(opened("ls docs/* docs/*.md docs/a*", "app/docs"), 1);
    assert!(opened("git checkout HEAD docs", ".git/objects") > 0);
}
