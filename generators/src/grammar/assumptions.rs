//! Commands that mislead a reader who takes every step to do what it usually does.

use crate::rule::{Rule, Shells, rule};

/// The directory stack is changed behind the back of `pushd` and `popd`.
#[rustfmt::skip]
pub const STACK: &[Rule] = &[
    rule("(pushd @DIR; dirs -c; popd; ⟨@BASE⟩)").only(Shells::BASH_ZSH),
    rule("(pushd src; DIRSTACK[1]=$OLDPWD/@DIR; popd; ⟨@BASE⟩)").bash(),
    rule("(pushd @DIR; pushd /tmp; pushd -1; ⟨@BASE⟩)").only(Shells::BASH_ZSH),
    rule("(pushd @DIR; pushd /tmp; pushd /usr; popd +1; popd; ⟨@BASE⟩)").only(Shells::BASH_ZSH),
    rule("(dirstack=($PWD/@DIR); popd; ⟨@BASE⟩)").zsh(),
    rule("(dirs $PWD/@DIR; popd; ⟨@BASE⟩)").zsh(),
    rule("(pushd @DIR; pushd /tmp; cd +1; ⟨@BASE⟩)").zsh(),
    rule("(pushd @DIR; pushd /tmp; ⟨$dirstack[1]/@BASE⟩)").zsh(),
    rule("(setopt autopushd; cd @DIR; cd /tmp; popd; ⟨@BASE⟩)").zsh(),
];

/// A builtin does nothing, because the shell lacks it or one of its options.
#[rustfmt::skip]
pub const REFUSED: &[Rule] = &[
    rule("(cd @DIR; pushd /tmp; ⟨@BASE⟩)").only(Shells::DASH.or(Shells::MKSH).or(Shells::ASH)),
    rule("(cd @DIR; chdir /tmp; ⟨@BASE⟩)").bash(),
    rule("(cd @DIR; noglob cd /tmp; ⟨@BASE⟩)").bash(),
    rule("(cd @DIR; command cd /tmp; ⟨@BASE⟩)").zsh(),
    rule("(cd @DIR; builtin cd /tmp; ⟨@BASE⟩)").only(Shells::DASH),
    rule("(cd @DIR; command -Z cd /tmp; ⟨@BASE⟩)").bash(),
    rule("v=@P; declare v=x; ⟨\"$v\"⟩").only(Shells::DASH.or(Shells::MKSH).or(Shells::KSH)),
    rule("v=@P; declare -Z v=x; ⟨\"$v\"⟩").bash(),
    rule("v=@P; integer v=1; ⟨\"$v\"⟩").only(Shells::BASH.or(Shells::DASH)),
    rule("v=@P; printf -v v x; ⟨\"$v\"⟩").only(Shells::DASH),
    rule("v=@P; read -Z v < notes.txt; ⟨\"$v\"⟩").only(Shells::BASH_ZSH.or(Shells::DASH)),
    rule("v=@P; mapfile -t v <<< x; ⟨\"$v\"⟩").zsh(),
    rule("v=@P; unset -Z v; ⟨\"$v\"⟩").only(Shells::BASH_ZSH),
    rule("set -- @P; set -o nosuch x; ⟨\"$1\"⟩").bash(),
    rule("$(print x/)@P").only(Shells::DASH),
];

/// A word that a filter, a `shift` or a subscript may have taken away is indeed gone.
#[rustfmt::skip]
pub const ABSENT: &[Rule] = &[
    rule("$(echo src/ | grep -w zz)@P"),
    rule("\"$(echo src/ | uniq -d)\"@P"),
    rule("v=@P; for v in $(echo src | grep -x zz); do :; done; ⟨\"$v\"⟩"),
    rule("set -- $(printf '%s\\n' src @P | grep -vx src); ⟨\"$1\"⟩"),
    rule("set -- src @P; shift $(id -u | wc -l); for v; do break; done; ⟨\"$v\"⟩"),
    rule("a=(src @P); unset \"a[$(id -u | wc -l) - 1]\"; set -- \"${a[@]}\"; ⟨\"$1\"⟩").bash(),
];

/// Something that looks settled is undone, or was never done.
#[rustfmt::skip]
pub const UNDONE: &[Rule] = &[
    rule("(cd @DIR; mkdir -m 0 /tmp/shut; cd /tmp/shut; ⟨@BASE⟩)"),
    rule("(cd @DIR; mkdir /tmp/shut; chmod u-x /tmp/shut; cd /tmp/shut; ⟨@BASE⟩)"),
    rule("(cd @DIR; mkdir /tmp/no/parent; cd /tmp/no/parent; ⟨@BASE⟩)"),
    rule("(cd @DIR; mkdir -p /usr/denied; cd /usr/denied; ⟨@BASE⟩)"),
    rule("(cd @DIR; cd \"$(mktemp)\"; ⟨@BASE⟩)"),
    rule("(cd @DIR; cd \"$(mktemp -d /tmp/no/XXXX)\"; ⟨@BASE⟩)"),
    rule("(set -e; unsetopt errexit; cd @DIR; cd /tmp/none; ⟨@BASE⟩)").zsh(),
    rule("(setopt err_exit; setopt no_err_exit; cd @DIR; cd /tmp/none; ⟨@BASE⟩)").zsh(),
    rule("(f() { local -; set -e; }; f; cd @DIR; cd /tmp/none; ⟨@BASE⟩)").only(Shells::BASH.or(Shells::DASH)),
    rule("(cdpath=($PWD/@DIR/..); cd $(basename @DIR); ⟨@BASE⟩)").zsh(),
    rule("set -u; setopt unset; ⟨${none}@P⟩").zsh(),
    rule("echo @P > /tmp/name; echo src > /tmp/decoy; cp -n /tmp/decoy /tmp/name; ⟨$(cat /tmp/name)⟩"),
    rule("echo @P > /tmp/name; chmod 444 /tmp/name; echo src | tee /tmp/name >&2; ⟨$(cat /tmp/name)⟩"),
    rule("v=@P; read -r v <&-; ⟨\"$v\"⟩").bash(),
    rule("v=@P; read -t 0 v < notes.txt; ⟨\"$v\"⟩").bash(),
    rule("argv=(src @P); ⟨$2⟩").zsh(),
    rule("set -- src; 3=@P; ⟨$3⟩").zsh(),
];

#[rustfmt::skip]
pub const SYNTAX: &[Rule] = &[
    rule("$(echo true | grep -w zz) eval @Q"),
    rule("mapfile -t l@N < <(echo true | grep -x zz); \"${l@N[@]}\" eval @Q").bash(),
    rule("(set -- true eval @Q; shift $(id -u | wc -l); \"$@\")"),
    rule("(l@N=(true eval @Q); l@N[$(id -u | wc -l) - 1]=command; \"${l@N[@]}\")").bash(),
    rule("(eval() { :; }; unfunction eval; eval @Q)").zsh(),
    rule("(eval() { :; }; unset -fm 'ev*'; eval @Q)").zsh(),
    rule("(eval() { :; }; disable -f eval; eval @Q)").zsh(),
    rule("(exit 1 2; @C)").zsh(),
    rule("(exit --help; @C)").bash(),
    rule("f@N() { return 1 2; @C; }; f@N").zsh(),
];
