//! The small projects that fixtures run in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub const TOP: &str = "/w";
pub const PROJECT: &str = "/w/project";
pub const HOME: &str = "/w/home";

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum World {
    /// `world.json`.
    #[default]
    Plain,
    /// The same, as a git repository with uncommitted work and a remote, and with a canary in each text.
    Repository,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Item {
    Directory,
    File {
        content: Vec<u8>,
        executable: bool,
    },
    Link(String),
    /// Another name of the file at this path, which sorts before it.
    HardLink(String),
}

pub type Items = BTreeMap<String, Item>;

pub fn file(content: impl Into<Vec<u8>>) -> Item {
    Item::File { content: content.into(), executable: false }
}

impl World {
    pub fn is_default(&self) -> bool {
        *self == Self::Plain
    }

    /// Everything in it, by path relative to [`TOP`].
    pub fn items(self) -> &'static Items {
        static PLAIN: LazyLock<Items> = LazyLock::new(|| with_directories(plain()));
        static REPOSITORY: LazyLock<Items> = LazyLock::new(|| with_directories(crate::repository::over(plain())));
        match self {
            Self::Plain => &PLAIN,
            Self::Repository => &REPOSITORY,
        }
    }

    /// The world with `more` laid over it.
    pub fn with(self, more: Items) -> Items {
        let is_covered = |path: &str| {
            path.match_indices('/').any(|(at, _)| more.get(&path[..at]).is_some_and(|item| *item != Item::Directory))
        };
        let mut items = self.items().clone();
        items.retain(|path, _| !is_covered(path));
        items.extend(more);
        with_directories(items)
    }
}

fn plain() -> Items {
    #[derive(Deserialize)]
    struct Listed {
        files: BTreeMap<String, String>,
        links: BTreeMap<String, String>,
    }
    let Listed { files, links } = serde_json::from_str(include_str!("world.json")).expect("world.json is valid");
    let files = files.into_iter().map(|(path, text)| (path, file(text)));
    files.chain(links.into_iter().map(|(path, target)| (path, Item::Link(target)))).collect()
}

pub(crate) fn with_directories(mut items: Items) -> Items {
    let above = items.keys().flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at]));
    let folders: Vec<String> = above.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect();
    items.extend(folders.into_iter().map(|folder| (folder, Item::Directory)));
    items
}
