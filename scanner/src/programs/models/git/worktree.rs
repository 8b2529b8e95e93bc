//! `git worktree`.

use super::place::{self, perform};
use crate::loss::{Existing, Operation};
use crate::path;
use crate::process::{Copying, Follow, Process};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Flow, Text};

const NEW_BRANCH: Flag = Flag::new("-b=");
const RESET_BRANCH: Flag = Flag::new("-B=");
const FORCE: Flag = Flag::new("-f --force").role(Role::Negatable);

pub const ROWS: &[Row] = &[row("worktree", "").flags(&[NEW_BRANCH, RESET_BRANCH, FORCE]).also("--reason=").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    match &call.operands[..] {
        [verb, directory, start @ ..] if &**verb == "add" => {
            if let Some(branch) = call.value([NEW_BRANCH, RESET_BRANCH]) {
                let revision = start.first().map_or("HEAD", |own| own).to_owned();
                let name = path::join("refs/heads", branch);
                perform(process, Operation::SetReference { name, revision, is_forced: call.has(RESET_BRANCH) });
            }
            process.make_directory(directory);
            place::create(process, directory, &[Operation::Init { branch: None }, Operation::Fetch]);
        }
        [verb, from, to] if &**verb == "move" => {
            process.copy(from, to, Copying::Move, Existing::Kept);
        }
        [verb, name] if &**verb == "remove" => {
            let path = process.resolve(name, Follow::All);
            perform(
                process,
                Operation::RemoveWorktree { name: name.value.clone(), path: path.into(), is_forced: call.has(FORCE) },
            );
        }
        _ => process.print(&Text::opaque(Flow::default())),
    }
}
