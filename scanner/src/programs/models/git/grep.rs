//! `git grep`.

use crate::effect::REPOSITORY;
use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Flow, Text};

const BEYOND_TRACKED_TEXT: Flag = Flag::new("--no-index --untracked -l --name-only");

pub const ROWS: &[Row] = &[row("grep", "")
    .options(&[("-O? --open-files-in-pager?", Role::Script)])
    .flags(&[BEYOND_TRACKED_TEXT])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    // Secrets are seldom tracked, so only a search beyond the index, or for names, is followed.
    if call.has(BEYOND_TRACKED_TEXT) {
        let arguments = call.arguments[1..].iter().filter(|word| &***word != "--");
        return process.run(
            &[Text::new("grep"), Text::new("-r"), Text::new("--exclude-dir=.git")]
                .into_iter()
                .chain(arguments.cloned())
                .collect::<Vec<_>>(),
        );
    }
    process.print(&Text::unknown(Flow { file: Some(REPOSITORY.into()), ..Flow::default() }));
}
