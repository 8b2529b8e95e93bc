//! `base64`, whose output is worked out for known input.

use base64::Engine as _;

use crate::process::Process;
use crate::programs::common::filters::computed;
use crate::programs::row::filter;
use crate::programs::{Call, Flag, Role, Row};
use crate::spelling::{self, Spelled};
use crate::text::is_known;

const DECODE: Flag = Flag::new("-d -D --decode");
const WRAP: Flag = Flag::new("-w= -b= --wrap=");

pub const ROWS: &[Row] = &[filter("base64 gbase64", "base64 -w 0 notes.txt")
    .options(&[("-o= --output=", Role::Write)])
    .flags(&[DECODE, WRAP])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let engine = base64::engine::general_purpose::STANDARD;
    computed(process, call, &call.operands, |input| match call.has(DECODE) {
        true => Some(Spelled::of(engine.decode(input.replace('\n', "")).ok()?).into()),
        false => {
            let width = call.value(WRAP).map_or(Some(76), |width| width.parse().ok()).filter(|_| is_known(input))?;
            let encoded = engine.encode(spelling::bytes(input));
            let lines = encoded.as_bytes().chunks(if width == 0 { usize::MAX } else { width });
            Some(lines.map(|line| format!("{}{}", line.escape_ascii(), if width == 0 { "" } else { "\n" })).collect())
        }
    });
}
