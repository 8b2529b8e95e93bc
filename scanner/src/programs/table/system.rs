//! Programs that report on the machine, and those that can take it down.

use crate::effect::Hazard::ShutDown;
use crate::programs::Row;
use crate::programs::common::disks::format;
use crate::programs::row::Output::{Derived, Line, Nothing, Settings};
use crate::programs::row::Role::*;
use crate::programs::row::{client, row};
use crate::programs::verbs::verb;
use crate::text::{FRESH, NUMBER, WORD};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("sleep usleep wait", "sleep 0").prints(Nothing),
    row("ps", "ps -o pid"),
    row("df", "df ."),
    row("pgrep pidof", "pgrep sh").takes_secrets().prints(Line(NUMBER)),
    row("uname", "uname -s").prints(Line(WORD)),
    row("hostname", "hostname").prints(Line(WORD)),
    row("nproc getconf", "nproc").prints(Line(NUMBER)),
    row("uuidgen mcookie", "mcookie").prints(Line(FRESH)),
    row("cal ncal", "cal 1 2000"),
    row("top htop pstree", "pstree"),
    row("who w users groups last lastb pinky lslogins", "groups"),
    row("pmap", "pmap -N build/out").options(&[("-N= --create-rc-to=", Log)]).also("-C= -A= --read-rc-from= --range="),
    row(
        "free uptime vmstat lscpu lsblk blkid lsmem lsns lslocks lsipc ipcs slabtop tload hostid errno ifdata \
         corelist",
        "free",
    ),
    row("lsof fuser", "lsof notes.txt").takes_secrets(),
    row("ss netstat ifconfig", "ss -l").takes_secrets(),
    row("man info apropos whatis help tldr", "whatis rm"),
    row("tput clear reset stty tty", "tty"),
    row("locale", "locale"),
    row("sync", "sync notes.txt").prints(Nothing),
    row("ldd otool", "ldd /bin/sh"),
    row("ulimit umask disown times unalias", "umask"),
    row("zmodload autoload", "zsh -c 'zmodload zsh/files'").prints(Nothing),
    row("shellcheck", "shellcheck .husky/pre-commit").operands(&[Read]).prints(Derived).also("-s= -e= -f= -S="),
    row("ssh-agent", "ssh-agent -s true").operands(&[Command]).options_first().prints(Settings)
        .also("-a= -E= -t= -P="),
    row("dircolors lesspipe starship zoxide", "dircolors -b").prints(Settings),
    row("mkfs mke2fs mkswap mkdosfs mkntfs newfs", "mkfs.ext4 --help").also("-t= -L= -b= -O= -E= -U= -d= -i= -m= -n=")
        .model(format),
    row("blkdiscard", "blkdiscard --help").model(format),
    client("shutdown", "shutdown --help").options(&[("-c -k --show", Rehearsal)]).also("-h")
        .verbs(&[verb(ShutDown, "")]),
    client("reboot poweroff halt", "reboot --help").options(&[("-w --wtmp-only", Rehearsal)]).also("-h")
        .verbs(&[verb(ShutDown, "")]),
    client("systemctl launchctl", "systemctl status").options(&[("--dry-run", Rehearsal)])
        .also("-H= -M= -t= -p= --host=")
        .verbs(&[verb(ShutDown, "poweroff|reboot|halt|kexec|soft-reboot"),
            verb(ShutDown, "start|isolate reboot.target|poweroff.target|halt.target")]),
    client("telinit init", "telinit q").verbs(&[verb(ShutDown, "0|6")]),
    row("mount", "mount --help").takes_secrets().last(Metadata).options(&[("-B -R --bind --rbind", Recursive)])
        .also("-t= -o= -L= -U="),
];
