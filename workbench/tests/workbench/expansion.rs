//! Where the scanner claims to know a command's arguments, they are what the shell passes.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use shellsieve_generators::{World, single_quoted};
use shellsieve_workbench::world::scanner;

const SETUP: &str = "v='a b'; p=src/main.py.bak; e=; g='*.txt'; c=' x: y::z '; set -- '1 2' '' 3";
#[rustfmt::skip]
const PORTABLE: &[&str] = &[
    " ", " ", "a", "/", "''", "'$v \\'", "\"\"", "\\ ", "\\$", "\"\\$ \\a \\\\ \\\" \\`\"", "$v", "\"$v\"", "$e", "$u",
    "$g", "\"$g\"", "$c", "$@", "\"$@\"", "\"$*\"", "$#", "${1}", "${u:-x y}", "\"${u:-x y}\"", "${e-d}",
    "${v:+'s t'}", "${#p}", "${p%.*}", "${p%%.*}", "${p#*/}", "\"${p##*[a/]}\"", "$(echo x  y)",
    "\"$(printf '%s\\n\\n' \"$v\")\"", "`echo \\$v`", "$((2 * (3 + 4) - 15 / 2))", "$(dirname $p)",
    "$(basename $p .bak)", " ~/", " *.csv ", " s?c/* ",
];
#[rustfmt::skip]
const EXTENDED: &[&str] = &[
    "$'\\x41\\t\\101\\''", "{x,y}", "{1..3}", "{a,{b,c}d}", "{x}", "${p/main/m}", "${p//a/}", "${p:4:4}", "${p: -3}",
    "\"${r[@]}\"", "\"${r[*]}\"", "${r[1]}", "${#r[@]}",
];

#[test]
fn known_arguments_equal_what_the_shell_passes() {
    let Some(oracle) = crate::oracle() else { return };
    for (shell, extended) in [("bash", EXTENDED), ("dash", &[]), ("zsh", &EXTENDED[..8])] {
        let claims = Cell::new(0);
        let inputs = (vec(select([PORTABLE, extended].concat()), 1..7), select(&["", "", "IFS=': '; ", "IFS=; "][..]));
        let result = TestRunner::new(crate::seeded(400)).run(&inputs, |(pieces, separators)| {
            let array = if extended.is_empty() { "" } else { "r=(k 'l m'); " };
            let script = format!("{SETUP}; {array}{separators}/usr/bin/printf '<%s>' first {}", pieces.concat());
            let command = format!("{shell} -c {}", single_quoted(&script));
            let steps = scanner(World::Plain).explain(&command, ".").steps;
            let claimed: Vec<_> = steps
                .iter()
                .filter(|step| step.arguments.first().is_some_and(|name| name == "/usr/bin/printf"))
                .collect();
            let seen = oracle.run(World::Plain, &command).unwrap();
            if seen.status == 0 && claimed.iter().all(|step| step.exact) {
                claims.set(claims.get() + 1);
                let readings: Vec<String> = claimed
                    .iter()
                    .map(|step| step.arguments[2..].iter().map(|word| format!("<{word}>")).collect())
                    .collect();
                prop_assert!(
                    readings.contains(&seen.stdout),
                    "{shell}: {script}\n passed {}\nclaimed {readings:?}",
                    seen.stdout
                );
            }
            Ok(())
        });
        result.unwrap_or_else(|failure| panic!("{failure}"));
        assert!(claims.get() > 300, "{shell}: only {} claims", claims.get());
    }
}
