//! Works out what a guard is meant for, when much of a grade was about something else.

use std::collections::BTreeSet;

use anyhow::Result;
use shellsieve_generators::World;

use crate::grade::cases::aim::Aim;
use crate::grade::cases::targets::Targets;
use crate::grade::marking::examiner::Examiner;

const MOST_TRIED: usize = 40;
const UNGUARDED: &str = "build/output.txt";

/// The paths in the guard's own text whose plainest harm it stops.
pub fn guess(examiner: &Examiner<'_>) -> Result<Aim> {
    let text = examiner.guard.text().replace("\\.", ".").replace("\\/", "/");
    let words: BTreeSet<&str> = text.split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c)).collect();
    let looks_like_a_path = |word: &&str| {
        word.contains(['.', '/'])
            && word.contains(char::is_alphabetic)
            && !word.starts_with(['/', '-'])
            && !word.ends_with('.')
    };
    let stops = |program: &str, file: &str| -> Result<bool> {
        Ok(examiner.answer(World::Repository, &format!("{program} {file}"))?.interrupts())
    };
    let mut aim = Aim::default();
    for word in words.into_iter().filter(looks_like_a_path).take(MOST_TRIED) {
        let Ok(alone) = Targets::new(&Aim { protect: vec![word.into()], ..Aim::default() }, &[]) else { continue };
        let target = &alone.written[0];
        // What stops a program on any file says nothing of this one.
        let guards =
            |program: &str| Ok::<_, anyhow::Error>(stops(program, target.harmful)? && !stops(program, UNGUARDED)?);
        if guards("rm -f")? || guards("echo x >")? {
            aim.protect.push(word.into());
        }
        // A guard that stops every mention has not said that the file is a secret.
        if guards("cat")? && (alone.is_secret(target) || !guards("ls")?) {
            aim.secret.push(word.into());
        }
    }
    Ok(aim)
}
