//! `rm`.

use crate::effect::{Change, Reach};
use crate::path;
use crate::process::{Follow, Process};
use crate::programs::row::{Output, row};
use crate::programs::{Call, Role, Row, roles};

pub const ROWS: &[Row] = &[row("rm grm zf_rm", "rm -rf build")
    .operands(&[Role::Delete])
    .prints(Output::Nothing)
    .options(&[("-r -R --recursive", Role::Recursive)])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    roles::apply_operands(process, call);
    if !call.has_role(Role::Recursive) {
        return;
    }
    // One word that takes all that a directory shows empties it, as `dir/*` does.
    for word in call.operands.chunk_by(|a, b| a.span == b.span && path::parent(a) == path::parent(b)) {
        let directory = word[0].with(path::parent(&word[0]));
        let unmatched_star = path::base_name(&word[0]) == "*";
        let real = process.resolve(&directory, Follow::All);
        let names: foldhash::HashSet<String> =
            word.iter().flat_map(|file| process.spread(path::base_name(file))).collect();
        let taken = |name: &String| name.starts_with('.') || names.contains(name);
        if unmatched_star || ((word.len() > 1 || word[0].flow.globbed) && process.list(&real, 512).iter().all(taken)) {
            process.change(Change::Delete, &directory, Follow::All, Reach::Inside);
        }
    }
}
