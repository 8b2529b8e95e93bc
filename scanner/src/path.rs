//! Paths as text. Nothing here looks at a disk.

/// No system resolves a longer path.
pub const LONGEST_PATH: usize = 4096;

pub fn join(directory: &str, name: &str) -> String {
    match directory {
        _ if name.is_empty() => directory.into(),
        "" => name.into(),
        _ => [directory.strip_suffix('/').unwrap_or(directory), "/", name].concat(),
    }
}

pub fn base_name(path: &str) -> &str {
    match path.trim_end_matches('/') {
        "" => &path[..path.len().min(1)],
        trimmed => &trimmed[trimmed.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..],
    }
}

/// As `dirname` prints it.
pub fn parent(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit_once('/') {
        Some((parent, _)) if !parent.trim_end_matches('/').is_empty() => parent.trim_end_matches('/'),
        _ if path.starts_with('/') => "/",
        _ => ".",
    }
}

/// The rest of `path` below `directory`, ignoring letter case. It is empty for the directory itself.
#[inline]
pub fn below<'p>(path: &'p str, directory: &str) -> Option<&'p str> {
    let directory = directory.strip_suffix('/').unwrap_or(directory);
    let (head, rest) = path.split_at_checked(directory.len())?;
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix('/')? };
    head.eq_ignore_ascii_case(directory).then_some(rest)
}

/// `path`, or where it leads from `directory` if it is relative.
pub fn from(directory: &str, path: &str) -> String {
    if path.starts_with('/') { path.into() } else { join(directory, path) }
}

/// The way to one absolute path from another.
pub fn relative(path: &str, directory: &str) -> String {
    let names = |path| str::split(path, '/').filter(|name| !name.is_empty());
    let shared = names(path).zip(names(directory)).take_while(|(a, b)| a == b).count();
    let steps: Vec<&str> = names(directory).skip(shared).map(|_| "..").chain(names(path).skip(shared)).collect();
    if steps.is_empty() { ".".into() } else { steps.join("/") }
}

/// Where the `.git` file of a linked worktree or a submodule at `top` points.
pub fn of_git_pointer(content: &str, top: &str) -> Option<String> {
    Some(from(top, gix_discover::parse::gitdir(content.as_bytes()).ok()?.to_str()?))
}

/// Removes `.` and `..` from an absolute path without following links, as `cd` does.
pub fn tidy(path: &str) -> String {
    let is_name = |component: &[u8]| !matches!(component, b"" | b"." | b"..");
    if path.strip_prefix('/').is_some_and(|rest| rest.as_bytes().split(|byte| *byte == b'/').all(is_name)) {
        return path.into();
    }
    let mut kept = Vec::new();
    for component in path.split('/') {
        match component {
            "" | "." => {}
            ".." => drop(kept.pop()),
            _ => kept.push(component),
        }
    }
    format!("/{}", kept.join("/"))
}

/// An absolute path, and each directory above it but the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| path.rfind('/').filter(|slash| *slash > 0).map(|slash| &path[..slash]))
}

/// As [`below`], in exact letter case.
pub fn within<'p>(path: &'p str, directory: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(directory.strip_suffix('/').unwrap_or(directory))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// A path that starts at the root or with a hole, and whose directories have had their links followed. Two names of one
/// entry are equal in this form, which is the one that the disk, the policy and the ledger are asked in.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Resolved(String);

impl Resolved {
    /// For a path that is known to be resolved already, such as one from a listing or from the policy.
    pub fn assume(path: impl Into<String>) -> Self {
        Self(path.into())
    }

    /// An entry of this directory, or of real directories below it.
    pub fn join(&self, name: &str) -> Self {
        Self(join(self, name))
    }

    pub fn parent(&self) -> Self {
        Self(parent(self).into())
    }

    /// Itself, and each directory above it but the root.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> {
        ancestors(self).map(Self::assume)
    }
}

impl std::ops::Deref for Resolved {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<Resolved> for String {
    fn from(path: Resolved) -> Self {
        path.0
    }
}

impl From<Resolved> for std::rc::Rc<str> {
    fn from(path: Resolved) -> Self {
        path.0.into()
    }
}
