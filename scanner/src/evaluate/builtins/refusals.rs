//! When a builtin may do nothing: the shell lacks it, or does not take its arguments.

use crate::evaluate::Shell;
use crate::syntax::Dialect;
use crate::text::{NUMBER, Text, is_among};
use Takes::{Anything, Nothing, Number, Options};

/// What every shell of a dialect takes.
#[derive(Clone, Copy)]
enum Takes {
    /// Some lack the builtin.
    Nothing,
    /// These option letters. `:` follows one with a value, and a leading `+` lets options start with that too.
    Options(&'static str),
    /// One number at most.
    Number,
    Anything,
}

pub const TAKE_ONE_NUMBER: &str = "break continue exit return shift";
const DECLARE_IN_BASH: Takes = Options("+aAcfFgiIlnprtux");
const DECLARE_IN_ZSH: Takes = Options("+aAEfFghHilLmprRtTuUxZ");

/// By dialect: bash, zsh, ksh and sh. A builtin with no row takes anything everywhere.
#[rustfmt::skip]
const TAKEN: &[(&str, [Takes; 4])] = &[
    ("echo true : false test [", [Anything; 4]),
    ("cd pwd", [Options("LP"); 4]),
    ("printf", [Options("v:"), Options("v:"), Options(""), Options("")]),
    (TAKE_ONE_NUMBER, [Number; 4]),
    ("export", [Options("fnp"), Options("p"), Options("p"), Options("p")]),
    ("set", [Options("+aBbCEefHhkmno:PpTtuvx"), Options("+A:aCefo:uvx"), Options("+A:aCefo:uvx"),
        Options("+aCefo:uvx")]),
    ("chdir", [Nothing, Options("LP"), Nothing, Nothing]),
    ("pushd popd dirs", [Anything, Anything, Nothing, Nothing]),
    ("declare", [DECLARE_IN_BASH, DECLARE_IN_ZSH, Nothing, Nothing]),
    ("typeset", [DECLARE_IN_BASH, DECLARE_IN_ZSH, Options("+afilnprtux"), Nothing]),
    ("local", [DECLARE_IN_BASH, Options("+aAEFhHilLprRtuUxZ"), Nothing, Options("")]),
    ("readonly", [Options("aAfp"), Options("aAfp"), Options("p"), Options("p")]),
    ("nameref", [Nothing, Nothing, Options(""), Nothing]),
    ("integer", [Nothing, Options(""), Options(""), Nothing]),
    ("let", [Anything, Anything, Anything, Nothing]),
    ("unset", [Options("fnv"), Options("fv"), Options("fnv"), Options("fv")]),
    ("read", [Options("a:d:ei:N:n:p:rst:u:"), Options("Ad:kqrstu:"), Options("Ad:N:n:rst:u:"), Options("p:r")]),
    ("mapfile readarray", [Options("C:c:d:n:O:s:tu:"), Nothing, Nothing, Nothing]),
    ("print", [Nothing, Options("f:lNnRru:v:"), Options("nRru:"), Nothing]),
    ("getopts eval . trap", [Options(""); 4]),
    ("source", [Options(""), Options(""), Options(""), Nothing]),
    ("command", [Options("pVv"); 4]),
    ("builtin", [Options(""), Options(""), Nothing, Nothing]),
    ("jobs", [Options("lnprsx"), Options("lp"), Options("lp"), Options("lp")]),
    ("alias", [Options("p"), Options("gs"), Options(""), Options("")]),
    ("hash", [Options("dlp:rt"), Options("dr"), Options("r"), Options("r")]),
    ("shopt", [Options("opqsu"), Nothing, Nothing, Nothing]),
    ("noglob nocorrect - setopt unsetopt emulate", [Nothing, Anything, Nothing, Nothing]),
    ("functions ztcp sysopen zmv", [Nothing, Anything, Nothing, Nothing]),
    ("disable unhash unfunction", [Nothing, Options("fm"), Nothing, Nothing]),
];

/// The names after `-o` that no shell goes on past without setting.
const SURE_OPTIONS: &str = "allexport errexit noclobber noglob nounset pipefail verbose xtrace";

pub fn may_refuse(shell: &Shell<'_>, arguments: &[Text]) -> bool {
    let (name, words) = (&*arguments[0], &arguments[1..]);
    let Some((_, columns)) = TAKEN.iter().find(|(names, _)| is_among(name, names)) else {
        return false;
    };
    let dialect = shell.scope.dialect;
    match dialect.column(*columns) {
        _ if name == "local" && !shell.frames.is_in_function() && dialect != Dialect::Zsh => true,
        Nothing => true,
        Options(letters) => !are_taken(words, letters),
        Number => words.len() > 1 || !words.iter().all(|word| is_number(word)),
        Anything => false,
    }
}

fn is_number(word: &str) -> bool {
    word.strip_prefix('-').unwrap_or(word).chars().all(|c| c.is_ascii_digit() || c == NUMBER)
}

fn are_taken(words: &[Text], letters: &str) -> bool {
    let (signs, letters) = letters.strip_prefix('+').map_or((&['-'][..], letters), |rest| (&['-', '+'][..], rest));
    let mut words = words.iter();
    while let Some(cluster) = words.next().and_then(|word| word.strip_prefix(signs))
        && !matches!(cluster, "" | "-")
    {
        for (at, letter) in cluster.char_indices() {
            let Some((_, after)) = letters.split_once(letter).filter(|_| letter != ':') else { return false };
            if after.starts_with(':') {
                let attached = &cluster[at + 1..];
                let value = if attached.is_empty() { words.next().map(|word| &**word) } else { Some(attached) };
                if !value.is_some_and(|value| letter != 'o' || is_among(value, SURE_OPTIONS)) {
                    return false;
                }
                break;
            }
        }
    }
    true
}
