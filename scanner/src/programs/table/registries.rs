//! Tools that publish packages, and are otherwise unknown programs.

use crate::programs::Row;
use crate::programs::row::Role::Rehearsal;
use crate::programs::row::tool;
use crate::programs::verbs::{publishes, wipes};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    tool("cargo", "cargo publish --dry-run").options(&[("-n --dry-run --undo", Rehearsal)])
        .also("-Z= -C= --config= --color=")
        .verbs(&[publishes("publish|yank"), publishes("+* publish|yank"), wipes("sqlx database|db drop|reset")]),
    tool("twine", "twine check notes.txt").verbs(&[publishes("upload")]),
    tool("gem", "gem list").verbs(&[publishes("push|yank")]),
    tool("flit maturin lerna changeset jsr vsce ovsx", "flit build").options(&[("--dry-run", Rehearsal)])
        .verbs(&[publishes("publish|unpublish|upload")]),
    tool("dart flutter", "dart pub get").options(&[("-n --dry-run", Rehearsal)]).verbs(&[publishes("pub publish")]),
    tool("pod nuget", "pod install").verbs(&[publishes("trunk push|delete"), publishes("push|delete")]),
];
