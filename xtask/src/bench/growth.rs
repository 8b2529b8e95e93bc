//! How the time and memory of `check` grow with the length of one command.

use std::path::Path;

use anyhow::Result;

use super::quartiles::Quartiles;
use super::{resident, time};
use crate::scratch::Scratch;

const SIZES: [usize; 3] = [10_000, 100_000, 1_000_000];
const TURNS: usize = 15;

/// A name, and the start, the repeated middle and the end of a command. `@` counts the repeats.
const SHAPES: [(&str, [&str; 3]); 7] = [
    ("Many commands", ["", "grep -n word src/file@.py | head -5 && echo done\n", ""]),
    ("Many words", ["rm -f", " build/file@.o", ""]),
    ("Many variables", ["", "name@=\"build/$(basename part@.c)\"; echo \"$name@\"\n", ""]),
    ("Many branches", ["", "if [ -f src/file@ ]; then kind=a@; else kind=b; fi\n", ""]),
    ("Many files written", ["", "echo 'some text' > build/file@.txt\n", ""]),
    ("A here-document", ["cat > notes.txt <<END\n", "line @ of some text in $HOME\n", "END"]),
    ("Inline Python", ["python3 - <<'END'\n", "value@ = compute(@, 'data/input.csv')\n", "END"]),
];

pub fn run(scratch: &Scratch) -> Result<()> {
    println!("\n| Command | 10 KB | 100 KB | 1 MB | Worst step in time | In memory |\n|---|--:|--:|--:|--:|--:|");
    for (name, shape) in SHAPES {
        let inputs = SIZES.map(|size| scratch.temporary.join(size.to_string()));
        let mut memory = [0.0; 3];
        for ((input, size), memory) in inputs.iter().zip(SIZES).zip(&mut memory) {
            std::fs::write(input, command_of(shape, size))?;
            *memory = resident(scratch, &["check"], input)?;
        }
        let mut turns = [const { Vec::new() }; 3];
        for _ in 0..TURNS {
            for ((input, size), turns) in inputs.iter().zip(SIZES).zip(&mut turns) {
                turns.push(mean_time(scratch, input, size)?);
            }
        }
        let times = turns.map(|turns| Quartiles::of(turns).median);
        let cells = [0, 1, 2].map(|at| format!("{:.1} ms, {:.0} MiB", times[at] * 1e3, memory[at])).join(" | ");
        let [time, memory] = [times, memory].map(|[small, medium, large]| (medium / small).max(large / medium));
        println!("| {name} | {cells} | {time:.1}× | {memory:.1}× |");
    }
    Ok(())
}

/// In seconds. A short run can fit between two bursts of the host's load, so each size reads as many bytes in all.
fn mean_time(scratch: &Scratch, input: &Path, size: usize) -> Result<f64> {
    let (mut check, runs) = ([scratch.command(&scratch.binary)], SIZES[2] / size);
    check[0].arg("check");
    let total: Result<f64> = (0..runs).map(|_| Ok(time(&mut check, input)?.as_secs_f64())).sum();
    Ok(total? / runs as f64)
}

pub fn command_of([start, middle, end]: [&str; 3], size: usize) -> String {
    let mut command = start.to_owned();
    for repeat in 0.. {
        if command.len() >= size {
            break;
        }
        command += &middle.replace('@', &format!("{repeat:05}"));
    }
    command + end
}
