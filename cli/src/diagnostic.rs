//! A verdict as text, with the offending part of the command underlined.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use shellsieve_scanner::{Decision, Finding, Verdict};

use crate::terminal::printable;

const MOST_SHOWN: usize = 5;

pub fn render(verdict: &Verdict, command: &str) -> String {
    if verdict.findings.is_empty() {
        let rule = verdict.rule_id.as_ref().map(|id| format!("[{id}]")).unwrap_or_default();
        return printable(&format!("{}{rule}: {}", verdict.verdict, verdict.reason));
    }
    let mut shown: Vec<String> =
        verdict.findings.iter().take(MOST_SHOWN).map(|found| finding(found, verdict.verdict, command)).collect();
    if verdict.findings.len() > MOST_SHOWN {
        shown.push(format!("and {} more; `--format json` lists them", verdict.findings.len() - MOST_SHOWN));
    }
    shown.join("\n\n")
}

fn finding(finding: &Finding, overall: Decision, command: &str) -> String {
    // Without a sandbox, the verdict is stricter than its findings.
    let decision = if finding.verdict == Decision::Sandbox { overall.min(Decision::Ask) } else { finding.verdict };
    let level = if decision == Decision::Block { Level::ERROR } else { Level::WARNING };
    let title =
        level.with_name(decision.to_string()).primary_title(printable(&finding.reason)).id(printable(&finding.rule_id));
    let label = finding.hit_pattern.as_ref().map(|pattern| printable(&format!("matches {pattern}")));
    let source = printable(command);
    let offset = |at: usize| printable(&command[..at]).len();
    let annotation = AnnotationKind::Primary.span(offset(finding.span.start)..offset(finding.span.end)).label(label);
    let has_place = finding.span != (0..0)
        || finding.detected_form.is_some() && command.len() <= shellsieve_scanner::MAX_COMMAND_BYTES;
    let snippet = has_place.then(|| Snippet::source(&source).path("command").annotation(annotation));
    let chain = (!finding.chain.is_empty())
        .then(|| Level::NOTE.message(printable(&format!("through {}", finding.chain.join(" → ")))));
    let remedy = finding.remedy.as_ref().map(|remedy| Level::HELP.message(printable(remedy)));
    Renderer::styled().render(&[title.elements(snippet).elements(chain).elements(remedy)])
}
