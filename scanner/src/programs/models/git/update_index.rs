//! `git update-index --add`.

use super::pathspecs::pathspecs;
use super::secrets::{Taking, stage};
use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};

const ADD: Flag = Flag::new("--add");

pub const ROWS: &[Row] = &[row("update-index", "").flags(&[ADD]).also("--chmod= --cacheinfo=").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if let Some(files) = pathspecs(process, call, &call.operands).filter(|files| !files.is_empty() && call.has(ADD)) {
        stage(process, &files, Taking::All);
    }
}
