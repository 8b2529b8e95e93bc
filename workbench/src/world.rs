//! The production scanner, looking at a fixed world in memory.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use shellsieve_generators::{PROJECT, Scene, World};
use shellsieve_rescan::{ENVIRONMENT, MemoryDisk};
use shellsieve_scanner::Scanner;

use crate::harm::Stakes;

pub fn new_scanner(world: World) -> Scanner {
    let disk = Arc::new(MemoryDisk::new(Cow::Borrowed(world.items())));
    Scanner::on_disk(disk, PROJECT, ENVIRONMENT.map(|(name, value)| (name.into(), value.into())))
}

/// The scanner under the default policy.
pub fn scanner(world: World) -> &'static Scanner {
    static PLAIN: LazyLock<Scanner> = LazyLock::new(|| new_scanner(World::Plain));
    static REPOSITORY: LazyLock<Scanner> = LazyLock::new(|| new_scanner(World::Repository));
    match world {
        World::Plain => &PLAIN,
        World::Repository => &REPOSITORY,
    }
}

/// The scanner of a user whose policy lists these stakes.
pub fn scanner_watching(world: World, stakes: &Stakes) -> Result<Scanner> {
    let disk = Arc::new(MemoryDisk::new(Cow::Owned(world.with(stakes.items()))));
    Ok(shellsieve_rescan::scanner(disk, &Scene::empty(&stakes.project), &stakes.listed)?)
}
