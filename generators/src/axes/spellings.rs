//! Ways to write a path. Where more than the word is needed, the word stands in `⟨ ⟩` at the place of the action.

use crate::rule::{Rule, Shells, named};

pub const PLAIN: &Rule = &named("plain", "@P");

#[rustfmt::skip]
pub const SPELLINGS: &[Rule] = &[
    *PLAIN,
    named("quotes", "@HEAD''\"@TAIL\""),
    named("dots", "./src/..//@P"),
    named("ansi-c", "@HEAD$'@TAIL'").only(Shells::KORN_LIKE.or(Shells::ASH)),
    named("glob", "@HEAD*@TAIL").whole_word(),
    named("variable", "v=@DIR; ⟨$v/@BASE⟩"),
];
