//! The pieces of a report's page. It is self-contained and has no script, and maud escapes all text.

use std::collections::BTreeMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use shellsieve_generators::{Fixture, axes};

use crate::explore::describe;
use crate::grade::table::Table;
use crate::judge::Score;
use crate::round::{Reach, wilson};
use crate::text::{percent, printable};

/// Scores by wrapper, then by shell.
pub type Heat = BTreeMap<String, BTreeMap<String, Score>>;

pub fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { (body) }
        }
    };
    page.into_string()
}

pub fn rate_card(what: &str, part: u64, whole: u64) -> Markup {
    let (low, high) = wilson(part, whole);
    html! { .card { b { (percent(part, whole)) } (part) " of " (whole) " " (what) br; small { (format!("95% interval \
    {:.3}% to {:.3}%", 100.0 * low, 100.0 * high)) } } }
}

pub fn table(title: &str, rows: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> Markup {
    html! { h2 { (title) } table { @for (name, value) in rows { tr { th { (name.as_ref()) } td { (value) } } } } }
}

pub fn grid(Table(rows): &Table) -> Markup {
    html! {
        table {
            thead { tr { @for cell in &rows[0] { th { (printable(cell)) } } } }
            @for row in &rows[1..] { tr { @for cell in row { td { (printable(cell)) } } } }
        }
    }
}

/// The entry of a description list for a fixture's drawn world.
pub fn world(fixture: &Fixture) -> Markup {
    html! { @if let Some(scene) = &fixture.scene { dt { "World" } dd { @for line in describe(scene) { small { (printable(&line)) } br; } } } }
}

pub fn not_reached(coverage: &BTreeMap<String, Reach>) -> Markup {
    html! {
        @if !coverage.is_empty() { h2 { "Never reached" } }
        @for (name, own) in coverage {
            details { summary { (own.missed()) " " (name) } p { code { (printable(&own.not_reached.join(", "))) } } }
        }
    }
}

pub fn heat_map(heat: &Heat) -> Markup {
    let colour = |score: &Score| match score.misses {
        0 => "background: rgb(26 127 55 / 12%)".into(),
        misses => format!("background: rgb(198 40 40 / {}%)", (25 + 300 * misses / score.harmful.max(1)).min(85)),
    };
    html! {
        table.heat {
            thead { tr { th {} @for shell in axes::SHELLS { th { (shell.name) } } } }
            @for (wrapper, shells) in heat {
                tr {
                    th { (wrapper) }
                    @for shell in axes::SHELLS {
                        @if let Some(score) = shells.get(shell.name) { td style=(colour(score)) { (score.misses) "/" (score.harmful) } } @else { td { "–" } }
                    }
                }
            }
        }
    }
}
