//! Seeds and a dictionary for the fuzz targets, made from the corpus and the grammar.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use shellsieve_generators::{Polarity, grammar};
use shellsieve_scanner::Policy;
use shellsieve_workbench::corpus::Corpus;

const SEEDS: usize = 500;
const POLICY: &str = "protected: ['*.lock']\nunprotect: [.husky/]\nrules:\n  - id: a\n    action: ask\n    match: \
                      {type: regex, pattern: 'a(?=b)'}\n";

pub fn write(root: &Path) -> Result<()> {
    let corpus = Corpus::generate(root)?;
    let sampled = corpus
        .generated()
        .step_by(2 * corpus.pairs.len() / SEEDS)
        .chain(&corpus.written)
        .chain(corpus.regressions.all().map(|regression| &regression.fixture));
    let drawn = (0..SEEDS as u64).map(|index| grammar::draw(0, index).command(Polarity::Harmful));
    let commands: Vec<Vec<u8>> =
        sampled.map(|fixture| fixture.command.clone()).chain(drawn).map(String::into_bytes).collect();
    let choices: Vec<Vec<u8>> = (0..SEEDS as u64).map(|index| grammar::choices(0, index)[..64].to_vec()).collect();
    let policies = [POLICY.into(), Policy::default().to_yaml().into_bytes()].to_vec();
    for (target, seeds) in
        [("bytes", &commands), ("planted", &choices), ("differential", &choices), ("policy", &policies)]
    {
        let directory = root.join("fuzz/corpus").join(target);
        fs::create_dir_all(&directory)?;
        seeds
            .iter()
            .enumerate()
            .try_for_each(|(index, seed)| fs::write(directory.join(format!("seed-{index}")), seed))?;
    }
    let texts = grammar::all_rules()
        .map(|rule| rule.template)
        .chain(corpus.written.iter().map(|fixture| fixture.command.as_str()))
        .chain([POLICY]);
    let words = texts.flat_map(|text| text.split([' ', '\n'])).filter(|word| {
        (2..16).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'@')
    });
    let entries: BTreeSet<String> =
        words.map(|word| format!("\"{}\"\n", word.replace('\\', r"\\").replace('"', "\\\""))).collect();
    Ok(fs::write(root.join("fuzz/corpus/shell.dict"), entries.into_iter().collect::<String>())?)
}
