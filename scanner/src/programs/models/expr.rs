//! `expr`, whose value is worked out for sums and matches.

use crate::process::Process;
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Row};
use crate::regex::{self, Flavour};
use crate::text::{ANY, Flow, NUMBER, Text, is_known};

pub const ROWS: &[Row] = &[row("expr factor", "expr 1 + 2").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let numeric = call
        .operands
        .iter()
        .all(|word| word.chars().all(|c| c.is_ascii_digit() || c == NUMBER || "+-*/%()".contains(c)));
    let matched = || match &call.operands[..] {
        [subject, colon, pattern] if &**colon == ":" && is_known(subject) && subject.len() < 4096 => {
            let regex = regex::compile(&format!("^{}", pattern.value), Flavour::Basic, false)
                .filter(|_| !pattern.contains('|'))?;
            let group = regex.captures(subject).and_then(|found| found.get(1)).map_or("", |group| group.as_str());
            Some(if regex.captures_len() > 1 { group.into() } else { NUMBER.into() })
        }
        [left, sign, right] => {
            let (left, right) = (left.parse::<i64>().ok()?, right.parse::<i64>().ok()?);
            let value = match &**sign {
                "+" => left.checked_add(right),
                "-" => left.checked_sub(right),
                "*" => left.checked_mul(right),
                "/" => left.checked_div(right),
                "%" => left.checked_rem(right),
                _ => None,
            };
            value.map(|value| value.to_string())
        }
        _ => None,
    };
    let value: String = matched().unwrap_or(if numeric { NUMBER } else { ANY }.into());
    print_lines(process, [Text::flowing(value, Flow::of(&call.operands))], '\n');
}
