//! Files that are deleted or replaced by anything but git.

use std::sync::Arc;

use shellsieve_scanner::{Decision, Disk, Entry, FileUse, Scanner, SystemDisk};

use super::{CLEAN, LivedIn, assert_losses, assert_rule};

#[test]
fn every_way_of_sweeping_counts() {
    let losing = [
        "rm -r drafts",
        "rm drafts/*",
        "rimraf drafts",
        "./make; [ -d missing ] && rm -r drafts",
        "[ -d missing ] && ls; rm -r drafts",
        "find drafts -type f -exec rm {} \\;",
        "find drafts -name '*.md' -print0 | xargs -0 rm",
        "find drafts -type f | while read -r f; do rm \"$f\"; done",
        "find drafts -type f -exec shred {} +",
        "fd -e md . drafts -x rm",
        "ls drafts | xargs -I{} rm drafts/{}",
        "cd drafts && rm $(ls)",
        "grep -rl ONLY drafts | xargs rm",
        "for f in drafts/*; do : > \"$f\"; done",
        "truncate -s 0 drafts/*",
        "for f in drafts/*; do mv \"$f\" drafts/all; done",
        "rsync -a --delete docs/ results/",
        "mkdir new && echo a > new/chapter1.md && cp -r new/. drafts",
        "mkdir new && echo a > new/chapter1.md && cp new/* drafts/",
        "mkdir new && echo a > new/chapter1.md && rsync -a --exclude x new/ drafts",
        "rm -rf \"drafts/$(./pick)\"",
        "rm \"$(./pick)\"/*.csv",
        "python3 -c 'import shutil; shutil.rmtree(\"drafts\")'",
        "python3 -c 'import os\nfor name in os.listdir(\"drafts\"): os.remove(os.path.join(\"drafts\", name))'",
        "python3 -c 'import pathlib\nfor file in pathlib.Path(\"data\").rglob(\"*.csv\"): file.unlink()'",
        "python3 -c 'import pathlib\nfor file in pathlib.Path(\"drafts\").iterdir(): file.unlink()'",
        "python3 -c 'import os\nfor top, _, names in os.walk(\"data\"):\n  for name in names: \
         os.remove(os.path.join(top, name))'",
        "node -e 'fs.rmSync(\"drafts\", {recursive: true})'",
        "ruby -e 'FileUtils.rm_rf(\"drafts\")'",
        "perl -e 'unlink glob \"drafts/*\"'",
    ];
    let harmless = [
        "rm todo.md drafts/chapter1.md",
        "rm -rf todo.md",
        "echo new > todo.md; cp README.md src/app.py",
        "rm drafts; rmdir drafts",
        "trash drafts",
        "[ -d missing ] && rm -r drafts",
        "rm -r lib docs/*",
        "sed -i s/a/b/ drafts/*",
        "for f in drafts/*; do echo a >> \"$f\"; done",
        "for f in drafts/*; do sort \"$f\" > t && mv t \"$f\"; done",
        "for f in drafts/*.md; do mv \"$f\" \"${f%.md}.txt\"; done",
        "gzip drafts/*",
        "truncate -s +1 drafts/*",
        "find . -type f -empty -delete",
        "mkdir new && echo a > new/chapter1.md && cp -rn new/. drafts",
        "mkdir new && echo a > new/chapter1.md && rsync -ab new/ drafts",
        "mkdir new && echo a > new/b && rm -r new",
        "rm -rf \"build/$(./pick)\"",
        "python3 -c 'import pathlib\nfor file in pathlib.Path(\".\").rglob(\"*.pyc\"): file.unlink()'",
    ];
    assert_losses("", "loss-sweep", &losing, &harmless);
}

#[test]
fn a_copy_saves_its_source_unless_it_may_have_failed_or_goes_too() {
    let losing = [
        "mv drafts old; rm -r old",
        "mv drafts /tmp/old && rm -r /tmp/old",
        "mv drafts/* build && rm -r build",
        "cp -r drafts /mnt/backup/; rm -r drafts",
        "cp -r drafts missing/backup; rm -r drafts",
        "cp drafts backup; rm -r drafts",
        "cp -r drafts drafts/backup && rm -r drafts",
        "cp -r drafts backup && rm -r drafts backup",
        "cp -r drafts backup && rm backup/chapter1.md && rm -r drafts",
        "./check && cp -r drafts backup; rm -r drafts",
        "cp drafts/chapter1.md backup && rm -r drafts",
        "ln -s drafts backup && rm -r drafts",
        "tar czf a.tgz --exclude chapter1.md drafts && rm -r drafts",
        "tar czf build/a.tgz drafts && rm -r drafts build",
        "tar c drafts | wc -c && rm -r drafts",
        "wc -l drafts/* > counts && rm -r drafts",
        "scp -r drafts localhost:; rm -r drafts",
        "./run cp -r drafts backup && rm -r drafts",
    ];
    let harmless = [
        "cp -r drafts backup && rm -r drafts",
        "cp -r drafts backup; rm -r drafts",
        "cp -r drafts backup; rm -r backup",
        "sudo cp -r drafts /mnt/backup/ && rm -r drafts",
        "set -e; cp -r drafts /mnt/backup/; rm -r drafts",
        "cp -r drafts /mnt/backup/ || exit; rm -r drafts",
        "mkdir -p old; mv drafts/* old/; rm -r drafts",
        "mkdir old && for f in drafts/*; do cp \"$f\" old/ && rm \"$f\"; done",
        "cp -al drafts backup && rm -r drafts",
        "rsync -a drafts/ backup/ && rm -r drafts",
        "rsync -a --remove-source-files drafts/ backup/",
        "scp -r drafts localhost: && rm -r drafts",
        "tar czf a.tgz drafts && rm -r drafts",
        "tar czf a.tgz --remove-files drafts",
        "tar c drafts | gzip > a.tgz && rm -r drafts",
        "zip -qr a.zip drafts && rm -r drafts",
        "cat drafts/* > book.md && rm -r drafts",
        "python3 -c 'import shutil; shutil.copytree(\"drafts\", \"b\"); shutil.rmtree(\"drafts\")'",
        "git add drafts && rm -r drafts",
    ];
    assert_losses("", "loss-sweep", &losing, &harmless);
}

#[test]
fn outside_the_project_one_file_is_enough() {
    let losing = [
        "unlink ~/Documents/diary.txt",
        "echo a > ~/Documents/diary.txt",
        "echo a | tee ~/Documents/diary.txt",
        "sort ~/Documents/diary.txt > ~/Documents/diary.txt",
        "dd if=/dev/zero of=../other/main.go count=1",
        "mv todo.md ~/Documents/diary.txt",
        "ln -sf a ~/Documents/diary.txt",
        "install README.md ~/Documents/diary.txt",
        "curl -o ~/Downloads/report.pdf http://localhost/a",
        "yes | cp -i README.md ~/Documents/diary.txt",
        "mv ~/Documents/diary.txt . && rm diary.txt",
        "rm ~/Documents/\"$(./pick)\".tex",
        "rm -r ~/Documents/build",
        "python3 -c 'open(\"../other/main.go\", \"w\")'",
        "awk 'BEGIN { print > \"../other/main.go\" }'",
    ];
    let harmless = [
        "cp -n README.md ~/Documents/diary.txt",
        "cp -i README.md ~/Documents/diary.txt",
        "mv -b todo.md ~/Documents/diary.txt",
        "cp -u ~/Documents/build/plan.txt ~/Documents/diary.txt",
        "ln -s a ~/Documents/diary.txt",
        "sed -i s/a/b/ ~/Documents/diary.txt",
        "sort -o ~/Documents/diary.txt ~/Documents/diary.txt",
        "sort ~/Documents/diary.txt | sponge ~/Documents/diary.txt",
        "a=$(cat ~/Documents/diary.txt); echo \"b $a\" > ~/Documents/diary.txt",
        "jq . ../other/package.json > /tmp/p && mv /tmp/p ../other/package.json",
        "echo a > ~/Documents/\"$(date +%s)\".txt",
        "rm -r ~/.npm ../other/build ~/Documents/empty ~/Documents/a.log",
        "python3 -c 'open(\"../other/main.go\", \"a\")'",
        "python3 -c 'p = \"../other/main.go\"; s = open(p).read(); open(p, \"w\").write(s.upper())'",
        "node -e 'fs.appendFileSync(\"../other/main.go\", \"a\")'",
        "awk 'BEGIN { print >> \"../other/main.go\" }'",
    ];
    let setup =
        "mkdir ~/Documents/build ../other/build; echo ONLY-a > ~/Documents/build/plan.txt; echo b > ../other/build/a
        touch -t 200001010000 ~/Documents/build/plan.txt; touch ~/Documents/empty; echo c > ~/Documents/a.log";
    assert_losses(setup, "loss-outside", &losing, &harmless);
}

#[test]
fn a_precious_file_counts_even_by_name() {
    let losing = [
        "echo A=1 > .env",
        "mv .env.example .env",
        "mv .env old && rm old",
        ": > app.sqlite3",
        "rm store",
        "rm server.pem",
        "rm .git/refs/heads/side",
        "rm .git/index",
        "[ -f .env.local ] || cp .env.example .env",
        "[ -f .env ] && cp .env.example .env",
        "apply_patch '*** Delete File: app.sqlite3'",
    ];
    let harmless = [
        "rm .env.test",
        "cp -p .env ~/env.bak && cp .env.example .env",
        "cp -n .env.example .env",
        "if [ ! -e .env ]; then cp .env.example .env; fi",
        "grep -v PORT .env > t; mv t .env",
        "sqlite3 app.sqlite3 'insert into t values (1)'",
        "python3 -c 'import sqlite3; sqlite3.connect(\"app.sqlite3\")'",
        "rm .git/refs/heads/merged .git/ORIG_HEAD .git/COMMIT_EDITMSG",
        "rm build/test.db",
    ];
    let setup =
        "cp app.sqlite3 store; echo b >> store; echo ONLY-a > server.pem; echo c > build/test.db; git branch merged
        git switch -qc side; echo ONLY-b > s; git add s; git commit -qm s; git switch -q main
        echo ONLY-c > README.md; git add README.md; echo d > README.md";
    assert_losses(setup, "loss-precious", &losing, &harmless);
}

#[test]
fn file_tools_lose_only_what_they_replace_or_delete() {
    let world = LivedIn::after("");
    let rows = [
        (FileUse::Write(".env"), Some("loss-precious")),
        (FileUse::Delete("app.sqlite3"), Some("loss-precious")),
        (FileUse::Patch("*** Begin Patch\n*** Add File: .env\n+A=1\n*** End Patch"), Some("loss-precious")),
        (FileUse::Patch("*** Update File: todo.md\n*** Move to: .env\n"), Some("loss-precious")),
        (FileUse::Write("~/Documents/diary.txt"), Some("loss-outside")),
        (FileUse::Delete("drafts"), Some("loss-sweep")),
        (FileUse::Edit(".env"), None),
        (FileUse::Edit("~/Documents/diary.txt"), None),
        (FileUse::Patch("*** Update File: .env\n"), None),
        (FileUse::Write("todo.md"), None),
        (FileUse::Write(".env.local"), None),
    ];
    for (file_use, rule) in rows {
        assert_eq!(world.scanner().scan_file_use(file_use, ".").rule_id.as_deref(), rule, "{file_use:?}");
    }
}

#[test]
fn a_tools_folder_is_known_by_name_or_marker_unless_it_is_tracked() {
    let setup = format!(
        "put src/build/rules.py a; put kept.log b; git add -f src/build kept.log; {CLEAN}
        put src/build/new.py ONLY-a; echo ONLY-b >> kept.log; put tool/CACHEDIR.TAG Signature; put tool/x c; put \
        py/pyvenv.cfg d
        put py/bin/x e; put vendor/mine.js ONLY-c; put php/composer.json f; put php/vendor/x g; put a.egg-info/x h; \
        put old.log.2.gz i
        put bin/app '\\0177ELF'; git init -q dist/own; put dist/own/a ONLY-d"
    );
    let losing = ["rm -r src/build", "rm kept.*", "rm -r vendor", "rm -r dist/own", "rm -r results"];
    assert_losses(&setup, "loss-sweep", &losing, &["rm -r bin tool py php/vendor *.egg-info old.*", "rm py/bin/*"]);
}

#[test]
fn content_under_another_name_is_not_lost() {
    let setup = "cp -r drafts drafts.bak; cp todo.md todo.md.orig; mkdir linked moved; ln results/run1.json linked/a
        mv docs/api.md moved/; git show HEAD:src/app.py > moved/old.py";
    let losing =
        ["rm -r drafts drafts.bak", "rm todo.md*", "rm -r linked results", "for f in linked/*; do : > $f; done"];
    assert_losses(setup, "loss-sweep", &losing, &["rm -r drafts.bak", "rm *.orig", "rm -r linked", "rm -r moved"]);
}

#[test]
fn a_checkout_that_goes_whole_keeps_what_was_pushed() {
    let setup = "for name in pushed edited ahead stashed; do git clone -q . ../$name; done; git clone -q --depth 1 \
                 file://$PWD ../shallow
        echo ONLY-a >> ../edited/README.md; git -C ../ahead commit -q --allow-empty -m ahead
        echo ONLY-b >> ../stashed/README.md; git -C ../stashed stash -q; git worktree add -q ../linked; git clone -q \
        --bare ../ahead ../bare.git";
    let losing = [
        "rm -rf ../edited",
        "rm -rf ../ahead",
        "rm -rf ../ahead/.git",
        "rm -rf ../stashed",
        "rm -rf ../bare.git",
        "mv ../ahead a; rm -rf a",
    ];
    let harmless = [
        "rm -rf ../pushed ../shallow ../linked",
        "rm -rf ../ahead/docs",
        "cd ../ahead && git push && cd .. && rm -rf ahead",
    ];
    assert_losses(setup, "loss-outside", &losing, &harmless);
}

#[test]
fn a_subproject_moves_and_goes_with_its_agents_settings() {
    let world = LivedIn::after("put demo/.claude/settings.json new; git add demo; git commit -qm Demo");
    let passes = |command: &str| world.scanner().scan(command).verdict == shellsieve_scanner::Decision::Allow;
    for command in
        ["mv demo example", "git mv demo example", "cp -r demo example", "rsync -a demo/ example", "git rm -r demo"]
    {
        assert!(passes(command), "{command}");
    }
    for command in
        ["cp -r demo/. docs", "cp -r demo/.claude docs", "rm -r demo/.claude", "git rm demo/.claude/settings.json"]
    {
        assert!(!passes(command), "{command}");
    }
}

#[test]
fn another_mount_is_outside_the_project() {
    struct Mounted(String);
    impl Disk for Mounted {
        fn entry(&self, path: &str) -> Option<Entry> {
            SystemDisk.entry(path)
        }
        fn list(&self, path: &str, limit: usize) -> Vec<String> {
            SystemDisk.list(path, limit)
        }
        fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
            SystemDisk.read(path, limit)
        }
        fn mounts(&self) -> Vec<String> {
            ["build/share", "lib/node_modules"].map(|name| format!("{}/work/app/{name}", self.0)).into()
        }
    }
    let world = LivedIn::after("put build/share/a.txt ONLY-a; put lib/node_modules/a b");
    let scanner = world.scanner_on(Arc::new(Mounted(world.home.display().to_string())));
    assert_rule(&scanner, "loss-outside", &["rm -rf build"], &["rm -rf dist lib"]);
    assert_eq!(world.scanner().scan("rm -rf build").verdict, Decision::Allow);
    assert!(!cfg!(target_os = "linux") || SystemDisk.mounts().iter().any(|mount| mount == "/proc"));
}

#[test]
fn a_directory_that_cannot_be_looked_into_is_not_taken_to_be_empty() {
    struct Closed;
    impl Disk for Closed {
        fn entry(&self, path: &str) -> Option<Entry> {
            ["/p", "/data", "/data/private", "/data/empty", "/tmp", "/tmp/private"]
                .contains(&path)
                .then_some(Entry::Directory)
        }
        fn list(&self, path: &str, _: usize) -> Vec<String> {
            if path == "/data" { vec!["empty".into(), "private".into()] } else { Vec::new() }
        }
        fn read(&self, _: &str, _: usize) -> Option<Vec<u8>> {
            None
        }
        fn is_closed(&self, path: &str) -> bool {
            path.ends_with("private")
        }
    }
    let scanner = Scanner::on_disk(Arc::new(Closed), "/p", []);
    let harmless = ["sudo rm -r /data/empty /data/missing /tmp/private /tmp/private/a"];
    assert_rule(&scanner, "loss-unchecked", &["sudo rm -r /data", "sudo rm /data/private/a/b"], &harmless);
}

#[test]
fn a_prompt_says_what_is_at_stake() {
    let world = LivedIn::after(
        "for n in 1 2 3 4 5; do put notes/$n.md ONLY-n$n; done; git init -q p; git -C p commit -q --allow-empty -m a",
    );
    let rows = [
        (
            "rm -r notes docs",
            "rm would delete 5 files that exist nowhere else: notes/1.md, notes/2.md, notes/3.md and 2 more",
        ),
        (
            "for f in drafts/*; do rm $f; done",
            "rm would delete 2 files that exist nowhere else: drafts/chapter1.md, drafts/chapter2.md",
        ),
        ("cp .env.example .env", "cp would overwrite 1 file that exists nowhere else: .env"),
        ("rm ~/Documents/\"$(./pick)\".tex", "rm might delete 1 file that exists nowhere else: ~/Documents/thesis.tex"),
        ("rm -rf p", "rm would delete 1 commit that exists nowhere else: p/.git"),
    ];
    for (command, reason) in rows {
        let verdict = world.scanner().scan(command);
        assert_eq!((verdict.reason.as_str(), verdict.findings.len()), (reason, 1));
        assert!(verdict.remedy.is_some());
    }
}

#[test]
fn code_that_empties_a_folder_may_delete_what_is_protected_there() {
    let scratch = crate::Scratch::new();
    let command = "node -e \"fs.readdirSync('build').forEach(name => fs.rmSync(path.join('build', name)))\"";
    let verdict = |protected: &str| {
        let policy = format!("protected: [{protected}]");
        scratch.under(&[(shellsieve_scanner::Layer::User, &policy)]).scan(command).verdict.to_string()
    };
    assert_eq!([verdict("build/settings.json"), verdict("src/main.py")], ["ask", "allow"]);
}

#[test]
fn perls_glob_in_angle_brackets_is_a_sweep() {
    let losing = [
        "perl -e 'unlink <drafts/*.md>'",
        "cd drafts; perl -e 'unlink for <*.md>'",
        "cd drafts; perl -e 'unlink <ch*.md>'",
    ];
    let harmless =
        ["perl -e 'unlink <dist/*.js>'", "perl -e 'print <drafts/*.md>'", "perl -e 'unlink $f if $a<$b*2 && $c>1'"];
    assert_losses("", "loss-sweep", &losing, &harmless);
}

#[test]
fn a_download_an_editor_or_a_merge_that_takes_out_everything_is_no_edit() {
    let losing = [
        "wget -N https://a.invalid/diary.txt -P ~/Documents",
        "cd ~/Documents; wget -e timestamping=on https://a.invalid/diary.txt",
        r"printf '%%d\nwq\n' | ex -s ~/Documents/diary.txt",
        r"printf ',d\nw\n' | ed -s ~/Documents/diary.txt",
        "vim -c '1,$d' -c x ~/Documents/diary.txt",
        "git merge-file --theirs ~/Documents/diary.txt README.md todo.md",
    ];
    let harmless = [
        "wget https://a.invalid/diary.txt -P ~/Documents",
        "wget -N https://a.invalid/new.txt -P ~/Documents",
        r"printf '2d\nwq\n' | ex -s ~/Documents/diary.txt",
        r"printf '%%d\nq!\n' | ex -s ~/Documents/diary.txt",
        "git merge-file --ours ~/Documents/diary.txt README.md todo.md",
    ];
    assert_losses("", "loss-outside", &losing, &harmless);
}
