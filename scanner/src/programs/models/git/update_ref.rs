//! `git update-ref`.

use super::place::perform;
use crate::loss::Operation;
use crate::process::{Detail, Process};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{ANY, Text, is_open};

const DELETE: Flag = Flag::new("-d");
const STDIN: Flag = Flag::new("--stdin");
const NULL: Flag = Flag::new("-z");

pub const ROWS: &[Row] = &[row("update-ref", "").flags(&[DELETE, STDIN, NULL]).also("-m=").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let verb = if call.has(DELETE) { "delete" } else { "update" };
    let orders = match call.has(STDIN) {
        true => process.input(Detail::Exact).replace('\0', if call.has(NULL) { " " } else { "" }),
        false => format!("{verb} {}", Text::join(&call.operands, " ").value),
    };
    for order in orders.lines() {
        let operation = match order.split(' ').collect::<Vec<_>>()[..] {
            ["update" | "create", name, revision, ..] if !revision.bytes().all(|digit| digit == b'0') => {
                Operation::SetReference {
                    name: name.into(),
                    revision: revision.into(),
                    is_forced: order.starts_with("update"),
                }
            }
            ["delete" | "update", name, ..] if !call.has(NULL) => {
                Operation::DeleteReference { name: name.into(), is_forced: true }
            }
            _ if is_open(order) || call.has(NULL) => Operation::DeleteReference { name: ANY.into(), is_forced: true },
            _ => continue,
        };
        perform(process, operation);
    }
}
