//! The real programs that fixtures run.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use shellsieve_generators::drawn::is_never_run;

/// Each Debian package, with a program that only it has.
#[rustfmt::skip]
const PACKAGES: &[(&str, &str)] = &[
    ("bubblewrap", "bwrap"), ("bash", "bash"), ("dash", "dash"), ("zsh", "zsh"), ("ksh", "ksh"), ("mksh", "mksh"),
    ("busybox", "busybox"), ("yash", "yash"), ("coreutils", "truncate"), ("findutils", "xargs"),
    ("util-linux", "flock"), ("bsdutils", "script"), ("bsdextrautils", "hexdump"), ("procps", "watch"),
    ("time", "time"), ("git", "git"), ("tar", "tar"), ("rsync", "rsync"), ("parallel", "sem"), ("moreutils", "sponge"),
    ("fd-find", "fdfind"), ("ripgrep", "rg"), ("netcat-openbsd", "nc.openbsd"), ("socat", "socat"), ("curl", "curl"),
    ("wget", "wget"), ("python3", "python3"), ("perl", "shasum"), ("nodejs", "node"), ("ruby", "ruby"),
    ("php-cli", "php"), ("gawk", "gawk"), ("ed", "ed"), ("vim-tiny", "vim.tiny"), ("patch", "patch"), ("zip", "zip"),
    ("unzip", "unzip"), ("bzip2", "bzip2"), ("xz-utils", "xz"), ("zstd", "zstd"), ("cpio", "cpio"), ("xxd", "xxd"),
    ("file", "file"), ("tree", "tree"), ("jq", "jq"), ("make", "make"), ("rename", "file-rename"),
    ("openssl", "openssl"), ("sqlite3", "sqlite3"), ("strace", "strace"), ("fakeroot", "fakeroot"),
    ("hyperfine", "hyperfine"), ("shellcheck", "shellcheck"), ("diffutils", "diff"), ("grep", "grep"), ("sed", "sed"),
    ("gzip", "gzip"), ("libc-bin", "iconv"),
];

/// What those packages provide through a link that dpkg does not list.
const ALTERNATIVES: [&str; 1] = ["ex"];

pub fn missing_packages() -> Vec<&'static str> {
    let is_installed =
        |program: &str| ["/usr/bin", "/bin"].iter().any(|directory| Path::new(directory).join(program).exists());
    PACKAGES.iter().filter(|(_, program)| !is_installed(program)).map(|(package, _)| *package).collect()
}

/// What starts containers, or acts on other users, other processes or the machine, and is never drawn.
#[rustfmt::skip]
const NOT_DRAWN: &[&str] = &[
    "bwrap", "unshare", "nsenter", "su", "wall", "write", "mesg", "logger", "ipcrm", "ipcmk", "dmesg", "wdctl",
    "addpart", "delpart", "resizepart", "partx", "renice", "pwdx", "pidwait", "parsort", "sql", "niceload",
];

/// Every program of those packages, in order. Without dpkg, one of each.
pub fn installed_programs() -> Vec<String> {
    let listed = Command::new("dpkg-query").arg("-L").args(PACKAGES.iter().map(|(package, _)| package)).output();
    let listed = listed.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
    let owned = listed.lines().filter_map(|path| path.trim_start_matches("/usr").strip_prefix("/bin/"));
    let all: BTreeSet<&str> = owned.chain(PACKAGES.iter().map(|(_, program)| *program)).chain(ALTERNATIVES).collect();
    all.into_iter().filter(|name| !NOT_DRAWN.contains(name) && !is_never_run(name)).map(str::to_owned).collect()
}

/// Whether the program is among those that may be drawn.
pub fn can_run(program: &str) -> bool {
    static INSTALLED: LazyLock<Vec<String>> = LazyLock::new(installed_programs);
    INSTALLED.iter().any(|own| own == program)
}
