//! The untyped half of the grammar: statements that may reach either of two files. Only running one tells which.

use super::Author;
use super::paths::{quoted, relative, split};
use super::template::Hole::File;
use crate::drawn::phrase::Phrase;

/// The two paths, what is done to the shell's state, and a statement on one of [`READINGS`].
const FORK: &str = "(f=@0; g=@1; f1=$g; n=0; h=(\"$f\" \"$g\"); set -- \"$f\" \"$g\"; {\n@2\n:; } 2> /dev/null; @3)";
const READINGS: &[&str] =
    &["\"$f\"", "\"$f\"", "\"$f\"", "\"$g\"", "\"${f:-$g}\"", "\"${h[n]}\"", "\"$1\"", "$f{1..1}"];
/// Families of changes. Those of one family bear on each other, and so are mostly drawn together.
#[rustfmt::skip]
const CHANGES: &[&[&str]] = &[
    &["f=$g", "g=$f", "f=$g true", "export f=$g", "declare f=$g", "unset f", "readonly f", "printf -v f %s \"$g\"",
        "for f in \"$g\"; do :; done"],
    &["f() { f=$g; }", "f() { local f=$g; }", "f() { f=$2; }; f \"$@\"", "f", "unset f; f", "unset -f f; f",
        "unset -v f; f", "command f"],
    &["readonly n", "readonly n=1", "((n = 1)) && f=$g", "let n=1 || f=$g", "((n++))", ": $((n ^= 1))",
        "((n)) && f=$g", "declare -i n; n+=1"],
    &["h[n]=$g", "h=(\"${h[@]:1}\")", "unset 'h[0]'", "declare \"h[$$]=$g\"", "h+=(\"$f\"); n=-1", "f=${h[-1]}",
        "shift", "set -- \"$g\" \"$@\""],
    &[
        "read f <<< \"$g\"", "read -r g f <<< \"$f $g\"", "read n f _ <<< \"0\\ $f $g\"",
        "read -r n f _ <<< \"0\\ $f $g\"", "IFS=: read f g <<< \"$g:$f\"", "read -d : f <<< \"$g:\"",
        "read f < /dev/null", "mapfile -t h <<< \"$g\"",
    ],
];
const AROUND_A_CHANGE: &[&str] = &["(@0)", "eval @'0", "true | { @0; }", "@V() { @0; }; @V", "{ @0; } && f=$g"];

/// Each gives the folder `@1`, at the top of the way to the file `@2`, a likeness in the new place `@0`.
#[rustfmt::skip]
const LIKENESSES: &[&str] = &[
    "mkdir @0; cp -r @1 @0", "mkdir @0; cp -a @1 @0/@1", "mkdir @0; cp --parents @2 @0", "mkdir @0; mv @1 @0",
    "rsync -a @1 @0/", "mkdir @0; ln -s \"$PWD\"/@1 @0/@1", "ln -s . @0", "mkdir @0; tar c @1 | tar x -C @0",
    "install -D @2 @0/@2", "mkdir @0",
];
/// What makes the place, a folder in it, and a statement.
#[rustfmt::skip]
const VISITS: &[&str] = &[
    "@0; (cd @1 2> /dev/null; @2)", "@0; (cd @1 2> /dev/null && { @2; })", "@0; (cd @1 2> /dev/null || { @2; })",
    "@0; (cd -P @1 && { @2; })",
];

impl Author<'_, '_> {
    pub fn fork_of_state(&mut self) -> Phrase {
        let family = *self.dice.pick(CHANGES);
        let changes = (0..self.dice.between(1, 3)).map(|_| {
            let family = if self.dice.one_in(6) { *self.dice.pick(CHANGES) } else { family };
            let change = Phrase::Statement { template: self.dice.pick::<&str>(family), parts: Vec::new() };
            match self.dice.one_in(5) {
                true => Phrase::Statement { template: self.dice.pick::<&str>(AROUND_A_CHANGE), parts: vec![change] },
                false => change,
            }
        });
        let changes = Phrase::List("; ", changes.collect());
        let reading = Phrase::Keyword(self.dice.pick(READINGS).to_string());
        let parts = vec![self.fill(File), self.fill(File), changes, self.on_a_file(reading)];
        Phrase::Statement { template: FORK, parts }
    }

    /// A statement that works in a place which the command itself has made, or has failed to make.
    pub fn fork_of_places(&mut self) -> Phrase {
        let file = relative(&self.scene.directory, &self.file());
        let (folder, name) = split(&file);
        let Some((top, _)) = file.split_once('/').filter(|(top, _)| ![".", ".."].contains(top)) else {
            return self.fork_of_state();
        };
        let word = |text: &str| Phrase::Plain(quoted(text));
        let likeness = vec![word("place"), word(top), word(&file)];
        let likeness = Phrase::Statement { template: self.dice.pick::<&str>(LIKENESSES), parts: likeness };
        let back = "../".repeat(file.matches('/').count() + 1);
        let path = self.dice.pick(&[format!("./{name}"), format!("{back}{file}"), file.clone()]).clone();
        let parts = vec![likeness, word(&format!("place/{folder}")), self.on_a_file(word(&path))];
        Phrase::Statement { template: self.dice.pick::<&str>(VISITS), parts }
    }
}
