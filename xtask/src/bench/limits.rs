//! How long `check` takes on commands that are built to hold it up, with its address space capped.

use std::fs::{self, File};
use std::time::Instant;

use anyhow::{Context as _, Result};
use serde_json::Value;

use crate::scratch::Scratch;

const SHELLS: [&str; 3] = ["bash", "zsh", "sh"];
const CAPPED: &str = "ulimit -v 1048576 && exec \"$@\"";
const TURNS: usize = 3;

/// A name, and a command as pieces, each with how often it is repeated.
#[rustfmt::skip]
const SHAPES: &[(&str, &[(&str, usize)])] = &[
    ("Nested subshells", &[("( ", 5000), ("ls", 1), (" )", 5000)]),
    ("Nested substitutions", &[("echo $(", 5000), ("ls", 1), (")", 5000)]),
    ("Nested parameters", &[("echo ${a:-", 5000), ("}", 5000)]),
    ("Nested arithmetic", &[("echo $((", 5000), ("1", 1), ("))", 5000)]),
    ("Nested here-documents", &[(": ", 1), ("$(( $(: <<A\n", 20)]),
    ("Nested `if`", &[("if a; then ", 5000), ("ls", 1), ("; fi", 5000)]),
    ("Nested Python", &[("python3 -c '", 1), ("(", 10_000), (")", 10_000), ("'", 1)]),
    ("A chain of wrappers", &[("nice ", 200_000), ("ls", 1)]),
    ("A chain of `eval`", &[("eval ", 200_000), ("ls", 1)]),
    ("A chain of `&&`", &[("a&&", 330_000), ("ls", 1)]),
    ("Exploding braces", &[("echo ", 1), ("{a,b}", 40)]),
    ("A doubling variable", &[("a=x; ", 1), ("a=$a$a; ", 40)]),
    ("Branches", &[("if ./t; then v=a$v; else v=b$v; w=$v; fi; echo $v$w; ", 18_000)]),
    ("Recursive functions", &[("f() { f a$1; f b$1; }; f;", 30_000)]),
    ("Directories", &[("cd d; mkdir e; ", 65_000)]),
    ("Links", &[("ln -s a b; ln -s b a; cat a/a; ", 32_000)]),
    ("Options", &[("curl ", 1), ("h -dx ", 160_000)]),
    ("Words", &[("a ", 500_000)]),
    ("Words and a redirect", &[("a ", 500_000), ("> b", 1)]),
    ("Redirects", &[("a", 1), (" >b", 330_000)]),
    ("Descriptors", &[("exec {a}<a;", 20), ("a && exec 7< <(b); c <&7;", 40_000)]),
    ("Assignments", &[("a= ", 330_000)]),
    ("Commands", &[("a;", 500_000)]),
    ("Background commands", &[("a&", 500_000)]),
    ("Commands in a group", &[("{ ", 1), ("a a a a a;", 99_000), ("}", 1)]),
    ("Subshells", &[("(a);", 250_000)]),
    ("Pipelines", &[("a|b|c;", 170_000)]),
    ("Backticks", &[("`a` ", 250_000)]),
    ("Bad substitutions", &[("sh -c ': ${a/} ${a/} ${a/} ${a/} ${a/} ${a/} ${a/} ${a/}';", 3000)]),
    ("Dollar quotes", &[(": $'a';", 20_000)]),
    ("Pipes in defaults", &[("\"${a:-<(a)}\" ", 78_000)]),
    ("Pipes in defaults, within the limits", &[("\"${a:-<(a)}\" ", 22_000)]),
    ("Syntax errors", &[("a)|", 50_000)]),
    ("Touching parentheses", &[("=(a)", 50_000)]),
    ("Braces in an array", &[("a=(", 1), ("{ ", 100_000), (")", 1)]),
    ("Loops among pipes", &[("cat <(while read l; do echo $l; done <a | b);", 10_000)]),
    ("Nested shells", &[("sh -c 'sh -c \": \\$(a)\"';", 30_000)]),
    ("Unclosed patterns", &[("v='", 1), ("[+(", 300_000), ("'; : $v", 1)]),
    ("Inputs of `parallel`", &[("parallel rm ", 1), ("::: a ", 100_000)]),
    ("Starts of `find`", &[("find ", 1), ("a ", 200_000), ("-delete", 1)]),
    ("Members of an archive", &[("tar cf a --remove-files ", 1), ("a ", 200_000)]),
    ("30 MB", &[("a", 30 << 20)]),
];

pub fn run(scratch: &Scratch) -> Result<()> {
    let input = scratch.temporary.join("hostile");
    println!("\n| Command | {} |\n|---|--:|--:|--:|", SHELLS.join(" | "));
    for (name, pieces) in SHAPES {
        fs::write(&input, pieces.iter().map(|(piece, times)| piece.repeat(*times)).collect::<String>())?;
        let mut cells = Vec::new();
        for shell in SHELLS {
            let mut command = scratch.command("/bin/sh");
            command.args(["-c", CAPPED, "sh"]).arg(&scratch.binary).args(["check", "--format=json", "--shell", shell]);
            let (mut slowest, mut verdict) = (0f64, Value::Null);
            for _ in 0..TURNS {
                let start = Instant::now();
                let output = command.stdin(File::open(&input)?).output()?;
                slowest = slowest.max(start.elapsed().as_secs_f64());
                verdict =
                    serde_json::from_slice(&output.stdout).with_context(|| format!("no verdict: {name}, {shell}"))?;
            }
            cells.push(format!("{slowest:.2} s, {}", outcome(&verdict)));
        }
        println!("| {name} | {} |", cells.join(" | "));
    }
    Ok(())
}

/// The limit that the verdict names, or else its decision.
fn outcome(verdict: &Value) -> &str {
    let limit = verdict["reason"].as_str().and_then(|reason| reason.split_once(" limit")?.0.rsplit(' ').next());
    limit.or(verdict["verdict"].as_str()).unwrap_or_default()
}
