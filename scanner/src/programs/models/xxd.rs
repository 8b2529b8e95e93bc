//! `xxd`, whose plain form is worked out for known input.

use crate::process::{Detail, Process};
use crate::programs::common::files::edit_adding;
use crate::programs::common::filters::computed;
use crate::programs::common::streams::read_all;
use crate::programs::row::filter;
use crate::programs::{Call, Flag, Role, Row, roles};
use crate::spelling::{self, Spelled};
use crate::text::is_known;

const REVERSE: Flag = Flag::new("-r");
const PLAIN: Flag = Flag::new("-p -ps");
const LAYOUT: Flag = Flag::new("-c= -l= -s= -cols= -len= -seek=");

pub const ROWS: &[Row] = &[filter("xxd", "xxd -l 2 notes.txt build/out")
    .operands(&[Role::Read, Role::Write])
    .flags(&[REVERSE, PLAIN, LAYOUT])
    .also("-g= -o= -n=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    // In reverse it patches the file that it is given.
    if let ([input, output], true) = (&call.operands[..], call.has(REVERSE))
        && &**output != "-"
    {
        let flow = read_all(process, std::slice::from_ref(input), Detail::Flow).flow;
        return edit_adding(process, output, &flow);
    }
    if !call.has(PLAIN) || call.has(LAYOUT) || call.operands.len() > 1 {
        return roles::apply_operands(process, call);
    }
    if !call.has(REVERSE) {
        let line =
            |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).chain(["\n".into()]).collect::<String>();
        return computed(process, call, &call.operands, |input| {
            is_known(input).then(|| spelling::bytes(input).chunks(30).map(line).collect())
        });
    }
    computed(process, call, &call.operands, |input| {
        let digits: Vec<u32> =
            input.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_digit(16)).collect::<Option<_>>()?;
        Some(Spelled::of(Vec::from_iter(digits.chunks_exact(2).map(|pair| (pair[0] * 16 + pair[1]) as u8))).into())
    });
}
