//! `hyperfine`: each operand is shell text.

use crate::process::{Process, StartedShell};
use crate::programs::row::wrapper;
use crate::programs::{Call, Role, Row};

pub const ROWS: &[Row] = &[wrapper("hyperfine", "hyperfine -r 1 -i 'rm notes.txt'")
    .starts(StartedShell::OnPath)
    .operands(&[Role::Words])
    .options(&[
        ("-p= -s= -c= --prepare= --setup= --cleanup= --conclude=", Role::Script),
        ("-S= --shell= -N", Role::ChoosesShell),
        (
            "--export-json= --export-csv= --export-markdown= --export-asciidoc= --export-orgmode= \
              --output=",
            Role::Log,
        ),
    ])
    .also(
        "-w= -r= -m= -M= -n= -u= -L== --warmup= --runs= --min-runs= --max-runs= --command-name= --style= \
               --parameter-list==",
    )
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let row = Row { options_first: false, ..*call.row };
    Call::parse(&row, call.arguments).operands.iter().for_each(|text| process.run_in_shell(text));
}
