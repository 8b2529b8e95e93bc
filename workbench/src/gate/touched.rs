//! What is worth exploring after a change, going by the files of the scanner that it touched.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use shellsieve_generators::drawn::Source;
use shellsieve_scanner::catalogue;

use super::git;
use crate::files;
use crate::oracle::can_run;

const SCANNER: &str = "scanner/src/";
/// The source that tries each of these folders and files best.
const SOURCES: &[(&str, Source)] = &[
    ("programs/models/git/", Source::Git),
    ("repository/", Source::Git),
    ("programs/sql/", Source::Databases),
    ("programs/models/psql.rs", Source::Databases),
    ("programs/models/redis_cli.rs", Source::Databases),
    ("programs/models/sqlite3.rs", Source::Databases),
    ("programs/tasks/", Source::Tasks),
    ("programs/models/just.rs", Source::Tasks),
    ("programs/models/make.rs", Source::Tasks),
    ("programs/models/npm.rs", Source::Tasks),
    ("programs/secrets/", Source::Secrets),
    ("secret/", Source::Secrets),
];

#[derive(Debug, Default, PartialEq)]
pub struct Touched {
    /// Those that the oracle can run.
    pub programs: Vec<String>,
    /// All, if it is empty.
    pub sources: Vec<Source>,
}

impl Touched {
    /// Nothing, if the scanner is as it was at this commit.
    pub fn since(root: &Path, commit: &str) -> Result<Option<Self>> {
        let changed = git(root, &["diff", "--name-only", "--no-renames", commit, "--", SCANNER])?;
        let added = git(root, &["ls-files", "--others", "--exclude-standard", "--", SCANNER])?;
        let (mut programs, mut sources, mut is_general) = (BTreeSet::new(), BTreeSet::new(), false);
        for path in changed.lines().chain(added.lines()) {
            let file = path.trim_start_matches(SCANNER);
            let of_rows = match file {
                _ if file.starts_with("programs/models/") => files::read(&root.join(path))?,
                // A table has many rows, and only those near the change are meant.
                _ if file.starts_with("programs/table/") => {
                    let changes = git(root, &["diff", "--unified=3", commit, "--", path])?;
                    changes.lines().filter(|line| !line.starts_with("@@")).collect()
                }
                _ => String::new(),
            };
            let own: Vec<&str> = programs_in(&of_rows).collect();
            match SOURCES.iter().find(|(start, _)| file.starts_with(start)) {
                Some((_, source)) => _ = sources.insert(*source),
                None if own.is_empty() => is_general = true,
                None => {
                    sources.insert(Source::Programs);
                    programs.extend(own);
                }
            }
        }
        let is_touched = is_general || !sources.is_empty();
        let sources = sources.into_iter().filter(|_| !is_general).collect();
        Ok(is_touched.then(|| Self { programs: programs.into_iter().map(Into::into).collect(), sources }))
    }

    pub fn in_words(&self) -> String {
        let sources = Vec::from_iter(self.sources.iter().map(ToString::to_string));
        let sources =
            if sources.is_empty() { "every source".into() } else { format!("the sources: {}", sources.join(", ")) };
        match self.programs.len() {
            0 => sources,
            1..=12 => format!("{sources}, with the help of {}", self.programs.join(", ")),
            count => format!("{sources}, with the help of {count} programs"),
        }
    }
}

fn programs_in(source: &str) -> impl Iterator<Item = &'static str> {
    let rows = catalogue::programs().filter(|row| source.contains(&format!("\"{}\",", row.names.join(" "))));
    rows.flat_map(|row| row.names).filter(|name| can_run(name))
}
