//! Where the shim finds this program.

use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::inactive;
use super::registration::Target;
use crate::state;

const NAME: &str = "shellsieve";
/// As the shim has them, from the home.
const USUAL_PLACES: [&str; 5] = [".cargo/bin", ".local/bin", "/usr/local/bin", "/opt/homebrew/bin", "/usr/bin"];

pub fn running() -> Option<PathBuf> {
    // Without /proc there is only the name that we were called by, which the shim makes absolute.
    let called = || std::env::args_os().next().map(PathBuf::from).filter(|path| path.is_absolute());
    std::env::current_exe().ok().or_else(called)
}

fn list_file() -> Result<PathBuf> {
    Ok(state::config_directory()?.join("binary"))
}

/// The paths that no agent may change.
pub fn own_paths() -> Vec<PathBuf> {
    let listed = list_file().map(|file| inactive::text(&file)).unwrap_or_default();
    running().into_iter().chain(listed.lines().filter(|line| line.starts_with('/')).map(PathBuf::from)).collect()
}

/// The list that the shim tries if its usual places are empty. A link on `PATH` comes first, since it outlasts an
/// upgrade.
pub fn list() -> Result<Target> {
    let real = running().and_then(|own| own.canonicalize().ok()).context("cannot tell where this program is")?;
    let on_path = std::env::var_os("PATH").unwrap_or_default();
    let links = std::env::split_paths(&on_path).map(|directory| directory.join(NAME));
    let mut paths: Vec<PathBuf> =
        links.filter(|link| link.is_absolute() && link.canonicalize().is_ok_and(|own| own == real)).take(1).collect();
    paths.push(real);
    paths.dedup();
    let usual = USUAL_PLACES.map(|place| state::home().map(|home| home.join(place).join(NAME)));
    paths.retain(|_| !usual.iter().flatten().any(|file| file.is_file()));
    let lines: String = paths.iter().filter_map(|path| path.to_str()).flat_map(|path| [path, "\n"]).collect();
    Ok(Target::whole(list_file()?, &lines))
}
