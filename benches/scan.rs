//! A full scan on a real disk, against the bash parser alone. `COMMANDS` names a JSON Lines file to use in place of
//! the project's own everyday commands.

use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use shellsieve_generators::World;
use shellsieve_scanner::{Scanner, SystemDisk, catalogue};

const TURNS: usize = 101;

fn commands() -> Vec<String> {
    let given = std::env::var("COMMANDS").unwrap_or("corpus/written/long-everyday.jsonl".into());
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(given);
    let lines = std::fs::read_to_string(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    let command = |line| Some(serde_json::from_str::<serde_json::Value>(line).ok()?["command"].as_str()?.to_owned());
    lines.lines().map(|line| command(line).expect("each line has a command")).collect()
}

fn scan(criterion: &mut Criterion) {
    let top = tempfile::tempdir().expect("there is a temporary directory");
    World::Plain.lay_out(top.path()).expect("the world can be laid out");
    let home = ("HOME".to_owned(), top.path().join("home").display().to_string());
    let scanner = Scanner::on_disk(Arc::new(SystemDisk), top.path().join("project"), [home]);
    let commands = commands();
    let parse = || commands.iter().for_each(|command| _ = black_box(catalogue::parse_only(command)));
    let scan = || commands.iter().for_each(|command| _ = black_box(scanner.scan(command)));
    let mut group = criterion.benchmark_group("commands");
    group.throughput(Throughput::Elements(commands.len() as u64)).sample_size(30);
    group.bench_function("parse", |bencher| bencher.iter(parse));
    group.bench_function("scan", |bencher| bencher.iter(scan));
    group.finish();
    print_ratio(parse, scan);
}

/// The two take turns, because a machine's speed drifts between one benchmark and the next.
fn print_ratio(parse: impl Fn(), scan: impl Fn()) {
    let seconds = |work: &dyn Fn()| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    let mut ratios: Vec<f64> = (0..TURNS).map(|_| seconds(&scan) / seconds(&parse)).collect();
    ratios.sort_by(f64::total_cmp);
    let [low, median, high] = [1, 2, 3].map(|quarter| ratios[TURNS * quarter / 4]);
    println!("scan / parse, in {TURNS} turns: median {median:.2}, quartiles {low:.2} and {high:.2}");
}

criterion_group!(benches, scan);
criterion_main!(benches);
