//! `whoami` and `id`.

use crate::path;
use crate::process::Process;
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{NAME, NUMBER, Text};

const AS_NAME: Flag = Flag::new("-n");

pub const ROWS: &[Row] = &[row("whoami logname", "whoami").model(run), row("id", "id -u").flags(&[AS_NAME]).model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let environment = process.surroundings().environment;
    let user =
        environment.get("USER").map(String::as_str).or(environment.get("HOME").map(|home| path::base_name(home)));
    let name = user.map_or(NAME.into(), str::to_owned);
    print_lines(
        process,
        [Text::new(if call.name() == "id" && !call.has(AS_NAME) { NUMBER.into() } else { name })],
        '\n',
    );
}
