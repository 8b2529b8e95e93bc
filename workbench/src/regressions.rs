//! Reduced cases. One stays open until the scanner gets it right, and from then on is pinned.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use shellsieve_generators::Fixture;

use crate::files;
use crate::judge::is_wrong;

pub const OPEN: &str = "corpus/regressions/open.jsonl";
pub const PINNED: &str = "corpus/regressions/pinned.jsonl";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Regression {
    #[serde(flatten)]
    pub fixture: Fixture,
    pub cause: String,
    /// What the oracle saw.
    pub observed: String,
}

impl Regression {
    pub fn fails(&self) -> bool {
        is_wrong(&self.fixture)
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Regressions {
    pub open: Vec<Regression>,
    pub pinned: Vec<Regression>,
}

impl Regressions {
    pub fn load(root: &Path) -> Result<Self> {
        Ok(Self { open: files::read_lines(&root.join(OPEN))?, pinned: files::read_lines(&root.join(PINNED))? })
    }

    pub fn all(&self) -> impl Iterator<Item = &Regression> {
        self.open.iter().chain(&self.pinned)
    }

    pub fn add(&mut self, regression: Regression) {
        if self.all().all(|known| known.fixture.id != regression.fixture.id) {
            self.open.push(regression);
        }
    }

    /// Pins the open cases that the scanner now gets right.
    pub fn pin_fixed(&mut self) {
        self.pinned.extend(self.open.extract_if(.., |regression| !regression.fails()));
    }

    /// Each file with its content.
    pub fn files(&self) -> [(&'static str, String); 2] {
        [(OPEN, &self.open), (PINNED, &self.pinned)].map(|(path, list)| {
            let mut sorted: Vec<&Regression> = list.iter().collect();
            sorted.sort_by_key(|regression| (&regression.cause, &regression.fixture.id));
            (path, files::to_lines(sorted))
        })
    }

    pub fn save(&self, root: &Path) -> Result<()> {
        self.files().iter().try_for_each(|(path, content)| files::write(&root.join(path), content))
    }
}
