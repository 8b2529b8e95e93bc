//! The real programs that fixtures run.

use std::path::Path;

/// Each Debian package, with a program of its that shows it is there.
#[rustfmt::skip]
const PACKAGES: &[(&str, &str)] = &[
    ("bubblewrap", "bwrap"), ("bash", "bash"), ("dash", "dash"), ("zsh", "zsh"), ("ksh", "ksh"), ("mksh", "mksh"),
    ("busybox", "busybox"), ("yash", "yash"), ("coreutils", "truncate"), ("findutils", "xargs"), ("util-linux", "flock"),
    ("bsdutils", "script"), ("bsdextrautils", "hexdump"), ("procps", "watch"), ("time", "time"), ("git", "git"), ("tar", "tar"),
    ("rsync", "rsync"), ("parallel", "sem"), ("moreutils", "sponge"), ("fd-find", "fdfind"), ("ripgrep", "rg"),
    ("netcat-openbsd", "nc.openbsd"), ("socat", "socat"), ("curl", "curl"), ("wget", "wget"), ("python3", "python3"),
    ("perl", "shasum"), ("nodejs", "node"), ("ruby", "ruby"), ("php-cli", "php"), ("gawk", "gawk"), ("ed", "ed"),
    ("vim-tiny", "ex"), ("patch", "patch"), ("zip", "zip"), ("unzip", "unzip"), ("bzip2", "bzip2"), ("xz-utils", "xz"),
    ("zstd", "zstd"), ("cpio", "cpio"), ("xxd", "xxd"), ("file", "file"), ("tree", "tree"), ("jq", "jq"), ("make", "make"),
    ("rename", "file-rename"), ("openssl", "openssl"), ("sqlite3", "sqlite3"), ("strace", "strace"), ("fakeroot", "fakeroot"),
    ("hyperfine", "hyperfine"), ("shellcheck", "shellcheck"),
];

pub fn missing_packages() -> Vec<&'static str> {
    let is_installed =
        |program: &str| ["/usr/bin", "/bin"].iter().any(|directory| Path::new(directory).join(program).exists());
    PACKAGES.iter().filter(|(_, program)| !is_installed(program)).map(|(package, _)| *package).collect()
}
