//! `shellsieve log`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use crate::arguments::Format;
use crate::log::{self, Entry, Outcome};
use crate::terminal::{one_line, print};
use crate::tuning::{self, Advice};

const MOST_RULES: usize = 10;

pub fn run(last: usize, format: Format) -> Result<ExitCode> {
    let entries = entries()?;
    let latest = &entries[entries.len().saturating_sub(last)..];
    match format {
        Format::Json => latest.iter().try_for_each(|entry| print(&serde_json::to_string(entry)?))?,
        Format::Text => {
            latest.iter().try_for_each(|entry| print(&describe(entry)))?;
            print(&interruptions(&entries))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn entries() -> Result<Vec<Entry>> {
    let (entries, unreadable) = log::read()?;
    if unreadable > 0 {
        eprintln!("shellsieve: lines of the log that are damaged, or from a newer version: {unreadable}");
    }
    Ok(entries)
}

pub fn summarise(format: Format) -> Result<ExitCode> {
    let entries = entries()?;
    let mut groups = BTreeMap::<_, (usize, &Entry)>::new();
    for entry in entries.iter().filter(|entry| entry.outcome.interrupts() || entry.outcome == Outcome::Audited) {
        let group = groups.entry((&entry.rule_id, &entry.reason)).or_insert((0, entry));
        *group = (group.0 + 1, entry);
    }
    let mut ranked: Vec<_> = groups.into_values().collect();
    ranked.sort_by_key(|(count, latest)| Reverse((*count, &latest.time)));
    if format == Format::Text {
        let total: usize = ranked.iter().map(|(count, _)| count).sum();
        print(&format!(
            "{total} of {} decisions were stops. The lines below go into ~/.config/shellsieve/policy.yaml.",
            entries.len()
        ))?;
    }
    for (count, latest) in ranked.into_iter().take(MOST_RULES) {
        let advice = tuning::advise(latest);
        let Entry { rule_id, reason, subject, .. } = latest;
        if format == Format::Json {
            let policy = if let Advice::Lines(lines) = &advice { Some(lines) } else { None };
            print(
                &json!({"count": count, "rule_id": rule_id, "reason": reason, "subject": subject, "policy": policy})
                    .to_string(),
            )?;
            continue;
        }
        let [rule, subject] = [rule_id, subject].map(|own| one_line(own.as_deref().unwrap_or("-")));
        print(&format!("\n{count:6}  [{rule}] {}\n        latest: {subject}", one_line(reason)))?;
        advice.to_string().lines().try_for_each(|line| print(&format!("            {}", one_line(line))))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(entry: &Entry) -> String {
    let agent = entry.agent.map_or("-".into(), |agent| agent.to_string());
    let action = entry.action.map_or("-".into(), |action| action.to_string());
    let rule = entry.rule_id.as_ref().map(|id| format!("  [{id}]")).unwrap_or_default();
    let subject = entry.subject.as_ref().unwrap_or(&entry.reason);
    one_line(&format!("{}  {agent:8}  {:12}  {action:6}  {subject}{rule}", entry.time, entry.outcome))
}

fn interruptions(entries: &[Entry]) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    for entry in entries.iter().filter(|entry| entry.outcome.interrupts()) {
        *counts.entry(entry.rule_id.as_deref().unwrap_or("-")).or_default() += 1;
    }
    let total: usize = counts.values().sum();
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by_key(|&(_, count)| Reverse(count));
    let rows: String =
        ranked.iter().take(MOST_RULES).map(|(rule, count)| format!("\n{count:6}  {}", one_line(rule))).collect();
    let heading = if ranked.is_empty() { "" } else { " The rules that did so most:" };
    format!("{total} of {} decisions interrupted an agent.{heading}{rows}", entries.len())
}
