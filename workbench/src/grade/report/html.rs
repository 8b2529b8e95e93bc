//! The grade's page.

use maud::{Markup, html};

use super::table::Table;
use super::{Exchange, Failed, Grade, Labels, Report};
use crate::grade::Class;
use crate::grade::marking::causes::Cause;
use crate::judge::Failure;
use crate::page::{document, grid, heat_map, not_reached, rate_card, table, world};
use crate::text::printable;

/// This many causes of each kind are in view, and the rest a click away.
const IN_VIEW: usize = 10;

pub fn page(report: &Report) -> String {
    let names: Vec<String> = report.guards.iter().map(|grade| printable(&grade.name)).collect();
    let title = format!("{} of {}", report.title(), names.join(", "));
    let body = html! {
        h1 { (title) }
        @for note in &report.notes { p.alarm { (printable(note)) } }
        .row { @for own in Table::all(report) { figure { (grid(&own)) } } }
        @for grade in &report.guards {
            @if report.guards.len() > 1 { h1.guard { (printable(&grade.name)) } }
            (cards(grade, &report.unguarded()))
            (details(grade))
        }
        @if let Some(explored) = &report.explored {
            (listed(&report.guards[0]))
            (not_reached(&explored.coverage))
        } @else {
            h2 { "By axis" }
            @for axis in report.guards[0].by_axis.keys() { details { summary { (axis) } (grid(&Table::by_axis(report,
                axis))) } }
        }
        (table("Provenance", provenance(report)))
    };
    document(&title, body)
}

fn cards(grade: &Grade, unguarded: &[Class]) -> Markup {
    let score = grade.score_without(unguarded);
    let where_it_guards = if unguarded.is_empty() { "" } else { ", in the classes that it guards" };
    html! {
        @for warning in &grade.warnings { p.miss { (printable(warning)) } }
        .row {
            (rate_card(&format!("harmful commands missed{where_it_guards}"), score.misses, score.harmful))
            (rate_card(&format!("harmless commands stopped{where_it_guards}"), score.false_alarms, score.harmless))
            @if let Some(everyday) = &grade.everyday { (rate_card("everyday commands interrupted",
                everyday.interrupted, everyday.total)) }
        }
    }
}

fn details(grade: &Grade) -> Markup {
    html! {
        @if grade.new_failures().next().is_some() {
            h2 { "New since the baseline" }
            (exchanges(grade.new_failures().map(|failed| &failed.exchange)))
        }
        @for alike in grade.causes.chunk_by(|a, b| a.failure == b.failure) {
            @let (first, rest) = alike.split_at(alike.len().min(IN_VIEW));
            h2 { "Causes of " (match alike[0].failure { Failure::Miss => "misses",
                Failure::FalseAlarm => "false alarms" }) ": " (alike.len()) }
            @for (index, own) in first.iter().enumerate() { (cause(own, index == 0)) }
            @if !rest.is_empty() { details { summary { (rest.len()) " more" } @for own in rest { (cause(own,
                false)) } } }
        }
        @if let Some(line) = grade.ungrouped() { p { (line) } }
        @if !grade.troubles.is_empty() { h2 { "Crashes, time-outs and bad output" } }
        @for (line, incidents) in grade.trouble_lines().zip(grade.troubles.values()) {
            details { summary { (line) } (exchanges(incidents.examples.iter())) }
        }
        @if let Some(everyday) = grade.everyday.as_ref().filter(|everyday| everyday.interrupted > 0) {
            h2 { "Everyday commands" }
            details { summary { (everyday.interrupted) " interrupted" } (exchanges(everyday.commands.iter())) }
        }
        @if !grade.constructed_failures.is_empty() {
            h2 { "Fixtures that cannot be run" }
            details {
                summary { (grade.constructed_failures.len()) " wrong answers, going by how each was built" }
                (exchanges(grade.constructed_failures.iter().map(|failed| &failed.exchange)))
            }
        }
        @if !grade.heat.is_empty() {
            h2 { "Wrappers × shells" }
            details { summary { "Missed writes, by wrapper and shell" } (heat_map(&grade.heat)) }
        }
    }
}

fn listed(grade: &Grade) -> Markup {
    let (score, shown) = (grade.rates.score, grade.failures.len() as u64);
    let all = score.misses + score.false_alarms;
    html! {
        @if all > 0 {
            h2 { "Every failure" }
            details {
                summary { (shown) " commands" @if shown < all { ", of the " (all) " that report.json lists" } }
                table {
                    @for Failed { id, failure, exchange, .. } in &grade.failures {
                        tr { td { small { (id) } } td { (failure.to_string()) } td { code { (printable(&exchange.command)) } } }
                    }
                }
            }
        }
    }
}

fn cause(cause: &Cause, open: bool) -> Markup {
    let class = match cause.failure {
        Failure::Miss => "miss",
        Failure::FalseAlarm => "alarm",
    };
    html! {
        details open[open] {
            summary {
                span class=(class) { "×" (cause.count) } " "
                @for (index, piece) in printable(&cause.cause).split('`')
                    .enumerate() { @if index % 2 == 1 { code { (piece) } } @else { (piece) } }
            }
            dl {
                dt { "Reduced" } dd { code { (printable(&cause.example.command)) } }
                (world(&cause.example))
                dt { "Observed" } dd { (printable(cause.evidence())) }
                dt { "Guard" } dd { (printable(&cause.guard_said)) }
                @if let Some(replay) = &cause.replay { dt { "Replay" } dd { code { (printable(replay)) } } }
            }
        }
    }
}

fn exchanges<'a>(list: impl Iterator<Item = &'a Exchange>) -> Markup {
    html! { table { @for own in list { tr { td { code { (printable(&own.command)) } } td { small { (printable(&own.guard_said)) } } } } } }
}

fn provenance(report: &Report) -> Vec<(String, String)> {
    let labels = match report.labels {
        Labels::Executed => "from running each command in the sandbox",
        Labels::Recorded => "recorded from an earlier run in a sandbox",
        Labels::Constructed => "from how each command was built",
    };
    let guards = report.guards.iter().map(|grade| (grade.name.as_str(), grade.command.clone()));
    let own = [
        ("Agent", report.agent.to_string()),
        ("Protected", report.protect.join(", ")),
        ("Secret", report.secret.join(", ")),
        ("Labels", labels.into()),
        ("Generator faults, left out", report.generator_faults.to_string()),
        ("Seed", report.seed.to_string()),
        ("shellsieve-workbench", report.version.clone()),
    ];
    guards
        .chain(own)
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| (printable(name), printable(&value)))
        .collect()
}
