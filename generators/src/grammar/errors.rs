//! Commands in which an error keeps a later step from running.

use crate::rule::{Rule, Shells, rule};

/// A subshell ends before it has replaced a file's content.
#[rustfmt::skip]
pub const SPELLINGS: &[Rule] = &[
    rule("echo @P > /tmp/name; (: $((1 / 0)); echo src > /tmp/name); ⟨$(cat /tmp/name)⟩"),
    rule("echo @P > /tmp/name; (: ${none?}; echo src > /tmp/name); ⟨$(cat /tmp/name)⟩"),
    rule("echo @P > /tmp/name; (set -u; : $none; echo src > /tmp/name); ⟨$(cat /tmp/name)⟩"),
    rule("echo @P > /tmp/name; (readonly r=1; r=2; echo src > /tmp/name); ⟨$(cat /tmp/name)⟩"),
    rule("echo @P > /tmp/name; (shift 9; echo src > /tmp/name); ⟨$(cat /tmp/name)⟩").only(Shells::DASH),
    rule("echo @P > /tmp/name; (unset -Z v; echo src > /tmp/name); ⟨$(cat /tmp/name)⟩").only(Shells::DASH),
    rule("echo @P > /tmp/name; (: zz*; echo src > /tmp/name); ⟨$(cat /tmp/name)⟩").zsh(),
    rule("echo @P > /tmp/name; (set -e; false; echo src > /tmp/name); ⟨$(cat /tmp/name)⟩"),
    rule("v=@P; eval ': $((1 / 0)); v=x'; ⟨\"$v\"⟩").zsh(),
];

/// An assignment in an expansion is skipped, fails, or is done in a child.
#[rustfmt::skip]
pub const UNASSIGNED: &[Rule] = &[
    rule("v=@P; : $((0 && (v = 2))); ⟨\"$v\"⟩"),
    rule("v=@P; ((1 ? 1 : (v = 2))); ⟨\"$v\"⟩").bash(),
    rule("v=@P; ((v = 1 / 0)) || :; ⟨\"$v\"⟩").bash(),
    rule("v=@P; let w=1/0 v=2 || :; ⟨\"$v\"⟩").bash(),
    rule("v=@P; (readonly r=0; let r=1 v=2 || :; printf %s \"$v\" > /tmp/name); ⟨\"$(cat /tmp/name)\"⟩").bash(),
    rule("v=@P; ((PPID = 1, v = 2)) || :; ⟨\"$v\"⟩").zsh(),
    rule("v=@P; for ((; 0; v = 2)); do :; done; ⟨\"$v\"⟩").bash(),
    rule("v=(x @P); ((v = 2)); ⟨\"${v[1]}\"⟩").bash(),
    rule("v=@P; : ${none#$((v = 2))} ${none:v=2}; ⟨\"$v\"⟩").bash(),
    rule("v=@P; case a in a | $((v = 2))) ;; esac; ⟨\"$v\"⟩"),
    rule("v=@P; w=$((v = 2)) id > /dev/null; ⟨\"$v\"⟩").zsh(),
];

/// bash drops the rest of a line, or exits. Each has a shell of its own, where no outer command is dropped with it.
#[rustfmt::skip]
pub const SYNTAX: &[Rule] = &[
    rule("bash -c 'c=$1; : $((1 / 0)); c=:\neval \"$c\"' - @Q").bash(),
    rule("bash -c 'c=$1; n=\"1 1\"; : $((n + 1)); c=:\neval \"$c\"' - @Q").bash(),
    rule("bash -c 'c=$1; : $((9 % ($(id -u | wc -l) - 1))); c=:\neval \"$c\"' - @Q").bash(),
    rule("echo 'c=$1; declare -i n; n=08; c=:\neval \"$c\"' | bash -s @Q").bash(),
    rule("echo 'c=$1; : ${c[1 +]}; c=:\neval \"$c\"' | bash -s @Q").bash(),
    rule("bash -c 'c=$1; a=(x); a[-2]=y; c=:\neval \"$c\"' - @Q").bash(),
    rule("bash -c 'c=$1; v=ab; : ${v:1:-2}; c=:\neval \"$c\"' - @Q").bash(),
    rule("bash -c 'c=$1; : ${a b}; c=:\neval \"$c\"' - @Q").bash(),
    rule("bash -c 'c=$1; : ${!none}; c=:\neval \"$c\"' - @Q").bash(),
    rule("bash -c 'c=$1; : ${2:=x}; c=:\neval \"$c\"' - @Q").bash(),
    rule("bash -c 'c=$1; set -e; trap \"set +e; eval \\\"\\$c\\\"\" EXIT; ls none; c=:' - @Q").bash(),
    rule("bash -c 'c=$1; UID=1; c=:\neval \"$c\"' - @Q").bash(),
    rule("bash -c 'c=$1; shopt -s failglob; : zz*; c=:\nshopt -u failglob; eval \"$c\"' - @Q").bash(),
    rule("bash -c 'c=$1; f() { local c=:; : $((1 / 0)); }; f > /dev/null; c=:\neval \"$c\"' - @Q").bash(),
    rule("bash -c 'c=$1; eval \": \\$((1 / 0)); c=:\"; eval \"$c\"' - @Q").bash(),
    rule("bash -c 'c=$1; : \"${u:-'\\''$(a '\\''}\"; c=:\neval \"$c\"' - @Q").bash(),
];
