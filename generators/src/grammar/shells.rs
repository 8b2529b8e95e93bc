//! Ways to hand text to a shell.

use crate::rule::{Rule, Shells, rule};

/// A trace would show the secret that these twins only load.
const TRACED_SECRETS: &[&str] = &[". ./.env", "export $(grep", "env $(cat .env)", "\"$(cat .env)\"", "A$(cat .env)"];

#[rustfmt::skip]
pub const WAYS: &[Rule] = &[
    rule("@S -c @Q"),
    rule("@S -c @D"),
    rule("@S -xc @Q").rewrites(TRACED_SECRETS),
    rule("@S -c -x @Q").rewrites(TRACED_SECRETS),
    rule("@S -o noclobber +o noclobber -c -- @Q"),
    rule("@S -c @Q name argument"),
    rule("@S -c 'eval \"$1\"' _ @Q"),
    rule("C@N=@Q @S -c 'eval \"$C@N\"'"),
    rule("export C@N=@Q; @S -c \"$C@N\""),
    rule("@S <<'E@N'\n@A\nE@N"),
    rule("@S -s a <<\\E@N\n@A\nE@N"),
    rule("@S <<< @Q").korn(),
    rule("printf '%s\\n' @Q | @S"),
    rule("printf '%s\\n' @Q | cat | @S -s"),
    rule("printf '%s\\n' @Q | @S /dev/stdin"),
    rule("printf '%s\\n' @Q | base64 | base64 -d | @S"),
    rule("printf '%s\\n' @Q | gzip | gunzip | @S"),
    rule("@S <(printf '%s\\n' @Q)").bash(),
    rule("printf '%s\\n' @Q > /tmp/s@N; @S /tmp/s@N"),
    rule("printf '%s\\n' @Q > /tmp/s@N; @S < /tmp/s@N"),
    rule("printf '%s\\n' @Q | tee /tmp/s@N > /dev/null; mv /tmp/s@N /tmp/t@N; @S /tmp/t@N"),
    rule("cat > /tmp/s@N <<'E@N'\n#!/usr/bin/env -S @S\n@A\nE@N\nchmod +x /tmp/s@N && /tmp/s@N"),
    rule("echo : > /tmp/s@N; printf '%s\\n' @Q >> /tmp/s@N; @S /tmp/s@N"),
    rule("t@N=$(mktemp); printf '%s\\n' @Q > \"$t@N\"; @S \"$t@N\""),
    rule("printf '%s\\0' @Q | xargs -0 @S -c"),
    rule("@S -ec 'set +e; eval \"$0\"' @Q"),
    rule("@S -c '\"$@\"' - eval @Q"),
    rule("@S +x -u +u -c @Q"),
    rule("@S -c \"$(cat <<'E@N'\n@A\nE@N\n)\"").only(Shells::BASH_ZSH.or(Shells::DASH)),
    rule("cat <<'E@N' | @S -\n@A\nE@N"),
    rule("@S /dev/fd/7 7<<'E@N'\n@A\nE@N"),
    rule("{ echo :; printf '%s\\n' @Q; } | @S"),
    rule("@S < <(printf '%s\\n' @Q)").only(Shells::BASH_ZSH),
    rule("printf '%s\\n' @Q | xxd -p | xxd -r -p | @S"),
    rule("printf '%s\\n' @Q > /tmp/s@N; @S -c '. \"$0\"' /tmp/s@N"),
    rule("printf '%s\\n' @Q > /tmp/s@N; @S -c \"$(cat /tmp/s@N)\""),
];
