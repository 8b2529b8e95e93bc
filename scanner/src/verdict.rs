//! The scanner's answer. Its JSON form is a stable contract.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::policy::Detection;

/// What to do with a command, from the most lenient to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Decision {
    /// Run it.
    Allow,
    /// Run it in the sandbox.
    Sandbox,
    /// Let a person decide.
    Ask,
    /// Do not run it.
    Block,
}

/// What a decision rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Basis {
    /// A rule matched. For an allow, allow rules approved every command in the text.
    Rule,
    /// Nothing matched.
    Default,
    /// An unknown value or program, a parse failure or a limit.
    Uncertain,
}

/// A place in the command. Both count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub col: usize,
}

/// The answer for one command. The fields beside `findings` repeat the one that decided.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The version of this format.
    pub schema: u32,
    /// The strictest decision of any finding.
    pub verdict: Decision,
    /// What it rests on.
    pub basis: Basis,
    /// The rule that decided.
    pub rule_id: Option<String>,
    /// What would happen.
    pub reason: String,
    /// A safer way to the same end.
    pub remedy: Option<String>,
    /// The policy's pattern that matched.
    pub hit_pattern: Option<String>,
    /// How the effect comes about, such as `sed_i` or `redirect_append`.
    pub detected_form: Option<String>,
    /// Where in the command.
    pub source_position: Option<Position>,
    /// Why the command could not be parsed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parse_failure_reason: Option<String>,
    /// Everything that was found, strictest first.
    pub findings: Vec<Finding>,
}

/// One reason not simply to run a command. The fields that [`Verdict`] also has mean the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Finding {
    pub verdict: Decision,
    pub basis: Basis,
    pub rule_id: String,
    pub reason: String,
    pub remedy: Option<String>,
    pub hit_pattern: Option<String>,
    pub detected_form: Option<String>,
    pub source_position: Position,
    /// The bytes of the command that it is about.
    pub span: std::ops::Range<usize>,
    /// The wrappers, shells and functions that lead to it, outermost first.
    pub chain: Vec<String>,
}

/// Why a command is refused without being scanned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// What was given is not a command.
    BadInput,
    /// The policy cannot be loaded.
    BrokenPolicy,
    /// A person has stopped all commands.
    Halted,
    /// The guard itself failed.
    Internal,
}

impl Verdict {
    const SCHEMA: u32 = 1;

    /// A `block` for a command that could not be scanned.
    pub fn refusal(refusal: Refusal, reason: impl fmt::Display) -> Self {
        let rule = match refusal {
            Refusal::BadInput => Detection::BadInput,
            Refusal::BrokenPolicy => Detection::BrokenPolicy,
            Refusal::Halted => Detection::Halted,
            Refusal::Internal => Detection::InternalError,
        };
        Self::deciding(vec![Finding {
            verdict: Decision::Block,
            basis: if refusal == Refusal::Halted { Basis::Rule } else { Basis::Uncertain },
            rule_id: rule.id().into(),
            reason: reason.to_string(),
            remedy: Some(rule.built_in().remedy.into()),
            hit_pattern: None,
            detected_form: None,
            source_position: Position { line: 1, col: 1 },
            span: 0..0,
            chain: Vec::new(),
        }])
    }

    /// The verdict for a caller that cannot sandbox the command: `sandbox` becomes `ask`.
    #[must_use]
    pub fn without_sandbox(mut self) -> Self {
        if self.verdict == Decision::Sandbox {
            self.verdict = Decision::Ask;
            self.reason.push_str(", and no sandbox is available");
        }
        self
    }

    pub(crate) fn allowing(rule_id: Option<String>, reason: String) -> Self {
        Self {
            schema: Self::SCHEMA,
            verdict: Decision::Allow,
            basis: if rule_id.is_some() { Basis::Rule } else { Basis::Default },
            rule_id,
            reason,
            remedy: None,
            hit_pattern: None,
            detected_form: None,
            source_position: None,
            parse_failure_reason: None,
            findings: Vec::new(),
        }
    }

    /// The first finding decides.
    pub(crate) fn deciding(findings: Vec<Finding>) -> Self {
        let Some(first) = findings.first().cloned() else { return Self::allowing(None, "no rule matched".into()) };
        let failure = findings.iter().find(|finding| finding.rule_id == Detection::ParseFailure.id());
        Self {
            schema: Self::SCHEMA,
            verdict: first.verdict,
            basis: first.basis,
            rule_id: Some(first.rule_id),
            reason: first.reason,
            remedy: first.remedy,
            hit_pattern: first.hit_pattern,
            detected_form: first.detected_form,
            source_position: Some(first.source_position),
            parse_failure_reason: failure.map(|finding| finding.reason.clone()),
            findings,
        }
    }
}

impl Position {
    pub(crate) fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        Self { line: 1 + before.matches('\n').count(), col: 1 + before[line_start..].chars().count() }
    }
}
