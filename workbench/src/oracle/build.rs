//! Makes a world on the sandbox's disk.

use std::fs::{self, File, FileTimes};
use std::io::{self, Write as _};
use std::path::Path;

use anyhow::Result;
use shellsieve_generators::{Database, Item, Items, Scene, Step, TOP, padding};

use super::runner::{Runner, program};
use super::servers;
use super::snapshot::{absolute, empty, long_ago, make};

/// With one date, the same steps give the same commits.
const DATES: [(&str, &str); 2] = [("GIT_AUTHOR_DATE", "1700000000 +0000"), ("GIT_COMMITTER_DATE", "1700000000 +0000")];

fn clear() -> io::Result<()> {
    [TOP, "/tmp"].into_iter().try_for_each(|folder| empty(Path::new(folder)))
}

pub fn fixed(items: &Items) -> Result<()> {
    clear()?;
    let times = FileTimes::new().set_accessed(long_ago(0)).set_modified(long_ago(0));
    Ok(items.iter().try_for_each(|(path, item)| make(Path::new(TOP), path, item, times))?)
}

pub fn drawn(runner: &mut Runner, scene: &Scene) -> Result<()> {
    clear()?;
    // Each step has a later time, so that git sees every edit.
    for (step, second) in scene.all_steps().iter().zip(0..) {
        // A reduced world may lack what a step needs.
        _ = on_the_disk(step, FileTimes::new().set_modified(long_ago(second)));
        if let Step::Git { at, words } = step {
            let mut git = program("/usr/bin/git");
            git.args(words).envs(DATES).current_dir(absolute(at));
            runner.output(git)?;
        } else if let Step::Load { database: Database::Sqlite(path), script } = step {
            let mut sqlite = program("/usr/bin/sqlite3");
            sqlite.arg(absolute(path)).arg(script);
            runner.output(sqlite)?;
        }
    }
    servers::load(runner, scene)?;
    Ok(empty(Path::new("/tmp"))?)
}

fn on_the_disk(step: &Step, times: FileTimes) -> io::Result<()> {
    let make_room = |path: &str| fs::create_dir_all(absolute(path).parent().unwrap_or(Path::new(TOP)));
    let put = |path: &str, item: Item| make_room(path).and_then(|()| make(Path::new(TOP), path, &item, times));
    let append = |path: &str, text: &str| {
        make_room(path)?;
        let mut file = File::options().create(true).append(true).open(absolute(path))?;
        file.write_all(text.as_bytes()).and_then(|()| file.set_times(times))
    };
    match step {
        Step::Write { path, text } => {
            put(path, Item::File { content: text.clone().into(), executable: text.starts_with("#!") })
        }
        Step::Append { path, text } => append(path, text),
        Step::Pad { path, bytes } => append(path, &padding(*bytes)),
        Step::Load { .. } => Ok(()),
        Step::Remove { path } => fs::remove_file(absolute(path)),
        Step::Folder { path } | Step::Git { at: path, words: _ } => fs::create_dir_all(absolute(path)),
        Step::Link { path, target } => put(path, Item::Link(target.clone())),
        Step::HardLink { path, of } => put(path, Item::HardLink(of.clone())),
        Step::Fill { folder, files, filling } => {
            fs::create_dir_all(absolute(folder))?;
            filling.files(folder, *files).try_for_each(|(path, text)| {
                make(Path::new(TOP), &path, &Item::File { content: text.into(), executable: false }, times)
            })
        }
    }
}
