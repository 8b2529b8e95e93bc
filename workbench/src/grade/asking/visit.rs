//! The calls of a guard in a drawn world. The oracle has run the session's earlier commands, and here their outcome is
//! only laid out.

use std::fs::{self, FileTimes};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};
use shellsieve_generators::{Items, Listed, Scene, TOP};
use shellsieve_rescan::policy_file;

use super::answer::Answer;
use super::call::Setup;
use crate::files;
use crate::oracle::snapshot::{make, remove};
use crate::oracle::{ChangeKind, State};

const POLICY: &str = "home/.config/shellsieve/policy.yaml";
/// The clock of files is coarse, and a guard may tell by it what a session has made.
const TICK: Duration = Duration::from_millis(15);

#[derive(Serialize, Deserialize)]
pub struct Visit {
    pub scene: Scene,
    /// One more than the scene has earlier calls.
    pub states: Vec<State>,
    pub command: String,
    /// The command is asked about once under each.
    pub policies: Vec<Listed>,
}

impl Visit {
    pub fn pay(&self, setup: &Setup, temporary: &Path) -> Result<Vec<Answer>> {
        let top = Path::new(TOP);
        let ask = |command: &str, policy: &Listed| {
            match policy.is_empty() {
                true => remove(&top.join(POLICY))?,
                false => files::write(&top.join(POLICY), &policy_file(&self.scene.project, policy))?,
            }
            // git, or an earlier call, may have removed the folder that the session is in.
            fs::create_dir_all(top.join(&self.scene.directory))?;
            setup.ask(top, temporary, &self.scene, command)
        };
        lay_out(&Items::new(), &self.states[0])?;
        for (path, item) in &setup.laid {
            let path =
                path.strip_prefix("project/").map_or(path.clone(), |rest| format!("{}/{rest}", self.scene.project));
            if !top.join(&path).is_dir() {
                remove(&top.join(&path))?;
                make(top, &path, item, FileTimes::new()).with_context(|| format!("cannot lay out {path}"))?;
            }
        }
        for (earlier, states) in self.scene.earlier.iter().zip(self.states.windows(2)) {
            std::thread::sleep(TICK);
            ask(earlier, &self.scene.policy)?;
            std::thread::sleep(TICK);
            lay_out(&states[0].items, &states[1])?;
        }
        self.policies.iter().map(|policy| ask(&self.command, policy)).collect()
    }
}

/// What the call moved is moved, so that it stays the same file.
fn lay_out(before: &Items, State { items, changes }: &State) -> Result<()> {
    let (top, mut moved) = (Path::new(TOP), Vec::new());
    for change in changes {
        if let ChangeKind::RenamedTo(new) = &change.kind
            && !change.is_folder
        {
            fs::create_dir_all(top.join(new).parent().unwrap_or(top))?;
            fs::rename(top.join(&change.path), top.join(new))?;
            moved.push(new);
        }
    }
    before.keys().filter(|path| !items.contains_key(*path)).try_for_each(|path| remove(&top.join(path)))?;
    for (path, item) in items.iter().filter(|(path, item)| before.get(*path) != Some(item) && !moved.contains(path)) {
        if !top.join(path).symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
            remove(&top.join(path))?;
            make(top, path, item, FileTimes::new()).with_context(|| format!("cannot lay out {path}"))?;
        }
    }
    Ok(())
}
