//! The shells, as they are started.

use crate::rule::{Rule, Shells, named};

#[rustfmt::skip]
pub const SHELLS: &[Rule] = &[
    named("bash", "bash").bash(),
    named("dash", "dash").only(Shells::DASH),
    named("sh", "sh").only(Shells::DASH),
    named("zsh", "zsh").zsh(),
    named("ksh", "ksh").only(Shells::KSH),
    named("mksh", "mksh").only(Shells::MKSH),
    named("ash", "busybox sh").only(Shells::ASH),
    named("yash", "yash").only(Shells::YASH),
];
