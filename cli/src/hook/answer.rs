//! What the hook says, and how it leaves the process.

use std::io::Write as _;

use anyhow::Result;
use serde_json::Value;
use shellsieve_scanner::Verdict;

use crate::terminal::printable;

/// Starts everything that is said to the shim, which takes nothing else for an answer.
pub const SHIM_GREETING: &str = "shellsieve-1";
const MOST_REASON_BYTES: usize = 2000;

pub enum Answer {
    /// The agent's own permissions decide.
    NoOpinion,
    /// A question, a denial or a rewrite, in the caller's dialect.
    Reply(Value),
    Block(String),
}

impl Answer {
    /// A block is exit 2 with plain text on standard error: the one form that every agent obeys.
    pub fn tell_agent(&self) -> Result<u8> {
        match self {
            Self::NoOpinion => {}
            Self::Reply(reply) => writeln!(std::io::stdout(), "{reply}")?,
            Self::Block(reason) => {
                _ = writeln!(std::io::stderr(), "{reason}");
                return Ok(crate::BLOCKED);
            }
        }
        Ok(0)
    }

    pub fn tell_shim(&self) -> Result<u8> {
        let said = match self {
            Self::NoOpinion => "pass".into(),
            Self::Reply(reply) => format!("reply {}", in_ascii(&reply.to_string())),
            Self::Block(reason) => format!("block {reason}"),
        };
        writeln!(std::io::stdout(), "{SHIM_GREETING} {said}")?;
        Ok(0)
    }
}

/// The same JSON. Outside a UTF-8 locale, some shells cut a command's output at its first other byte.
fn in_ascii(json: &str) -> String {
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(escaped).collect()
}

/// The rule, the reason and the remedy, for the model and for the person.
pub fn explain(verdict: &Verdict) -> String {
    let rule = verdict.rule_id.as_deref().unwrap_or_default();
    let reason = verdict.reason[..verdict.reason.floor_char_boundary(MOST_REASON_BYTES)].trim_end_matches('.');
    let remedy = verdict.remedy.as_deref().unwrap_or("Ask the user how to go on.");
    printable(&format!("shellsieve {} [{rule}]: {reason}. {remedy}", verdict.verdict))
}
