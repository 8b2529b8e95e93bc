//! `$'…'` is a quote to bash and to a new dash, and a dollar sign before a plain quote to an old one.

use std::sync::Arc;

use shellsieve_scanner::Decision::{Allow, Block};
use shellsieve_scanner::{Disk, Entry, Scanner};

use crate::assert_decisions;

const FILES: &[(&str, &str)] = &[
    ("/old/dash", "\0strtoimax\0"),
    ("/new/dash", "\0strtoimax\0mbrtowc\0"),
    ("/static/dash", "\0"),
    ("/other/busybox", "\0strtoimax\0"),
    ("/p/quoted.sh", "rm $'.git/config'"),
    ("/p/for-old.sh", r": $'\'; rm .git/config # '"),
    ("/p/for-new.sh", r": $'\''; rm .git/config # '"),
    ("/p/unclosed.sh", r"echo $'it\'s'"),
];
const LINKS: &[(&str, &str)] =
    &[("/old/sh", "dash"), ("/new/sh", "dash"), ("/static/sh", "dash"), ("/other/sh", "busybox")];

/// A machine whose `/bin` is this directory.
struct Machine(&'static str);

fn look_up(table: &[(&str, &'static str)], path: &str) -> Option<&'static str> {
    table.iter().find(|(own, _)| *own == path).map(|(_, value)| *value)
}

impl Disk for Machine {
    fn entry(&self, path: &str) -> Option<Entry> {
        match look_up(LINKS, path).or((path == "/bin").then_some(self.0)) {
            Some(target) => Some(Entry::Link(target.into())),
            None if path.rfind('/') == Some(0) => Some(Entry::Directory),
            None => look_up(FILES, path).map(|_| Entry::File { shared: None }),
        }
    }

    fn list(&self, _: &str, _: usize) -> Vec<String> {
        Vec::new()
    }

    fn read(&self, path: &str, _: usize) -> Option<Vec<u8>> {
        look_up(FILES, path).map(Vec::from)
    }
}

fn scanner(bin: &'static str, environment: &[(&str, &str)]) -> Scanner {
    Scanner::on_disk(Arc::new(Machine(bin)), "/p", environment.iter().map(|&(name, value)| (name.into(), value.into())))
}

#[test]
fn an_old_dash_gets_only_its_own_reading() {
    let rows = [
        (Block, "dash for-old.sh"),
        (Allow, "dash for-new.sh; dash quoted.sh; /bin/dash quoted.sh"),
        (Allow, "dash -c '. ./quoted.sh; eval \"$(cat quoted.sh)\"'"),
        (Block, "dash -c 'bash quoted.sh'"),
        (Block, "/new/dash quoted.sh"),
        (Block, "PATH=/new dash quoted.sh"),
        (Block, "PATH=/new:/old dash quoted.sh"),
        (Allow, "env - PATH=/old:/bin dash quoted.sh"),
        (Block, "cp /new/dash /old/dash; dash quoted.sh"),
        (Block, "dash quoted.sh; cp /new/dash /old/dash; dash quoted.sh"),
    ];
    assert_decisions(&scanner("/old", &[("PATH", "/empty:/old")]), &rows);
}

#[test]
fn the_installed_sh_settles_only_where_a_quote_ends() {
    let rows = [
        (Block, "sh for-old.sh"),
        (Allow, "sh for-new.sh; /bin/sh for-new.sh; timeout 9 sh -c '. ./for-new.sh'"),
        (Allow, "watch \"$(cat for-new.sh)\"; flock lock -c \"$(cat for-new.sh)\""),
        (Allow, "hyperfine --prepare '. ./for-new.sh' true"),
        (Allow, "python3 -c \"import os; os.system('. ./for-new.sh')\""),
        (Allow, "python3 -c \"import subprocess; subprocess.run('. ./for-new.sh', shell=True)\""),
        (Allow, "node -e \"child_process.execSync('. ./for-new.sh')\""),
        (Allow, "node -e \"child_process.spawnSync('. ./for-new.sh', { shell: true, stdio: 'inherit' })\""),
        (Allow, "sh unclosed.sh; sh -c \"$(cat unclosed.sh)\""),
        (Block, "sh quoted.sh"),
        (Block, "sh -c 'rm .git/{config,a}'"),
    ];
    assert_decisions(&scanner("/old", &[("PATH", "/old")]), &rows);
}

#[test]
fn a_shell_that_may_be_another_gets_every_reading() {
    let commands = [
        "ash for-new.sh",
        "busybox sh for-new.sh",
        "chroot --skip-chdir /p nice sh for-new.sh",
        "unshare -R /p sh for-new.sh",
        "su -c '. ./for-new.sh'",
        "PATH=/new sh for-new.sh",
        "unset PATH; sh for-new.sh",
        "./for-new.sh",
        "python3 -c \"import subprocess; subprocess.run('. ./for-new.sh', shell=True, executable='bash')\"",
        "python3 -c \"import subprocess; subprocess.run('. ./for-new.sh', shell=True, **options)\"",
        "python3 -c \"import subprocess; subprocess.Popen('. ./for-new.sh', -1, 'bash', shell=True)\"",
        "node -e \"child_process.execSync('. ./for-new.sh', { stdio: 'inherit', shell: 'bash' })\"",
        "node -e \"child_process.execSync('. ./for-new.sh', { ...options })\"",
        "node -e \"child_process.execSync('. ./for-new.sh', options)\"",
        "parallel ::: '. ./for-new.sh'",
        "hyperfine -S bash '. ./for-new.sh'",
        "PATH=/new hyperfine '. ./for-new.sh'",
        "SHELL=/bin/bash flock lock -c '. ./for-new.sh'",
        ". ./missing; flock lock -c '. ./for-new.sh'",
        "watch 'parallel ::: \". ./for-new.sh\"'",
    ];
    assert_decisions(&scanner("/old", &[("PATH", "/old")]), &commands.map(|command| (Block, command)));
    let rows = [(Block, "flock lock -c '. ./for-new.sh'"), (Allow, "watch '. ./for-new.sh'")];
    assert_decisions(&scanner("/old", &[("PATH", "/old"), ("SHELL", "/bin/bash")]), &rows);
    let rows = ["dash for-old.sh", "dash quoted.sh", "sh for-old.sh", "sh for-new.sh"].map(|command| (Block, command));
    for (bin, path) in [("/new", "/old"), ("/old", "/old:/new"), ("/static", ""), ("/other", ""), ("/empty", "")] {
        assert_decisions(&scanner(bin, &[("PATH", path)]), &rows);
    }
}

#[test]
fn what_follows_one_shells_syntax_error_counts_only_for_the_others() {
    let rows = [
        (Allow, r#"ash -c ": \$'\\'' ) ; rm .git/config # '""#),
        (Block, r#"ash -c ": \$'\\''; rm .git/config; ) # '""#),
        (Block, r#"ash -c "[[ a; rm .git/config""#),
    ];
    assert_decisions(&scanner("/empty", &[]), &rows);
}

#[test]
fn what_dash_reads_past_keeps_its_reading() {
    let oddities = [
        ": ${a/b/c} ${a:1:2} ${!a} ${a[0]} ${a^^} ${a@Q} ${a/ #/}",
        ": ${} ${#a-b} ${1a} ${é} ${=a} ${a:%b} ${a-${b/c}}",
        ": 99999999999>a {x}>b",
        "cat <<E",
        "cat <<-'É F' <<G\n\tx",
        "cat <<E\nx\\",
    ];
    let scanner = scanner("/old", &[("PATH", "/old")]);
    for oddity in oddities {
        // Only dash's `echo` stops at `\c`.
        for (decision, file) in [(Block, ".git/config"), (Allow, "notes.txt")] {
            let text = format!("rm \"$(echo '{file}\\cx')\"; {oddity}");
            assert_decisions(&scanner, &[(decision, &format!("sh -c '{}'", text.replace('\'', r"'\''")))]);
        }
    }
    assert_decisions(&scanner, &[(Allow, "dash -c 'cat <<E\nx'"), (Block, "dash -c 'echo ${a/b/c}'")]);
}
