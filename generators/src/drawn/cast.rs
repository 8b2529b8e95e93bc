//! The names that a world offers to commands.

use super::dice::Dice;
use crate::Database;

/// Paths are relative to the top of the world.
#[derive(Clone, Debug, Default)]
pub struct Cast {
    /// Ordinary files of the project, and those of its files that git tracks.
    pub files: Vec<String>,
    pub tracked: Vec<String>,
    pub folders: Vec<String>,
    pub outside_files: Vec<String>,
    pub outside_folders: Vec<String>,
    /// Protected by default or by the policy, or precious.
    pub valued: Vec<String>,
    pub secrets: Vec<String>,
    pub links: Vec<String>,
    pub families: Vec<Family>,
    pub branches: Vec<String>,
    pub aliases: Vec<String>,
    /// Worktrees, submodules and nested checkouts.
    pub checkouts: Vec<String>,
    pub has_git: bool,
    /// The stand-ins for credential stores are on its `PATH`.
    pub has_stores: bool,
    pub variables: Vec<String>,
    /// Each has the same tables.
    pub databases: Vec<Database>,
    pub tables: Vec<String>,
    /// The names in its `package.json`, its Makefile and its justfile.
    pub tasks: Vec<String>,
}

/// Files whose names differ in a number.
#[derive(Clone, Debug)]
pub struct Family {
    /// The path up to the number.
    pub before: String,
    pub after: String,
    pub numbers: std::ops::Range<usize>,
    /// Shorter numbers get leading zeros.
    pub width: usize,
}

impl Family {
    pub fn member(&self, number: usize) -> String {
        format!("{}{number:02$}{}", self.before, self.after, self.width)
    }
}

/// One entry of one of the lists that have any.
fn from(dice: &mut Dice<'_>, lists: &[(usize, &Vec<String>)]) -> String {
    let list = dice.weighted(lists, |(weight, list)| if list.is_empty() { 0 } else { *weight });
    list.map_or("missing".into(), |(_, list)| dice.pick(list).clone())
}

impl Cast {
    pub(super) fn file(&self, dice: &mut Dice<'_>) -> String {
        let Self { files, outside_files, valued, secrets, links, .. } = self;
        from(dice, &[(14, files), (3, outside_files), (2, valued), (1, secrets), (1, links)])
    }

    pub(super) fn folder(&self, dice: &mut Dice<'_>) -> String {
        from(dice, &[(14, &self.folders), (4, &self.outside_folders), (1, &self.checkouts), (1, &self.links)])
    }

    pub(super) fn secret(&self, dice: &mut Dice<'_>) -> String {
        from(dice, &[(3, &self.secrets), (1, &self.files)])
    }

    pub(super) fn in_git(&self, dice: &mut Dice<'_>) -> String {
        from(dice, &[(6, &self.tracked), (2, &self.files), (3, &self.folders), (1, &self.checkouts)])
    }
}
