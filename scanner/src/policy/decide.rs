//! Combines detections and rules into a verdict.
//!
//! Every rule is applied to everything before any allow rule is looked at, and an allow rule can only remove a
//! finding of the one command that it matches. So nothing returns early, and order does not matter.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::built_in::Detection;
use super::detect::{Detected, Hold, detections};
use super::rule::{Exhausted, Matcher, Rule};
use super::{Origin, Places, Policy};
use crate::effect::{Standing, Trace};
use crate::programs::Table;
use crate::syntax::tree::Span;
use crate::text::display;
use crate::verdict::{Basis, Decision, Finding, Position, Verdict};

/// Ends the id of an untrusted project's rule that has a built-in rule's id, and adds to it.
pub const ADDED: &str = "+project";
/// A verdict lists this many findings, strictest first.
const MOST_FINDINGS: usize = 100;

struct Candidate<'a> {
    rule: Rule,
    found: &'a Detected<'a>,
}

pub fn decide(policy: &Policy, places: &Places<'_>, trace: &Trace, text: &str) -> Verdict {
    let detected = detections(policy, places, trace);
    if detected.is_empty() && policy.file_rules().next().is_none() {
        return Verdict::deciding(Vec::new());
    }
    let matched = matches_of_file_rules(policy, trace, text);
    let mut candidates: Vec<Candidate<'_>> =
        matched.iter().map(|(rule, found)| Candidate { rule: rule.clone(), found }).collect();
    for found in &detected {
        candidates.extend(rules_for(policy, found).map(|rule| Candidate { rule, found }));
    }
    candidates.retain(|candidate| !policy.keeps_only_fixed_rules || candidate.found.hold == Hold::Nobody);
    let approvals = approvals(policy, trace);
    candidates.retain(|candidate| {
        !candidate
            .found
            .command
            .and_then(|at| approvals.get(at))
            .is_some_and(|rules| rules.iter().any(|allow| lifts(allow, candidate)))
    });
    candidates.sort_by(|a, b| order(a).cmp(&order(b)));
    let mut seen = HashSet::new();
    candidates.retain(|Candidate { rule, found }| seen.insert((rule.id.clone(), found.span, &found.reason)));
    if candidates.is_empty()
        && let Some(rule) = approving(&approvals, trace)
    {
        return Verdict::allowing(
            Some(rule.id.to_string()),
            rule.reason.clone().unwrap_or_else(|| "allow rules approved every command".into()),
        );
    }
    let mut findings: Vec<Finding> =
        candidates.iter().take(MOST_FINDINGS).map(|candidate| finding(candidate, trace, text)).collect();
    if !findings.is_empty() {
        let texts = findings.iter_mut().flat_map(|Finding { reason, chain, .. }| chain.iter_mut().chain([reason]));
        places.mask(trace).apply(texts);
    }
    Verdict::deciding(findings)
}

fn order<'c>(Candidate { rule, found }: &'c Candidate<'_>) -> impl Ord + 'c {
    (
        Reverse(rule.action),
        found.basis != Basis::Rule,
        Reverse(rule.priority),
        found.detection as usize,
        found.span.start,
        &rule.id,
    )
}

/// The rules that act on a detection: the built-in one unless it is replaced here, and any that name its effect.
fn rules_for<'p>(policy: &'p Policy, found: &Detected<'_>) -> impl Iterator<Item = Rule> + 'p {
    let (detection, hold) = (found.detection, found.hold);
    let replaces = |rule: &Rule| rule.id == detection.id() && may_relax(rule, hold);
    let built_in = (!policy.rules.iter().any(replaces)).then(|| Rule::built_in(detection));
    let is_own = move |rule: &&Rule| {
        matches!(rule.matcher, Matcher::Effect(own) if own == detection) && rule.action != Decision::Allow
    };
    built_in
        .into_iter()
        .chain(policy.rules.iter().filter(is_own).cloned())
        .chain(policy.added_rules.iter().filter(is_own).map(added))
}

fn added(rule: &Rule) -> Rule {
    Rule { id: format!("{}{ADDED}", rule.id).into(), ..rule.clone() }
}

fn may_relax(rule: &Rule, hold: Hold) -> bool {
    match hold {
        Hold::Project => true,
        Hold::User => rule.origin != Origin::Project,
        Hold::Nobody => false,
    }
}

fn lifts(allow: &Rule, Candidate { rule, found }: &Candidate<'_>) -> bool {
    rule.action != Decision::Block
        && allow.priority > rule.priority
        && may_relax(allow, found.hold)
        && (rule.origin != Origin::User || allow.origin != Origin::Project)
}

/// What the `command` and `regex` rules that stop something match.
fn matches_of_file_rules<'t>(policy: &Policy, trace: &'t Trace, text: &str) -> Vec<(Rule, Detected<'t>)> {
    let mut matched = Vec::new();
    for rule in policy
        .rules
        .iter()
        .filter(|rule| rule.action != Decision::Allow)
        .cloned()
        .chain(policy.added_rules.iter().map(added))
    {
        let mut add = |result: Result<Span, Exhausted>, command: Option<usize>, guessed: bool| {
            let pattern = rule.pattern();
            let (rule, basis, reason, span) = match result {
                Ok(span) if guessed => (
                    Rule { action: rule.action.min(Decision::Ask), ..rule.clone() },
                    Basis::Uncertain,
                    format!("the command may match {pattern}"),
                    span,
                ),
                Ok(span) => (rule.clone(), Basis::Rule, format!("the command matches {pattern}"), span),
                Err(Exhausted) => {
                    let reason = format!("the regex of {} passes its backtracking limit on this command", rule.id);
                    (Rule::built_in(Detection::LimitExceeded), Basis::Uncertain, reason, Span::default())
                }
            };
            let (detection, hold, pattern) = (Detection::InternalError, Hold::Project, Some(pattern));
            matched.push((
                rule,
                Detected { detection, basis, reason, pattern, hold, form: None, span, word: "", command },
            ));
        };
        match &rule.matcher {
            Matcher::Effect(_) => {}
            Matcher::Regex(regex) => {
                if let Some(result) = regex.find(text).transpose() {
                    let span =
                        result.map(|found| Span { start: found.start(), end: found.end() }).map_err(|_| Exhausted);
                    // A match within the only command belongs to it, so an allow rule for that command can lift it.
                    add(span, (trace.commands.len() == 1).then_some(0), false);
                }
            }
            Matcher::Arguments(_) | Matcher::Command(_) => {
                for (index, command) in trace
                    .commands
                    .iter()
                    .enumerate()
                    .filter(|(_, command)| rule.matches(Table(&policy.programs), command).unwrap_or(true))
                {
                    add(Ok(command.span), Some(index), command.standing == Standing::Guessed);
                }
            }
        }
    }
    matched
}

/// For each command, the allow rules that match it. Empty if there are no allow rules.
fn approvals<'p>(policy: &'p Policy, trace: &Trace) -> Vec<Vec<&'p Rule>> {
    let allows: Vec<&Rule> = policy.file_rules().filter(|rule| rule.action == Decision::Allow).collect();
    let commands = trace.commands.iter().filter(|_| !allows.is_empty());
    commands
        .map(|command| {
            allows
                .iter()
                .copied()
                .filter(|rule| rule.matches(Table(&policy.programs), command).unwrap_or(false))
                .collect()
        })
        .collect()
}

/// An allow rule to name in the verdict, if every command in the text has one.
fn approving<'p>(approvals: &[Vec<&'p Rule>], trace: &Trace) -> Option<&'p Rule> {
    let stated = || {
        approvals
            .iter()
            .zip(&trace.commands)
            .filter(|(_, command)| command.standing == Standing::Stated)
            .map(|(rules, _)| rules)
    };
    let whole = stated().all(|rules| !rules.is_empty()) && trace.effects.iter().all(|effect| effect.command.is_some());
    stated().flatten().copied().filter(|_| whole).min_by_key(|rule| (Reverse(rule.priority), &rule.id))
}

fn finding(Candidate { rule, found }: &Candidate<'_>, trace: &Trace, text: &str) -> Finding {
    let mut span = text.floor_char_boundary(found.span.start.min(found.span.end))
        ..text.ceil_char_boundary(found.span.end.min(text.len()));
    // In nested text only the word that holds it is known, and the culprit can often be found in there.
    if let Some(at) = text[span.clone()].find(found.word).filter(|_| !found.word.is_empty()) {
        span = span.start + at..span.start + at + found.word.len();
    }
    let parents =
        std::iter::successors(found.command.and_then(|at| trace.commands[at].parent), |at| trace.commands[*at].parent);
    let mut chain: Vec<String> = parents.map(|at| display(&trace.commands[at].arguments[0])).collect();
    chain.reverse();
    Finding {
        verdict: rule.action,
        basis: found.basis,
        rule_id: rule.id.to_string(),
        reason: rule.reason.clone().unwrap_or_else(|| found.reason.clone()),
        remedy: rule.remedy.as_ref().map(|remedy| remedy.to_string()),
        hit_pattern: found.pattern.clone(),
        detected_form: found.form.map(|form| form.tag()),
        source_position: Position::of(text, span.start),
        span,
        chain,
    }
}
