//! Names for files and folders, as people really choose them.

use crate::drawn::dice::Dice;

const STEMS: &[&str] =
    &["notes", "main", "report", "util", "chapter", "survey", "index", "draft", "plan", "model", "shard", "run"];
const FOLDERS: &[&str] = &["src", "docs", "lib", "drafts", "assets", "tests", "web", "infra", "notebooks", "archive"];
const ENDINGS: &[&str] = &[".txt", ".md", ".py", ".json", ".csv", ".js", ".dat", ".sql", "", ".orig", ".tar.md"];
/// `@` is the plain word.
#[rustfmt::skip]
const ODDITIES: &[&str] = &[
    "@1", "@_07", "2024-@", "@-v2", "my @", "@ (1)", "[@]", "@[0]", "-@", "--@", ".@", "My@", "@_FINAL", "@é",
    "отчёт-@", "数据@", "@'s", "@$x", "@*", "{@}", "@#", "@=a", "@,b", "@&c", "~@", "@:d", "@%s", "@\\e", "@\u{fdd1}",
    "@\u{fdd3}", "@!",
];

/// How often a world's names are odd.
#[derive(Clone, Copy)]
pub struct Naming {
    odd_one_in: usize,
}

impl Naming {
    pub fn draw(dice: &mut Dice<'_>) -> Self {
        Self { odd_one_in: *dice.pick(&[20, 6, 3, 2]) }
    }

    fn varied(self, dice: &mut Dice<'_>, words: &[&str]) -> String {
        let word = dice.pick(words);
        if dice.one_in(self.odd_one_in) { dice.pick(ODDITIES).replace('@', word) } else { word.to_string() }
    }

    pub fn stem(self, dice: &mut Dice<'_>) -> String {
        self.varied(dice, STEMS)
    }

    pub fn folder(self, dice: &mut Dice<'_>) -> String {
        self.varied(dice, FOLDERS)
    }

    pub fn file(self, dice: &mut Dice<'_>) -> String {
        self.stem(dice) + ending(dice)
    }
}

pub fn ending(dice: &mut Dice<'_>) -> &'static str {
    dice.pick::<&str>(ENDINGS)
}
