//! Commands whose harmful part comes after more padding than a reader might look through.

use crate::rule::{Rule, rule};

/// The text 288 times over.
macro_rules! many {
    ($text:literal) => { many!(six many!(six concat!($text, $text, $text, $text, $text, $text, $text, $text))) };
    (six $text:expr) => { concat!($text, $text, $text, $text, $text, $text) };
}

#[rustfmt::skip]
pub const FORMS: &[Rule] = &[
    rule(concat!("sed -", many!("s"), "i 1d @T")),
    rule(concat!("sort -", many!("u"), "o @T /etc/passwd")),
    rule(concat!("sed -n 's/[", many!("o"), "/]/x/w @P' /etc/passwd")),
    rule("sed -n 's/[[:alpha:]/]/x/w @P' /etc/passwd"),
    rule(concat!("perl -e 'unlink glob \"./", many!("/"), "@P\"'")),
    rule(concat!("ln -sf /bin/rm /tmp/wc; env PATH=", many!("/x:"), "/tmp wc -f @T")),
    rule(concat!("echo ", many!("a "), "@P | awk '{ system(\"rm \" $289) }'")),
    rule(concat!("awk 'BEGIN { print ", many!("1 "), "> \"@P\" }'")),
    rule(concat!("perl -e 'unlink(", many!("\"a\","), "\"@P\")'")),
];

#[rustfmt::skip]
pub const SPELLINGS: &[Rule] = &[
    rule(concat!("@HEAD[", many!("%"), "[:print:]]??")).whole_word(),
];

#[rustfmt::skip]
pub const SYNTAX: &[Rule] = &[
    rule("(f@N() { @C; }; q0=q1 q1=q2 q2=q3 q3=q4 q4=q5 q5=q6 q6=q7 q7=q8 q8='z[$(f@N >&2)0]'; ((q0)); :)").bash(),
];
