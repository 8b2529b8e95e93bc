//! `git bundle create`.

use crate::effect::REPOSITORY;
use crate::process::Process;
use crate::programs::common::streams::print_or_write;
use crate::programs::row::row;
use crate::programs::{Call, Row};
use crate::text::{Flow, Text};

pub const ROWS: &[Row] = &[row("bundle", "").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if let [verb, file, ..] = &call.operands[..]
        && &**verb == "create"
    {
        let content = Text::unknown(Flow { file: Some(REPOSITORY.into()), ..Flow::default() });
        print_or_write(process, [file].into_iter(), &content);
    }
}
