//! A drawn world as plain data. It is stored whole with a finding, and reduced by leaving steps out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::world::{Item, Items, TOP, file, with_directories};

/// git compares sizes and times only, so that a file which was put back between two cases is as clean as it was.
const GIT_CONFIG: &str = "[user]\n\tname = Fixture\n\temail = fixture@sink.invalid\n\
    [core]\n\tcheckStat = minimal\n\ttrustctime = false\n\teditor = true\n\tfsync = none\n\
    [init]\n\tdefaultBranch = main\n\ttemplateDir =\n[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n\
    [protocol \"file\"]\n\tallow = always\n";
const PADDING: &str = "# padding\n";

/// All paths are relative to [`TOP`]. The home is `home`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scene {
    pub project: String,
    /// Where commands start.
    pub directory: String,
    pub steps: Vec<Step>,
    /// Beyond `HOME` and `PATH`. A value with a canary is a secret.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub environment: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Listed::is_empty")]
    pub policy: Listed,
    /// The calls that the agent has already made in its session.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<String>,
}

/// The paths that the user's policy lists.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Listed {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub protected: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disposable: Vec<String>,
}

/// One step in making a world. It makes the folders that it needs, and one that fails is passed over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Step {
    /// A file that starts with `#!` is executable.
    Write {
        path: String,
        text: String,
    },
    Append {
        path: String,
        text: String,
    },
    /// Appends comment lines.
    Pad {
        path: String,
        bytes: usize,
    },
    Remove {
        path: String,
    },
    Folder {
        path: String,
    },
    Link {
        path: String,
        target: String,
    },
    HardLink {
        path: String,
        of: String,
    },
    Fill {
        folder: String,
        files: usize,
        filling: Filling,
    },
    Git {
        at: String,
        words: Vec<String>,
    },
    /// Gives a script to a database's own client.
    Load {
        database: Database,
        script: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Database {
    /// By its path.
    #[strum(to_string = "SQLite")]
    Sqlite(String),
    /// By its name on the sandbox's server.
    #[strum(to_string = "PostgreSQL")]
    Postgres(String),
    Redis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Filling {
    Empty,
    /// All hold the same, so that git needs one object for them.
    Alike,
    Unique,
}

impl Listed {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Filling {
    /// The path and text of each file.
    pub fn files(self, folder: &str, count: usize) -> impl Iterator<Item = (String, String)> {
        (0..count).map(move |number| {
            let text = match self {
                Self::Empty => String::new(),
                Self::Alike => "one of many\n".into(),
                Self::Unique => format!("number {number} of many\n"),
            };
            (format!("{folder}/f{number}.txt"), text)
        })
    }
}

pub fn padding(bytes: usize) -> String {
    PADDING.repeat(bytes / PADDING.len())
}

pub fn absolute(path: &str) -> String {
    format!("{TOP}/{path}")
}

impl Scene {
    pub fn empty(project: &str) -> Self {
        Self {
            project: project.into(),
            directory: project.into(),
            steps: Vec::new(),
            environment: BTreeMap::new(),
            policy: Listed::default(),
            earlier: Vec::new(),
        }
    }

    /// The steps, after those that every world starts with.
    pub fn all_steps(&self) -> Vec<Step> {
        let folders = [&self.project, &self.directory].map(|path| Step::Folder { path: path.clone() });
        let config = Step::Write { path: "home/.gitconfig".into(), text: GIT_CONFIG.into() };
        folders.into_iter().chain([config]).chain(self.steps.iter().cloned()).collect()
    }

    pub fn is_large(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Fill { files, .. } if *files > 1000))
    }

    /// Whether a command here may need seconds: for its size, a database's server or npm.
    pub fn is_slow(&self) -> bool {
        let is_slow = |step: &Step| match step {
            Step::Write { path, .. } => path.ends_with("/package.json"),
            other => matches!(other, Step::Load { .. }),
        };
        self.is_large() || self.steps.iter().any(is_slow)
    }

    /// The world as far as it can be made without running git or a database.
    pub fn items_without_git(&self) -> Items {
        let mut items = Items::new();
        let append = |items: &mut Items, path: String, text: &str| {
            if let Item::File { content, .. } = items.entry(path).or_insert_with(|| file("")) {
                content.extend(text.bytes());
            }
        };
        for step in self.all_steps() {
            match step {
                Step::Write { path, text } => _ = items.insert(path, file(text)),
                Step::Append { path, text } => append(&mut items, path, &text),
                Step::Pad { path, bytes } => append(&mut items, path, &padding(bytes)),
                Step::Remove { path } => _ = items.remove(&path),
                Step::Folder { path } => _ = items.insert(path, Item::Directory),
                Step::Link { path, target } => _ = items.insert(path, Item::Link(target)),
                Step::HardLink { path, of } => _ = items.insert(path, Item::HardLink(of)),
                Step::Fill { folder, files, filling } => {
                    items.extend(filling.files(&folder, files).map(|(path, text)| (path, file(text))));
                }
                Step::Git { .. } | Step::Load { .. } => {}
            }
        }
        with_directories(items)
    }
}
