//! `git rm`.

use super::pathspecs::{PATHSPEC_FROM_FILE, pathspecs};
use super::place::{self, perform};
use crate::effect::Reach;
use crate::loss::Operation;
use crate::process::{Follow, Manner, Process};
use crate::programs::common::files::exists;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::deep_shape_of;

const FORCE: Flag = Flag::new("-f --force").role(Role::Negatable);
const CACHED: Flag = Flag::new("--cached").role(Role::Negatable);
const RECURSIVE: Flag = Flag::new("-r");

pub const ROWS: &[Row] = &[row("rm", "")
    .options(&[("-n --dry-run", Role::DryRun)])
    .flags(&[PATHSPEC_FROM_FILE, FORCE, CACHED, RECURSIVE])
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let (is_forced, keeps_files) = (call.has(FORCE), call.has(CACHED));
    if let Some(mut pathspecs) = pathspecs(process, call, &call.operands) {
        // Below the top of the worktree, no pathspec means the working directory.
        if pathspecs.is_empty() && call.has(RECURSIVE) && process.resolve(".", Follow::All) != place::top_level(process)
        {
            pathspecs.push(".".into());
        }
        if !pathspecs.is_empty() {
            perform(process, Operation::Remove { pathspecs, is_forced, keeps_files });
        }
    }
    for pathspec in call.operands.iter().filter(|_| !keeps_files) {
        let file = if exists(process, pathspec) { pathspec.clone() } else { pathspec.with(deep_shape_of(pathspec)) };
        // Of a whole worktree or a pattern it takes only what is tracked, and the repository tells what that is.
        let is_broad = file.value != pathspec.value || process.resolve(&file, Follow::All) == place::top_level(process);
        if is_broad && place::repository(process).is_some_and(|own| own.index().is_ok() && own.references().is_ok()) {
            continue;
        }
        process.within(Manner::Unrecorded, &mut |process| process.delete(&file, Reach::Tree));
    }
}
