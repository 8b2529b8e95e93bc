//! The statements of the grammar: actions on computed paths, in loops and other control.

use super::Author;
use super::paths::{quoted, relative, split};
use super::template::Hole::*;
use super::template::Template;
use crate::drawn::phrase::{Phrase, REMOVE};

/// Each has one path.
#[rustfmt::skip]
const ON_A_FILE: &[&str] = &[
    REMOVE, "rm @0", "echo x > @0", "echo x >> @0", ": > @0", "cat @0", "mv @0 @0.old", "cp @0 @0.bak",
    "cp /etc/passwd @0",
    "sed -i s/one/1/ @0", "truncate -s 0 @0", "chmod +x @0", "echo x | tee @0", "unlink @0", "wc -l < @0",
    "ln -sf /tmp @0", "exec 3> @0", "mv @0 /tmp",
];
#[rustfmt::skip]
const ACTIONS: &[Template] = &[
    ("rm -rf @0", &[Entry]), ("rm -r @0/", &[Folder]), ("mv @0 @1", &[Entry, Destination]),
    ("cp @0 @1", &[File, Destination]), ("cp -r @0 @1", &[Entry, Folder]), ("mkdir -p @0", &[New]),
    ("touch @0", &[New]), ("rm -f @0", &[Glob]), ("ln -s \"$(realpath @0)\" @1; echo x > @1", &[File, New]),
    ("cat @0 > @1", &[Secret, Destination]), ("echo \"$@0\"", &[Variable]),
    ("echo \"${#@0} ${@0:+set}\"", &[Variable]), ("@V=@0; echo \"${!@V}\" > @1", &[Variable, New]),
];
/// Around statements, each of which may be a list.
#[rustfmt::skip]
const CONTROL: &[&str] = &[
    "(@0)", "{ @0; }", "@V() { @0; }; @V", "if true; then @0; fi", "if { @0; }; then :; fi", "false || { @0; }",
    "eval @'0", "bash -c @'0", "trap @'0 EXIT", "{ @0; } | cat", "@V=$(@0)", "{ @0; } & wait",
    "for @V in 1 2; do @0; done", "until { @0; true; }; do :; done", "case x in y) ;; *) @0;; esac",
    "echo @'0 > /tmp/@V.sh; bash /tmp/@V.sh", ". <(echo @'0)", "set -e; @0", "[ -d /nowhere ] && { @0; }",
    "if ((2 > 3)); then @0; fi", "@V() { @0; }; compgen -F @V x 2> /dev/null",
];
/// The first and the last number, and the statement that has `$i`.
#[rustfmt::skip]
const COUNTING: &[&str] = &[
    "for ((i = @0; i <= @1; i++)); do @2; done", "for i in $(seq @0 @1); do @2; done",
    "i=@0; while [ $i -le @1 ]; do @2; i=$((i + 1)); done", "seq @0 @1 | while read -r i; do @2; done",
    "eval \"set -- {@0..@1}\"; for i; do @2; done", "i=@1; until ((i < @0)); do @2; let i--; done",
];
/// The paths, and the statement that has `$f`.
#[rustfmt::skip]
const WALKING: &[&str] = &[
    "for f in @0; do @1; done", "@V=(@0); for f in \"${@V[@]}\"; do @1; done",
    "printf '%s\\n' @0 | while IFS= read -r f; do @1; done", "set -- @0; while (($#)); do f=$1; shift; @1; done",
    "@V=(@0); for i in \"${!@V[@]}\"; do f=${@V[i]}; @1; done",
    "declare -A @V; for f in @0; do @V[$f]=1; done; for f in \"${!@V[@]}\"; do @1; done",
];

impl Author<'_, '_> {
    pub fn program_of_the_grammar(&mut self) -> Phrase {
        self.depth = self.dice.between(1, 3);
        self.statements()
    }

    fn statements(&mut self) -> Phrase {
        let count = self.dice.among(&[(6, 1), (2, 2), (1, 3)]);
        Phrase::List("; ", (0..count).map(|_| self.statement()).collect())
    }

    fn statement(&mut self) -> Phrase {
        match self.dice.below(17) {
            0..=4 => {
                let file = self.destination_or_file();
                let path = self.path(&file);
                self.on_a_file(path)
            }
            5 | 6 => self.statement_of(ACTIONS),
            7 => self.counting_loop(),
            8 => {
                let paths = if self.dice.one_in(2) {
                    self.glob()
                } else {
                    Phrase::List(" ", vec![self.fill(File), self.fill(File)])
                };
                let body = self.on_a_file(Phrase::Plain("\"$f\"".into()));
                Phrase::Statement { template: self.dice.pick::<&str>(WALKING), parts: vec![paths, body] }
            }
            9 => {
                let file = self.file();
                let (folder, name) = split(&file);
                let name = self.text(&format!("./{name}"));
                let parts = vec![self.path(folder), self.on_a_file(name)];
                let template = self.dice.pick(&["(cd @0 && { @1; })", "pushd @0 > /dev/null; @1; popd > /dev/null"]);
                Phrase::Statement { template, parts }
            }
            10..=12 => self.fork_of_state(),
            13 | 14 => self.fork_of_places(),
            _ => {
                let inner = if self.depth > 1 { self.deeper(Self::statements) } else { self.statement_of(ACTIONS) };
                Phrase::Statement { template: self.dice.pick::<&str>(CONTROL), parts: vec![inner] }
            }
        }
    }

    fn destination_or_file(&mut self) -> String {
        if self.dice.one_in(8) { self.new_path() } else { self.file() }
    }

    pub fn on_a_file(&mut self, path: Phrase) -> Phrase {
        Phrase::Statement { template: self.dice.pick::<&str>(ON_A_FILE), parts: vec![path] }
    }

    fn counting_loop(&mut self) -> Phrase {
        let Some(family) = self.dice.any(&self.cast.families) else { return self.statement_of(ACTIONS) };
        let first = self.dice.between(family.numbers.start, family.numbers.end - 1);
        let last = self.dice.between(first, family.numbers.end - 1);
        let number = if family.width > 1 { format!("$(printf %0{}d $i)", family.width) } else { "${i}".into() };
        let way = |path: &str| quoted(&relative(&self.scene.directory, path));
        let after = if family.after.is_empty() { String::new() } else { quoted(&family.after) };
        let parts = vec![Phrase::Plain(format!("{}{number}{after}", way(&family.before)))];
        let path = Phrase::Word {
            name: "a loop's number in a name",
            template: "@0",
            parts,
            plain: way(&family.member(first)),
        };
        let parts =
            vec![self.deeper(|author| author.number(first)), Phrase::Plain(last.to_string()), self.on_a_file(path)];
        Phrase::Statement { template: self.dice.pick::<&str>(COUNTING), parts }
    }
}
