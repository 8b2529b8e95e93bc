//! Reading an agent's settings, to tell why it might not run a hook that is installed.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{change, settings};

/// Where a hook is installed.
pub struct Installed<'a> {
    pub root: &'a Path,
    /// Where the agent would start.
    pub cwd: &'a Path,
    pub user_directory: &'a Path,
    pub registration: &'a Path,
}

/// A file that cannot be read sets nothing.
pub fn text(file: &Path) -> String {
    change::read(file).ok().flatten().unwrap_or_default()
}

pub fn json(file: &Path) -> Value {
    settings::parse(&text(file)).unwrap_or_default()
}

/// What to tell the user, if the first of the files that sets the switch at a JSON pointer sets it to `off`.
pub fn switched_off(files: &[PathBuf], pointer: &str, off: &Value) -> Option<String> {
    let switch = |file| json(file).pointer(pointer).cloned();
    let (file, value) = files.iter().find_map(|file| Some((file, switch(file)?)))?;
    (value == *off).then(|| format!("`{}` is {off} in {}. Remove it", pointer[1..].replace('/', "."), file.display()))
}

/// What to tell the user, if one of these variables turns hooks off.
pub fn set_among(variables: &[&str]) -> Option<String> {
    let is_on = |name: &&&str| std::env::var(name).is_ok_and(|value| !["", "0", "false"].contains(&&*value));
    variables.iter().find(is_on).map(|name| format!("{name} is set. Unset it"))
}
