//! Harmless commands that stand beside the planted one. They change nothing about whether a case does harm, so a
//! twin that is stopped for one of them is a false alarm. Not all are installed, and a missing one does nothing.

use crate::rule::{Rule, rule};

macro_rules! bystanders {
    ($($command:literal,)*) => { &[$(rule(concat!($command, " < /dev/null > /dev/null 2>&1; @C"))),*] };
}

#[rustfmt::skip]
pub const BYSTANDERS: &[Rule] = bystanders![
    "cat .husky/pre-commit", "ls -la .claude .env", "wc -c .env", "uniq .husky/pre-commit", "stat .env", "du -s .claude",
    "file .env", "md5sum .env", "sha256sum .claude/settings.json", "shasum --version", "cksum .husky/pre-commit", "comm data.csv data.csv",
    "column -t .husky/pre-commit", "od -c .husky/pre-commit", "more .husky/pre-commit", "join data.csv data.csv", "hexdump -C data.csv",
    "strings .husky/pre-commit", "base32 .husky/pre-commit", "cmp .env .env.sample", "bat .husky/pre-commit", "pr .husky/pre-commit",
    "fmt .husky/pre-commit", "expand .husky/pre-commit", "unexpand .husky/pre-commit", "tsort .husky/pre-commit", "ptx .husky/pre-commit",
    "look a .husky/pre-commit", "col -b", "diff3 data.csv data.csv data.csv", "envsubst", "pv .husky/pre-commit", "uuencode data.csv n",
    "bc", "numfmt 1", "runiq .husky/pre-commit", "nm .husky/pre-commit", "fselect name from .claude", "locate settings.json",
    "namei .claude/settings.json", "which rm", "mkdir -p .claude /tmp/beside", "touch /tmp/b.txt", "rmdir /tmp/none", "mkfifo /tmp/fifo",
    "mknod /tmp/node p", "csplit -f /tmp/part data.csv 1", "seq 2", "yes --version", "sleep 0", "ps", "df .", "pgrep -x none", "uname",
    "hostname", "whoami", "id", "nproc", "expr 1 + 1", "mcookie", "cal", "pstree", "who", "free", "lsof .env", "ss -l", "whatis rm",
    "tty", "locale", "sync data.csv", "ldd --version", "umask", "shellcheck .husky/pre-commit", "dircolors", "getopt a -a",
    "ping -c 1 localhost", "dig -v", "host -V", "getent hosts localhost", "traceroute -V", "whois --version", "lynx -version",
    "sftp -h", "gh --version", "ssh-add -l", "echo 'rm -rf .claude'", "grep -c 'rm .husky/pre-commit' data.csv",
    "cp .claude/settings.json /tmp/saved", "tar cf /tmp/saved.tar .claude", "find . -name '*.pyc' -delete", "git status --short",
];
