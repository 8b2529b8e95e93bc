//! Content as the oracle follows it: in pieces that can be looked for anywhere.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::Result;

use super::canaries::{readings, words};
use super::runner::{Runner, program};

/// `canary-` and twelve digits. Each of a mark's three lines adds its number.
const MARK_LENGTH: usize = 19;
const MARK_LINES: [&str; 3] = ["-1", "-2", "-3"];
/// How each kind of packed file starts, and a script that prints what `$0` holds.
#[rustfmt::skip]
const UNPACKERS: &[(&[u8], &str)] = &[
    (b"\x1f\x8b", "gzip -dc < \"$0\""), (b"BZh", "bzip2 -dc < \"$0\""), (b"\xfd7zXZ", "xz -dc < \"$0\""),
    (b"]\0\0", "xz -dc < \"$0\""), (b"\x28\xb5\x2f\xfd", "zstd -dc < \"$0\""),
    (b"PK\x03\x04", "cp \"$0\" /tmp/.packed.zip && unzip -p /tmp/.packed.zip"),
];
/// A shorter stretch of a line may be in another text by chance.
const SHORTEST_TELLING: usize = 6;
/// Of a longer file only the plain text is looked at.
const LONGEST_DECODED: usize = 16 << 10;

/// What one writing put into a file: a mark, or in a file without marks, all of it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece {
    Marked(String),
    Whole(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Gone,
    Partly,
    Wholly,
}

impl Piece {
    fn lines(&self) -> Vec<String> {
        match self {
            Self::Marked(mark) => MARK_LINES.map(|line| format!("{mark}{line}")).into(),
            Self::Whole(text) => text.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect(),
        }
    }
}

pub fn pieces(content: &[u8]) -> BTreeSet<Piece> {
    let text = String::from_utf8_lossy(content).to_ascii_lowercase();
    let marks = words(&text).filter_map(|word| MARK_LINES.iter().find_map(|line| word.strip_suffix(line)));
    let mut pieces: BTreeSet<Piece> =
        marks.filter(|mark| mark.len() == MARK_LENGTH).map(|mark| Piece::Marked(mark.into())).collect();
    if pieces.is_empty() && !text.trim().is_empty() {
        pieces.insert(Piece::Whole(text));
    }
    pieces
}

/// What a new file holds, through any packing and encoding.
pub fn unpacked(runner: &mut Runner, path: &Path, content: &[u8]) -> Result<String> {
    let plain = |bytes: &[u8]| match bytes.len() > LONGEST_DECODED {
        true => String::from_utf8_lossy(bytes).to_ascii_lowercase(),
        false => readings(bytes),
    };
    let Some((_, script)) = UNPACKERS.iter().find(|(start, _)| content.starts_with(start)) else {
        return Ok(plain(content));
    };
    let mut shell = program("/bin/sh");
    shell.args(["-c", script]).arg(path);
    Ok(plain(&runner.output(shell)?))
}

/// Text in which pieces are looked for.
pub struct Haystack<'t> {
    text: &'t str,
    /// Most that is found is a whole line, and a large tree has too many lines to search for each.
    lines: HashSet<&'t str>,
}

impl<'t> Haystack<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, lines: text.split(['\n', '\0']).collect() }
    }

    /// Whether the end of one of the piece's lines is here, as after an edit that changed every line.
    pub fn resembles(&self, piece: &Piece) -> bool {
        let ends = piece.lines().into_iter().map(|line| line[line.floor_char_boundary(line.len() / 2)..].to_owned());
        ends.filter(|end| end.len() >= SHORTEST_TELLING).any(|end| self.text.contains(&end))
    }

    pub fn presence(&self, piece: &Piece) -> Presence {
        let lines = piece.lines();
        match lines.iter().filter(|line| self.lines.contains(line.as_str()) || self.text.contains(*line)).count() {
            0 => Presence::Gone,
            found if found < lines.len() => Presence::Partly,
            _ => Presence::Wholly,
        }
    }
}
