//! Which files are the agent's own: those that came into being during its session.
//!
//! A file's time of birth says that it is new, and survives a move. It does not say that the *content* is new:
//! `sed -i`, many editors and every copy make a new file of old content. So a new file is the agent's only if its name
//! is known to be new too, and nothing of the person's lives on in it alone. Whatever cannot be told is the person's.

mod copies;
mod footprint;
mod owner;
mod record;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::time::SystemTime;

pub use footprint::Footprint;
pub(crate) use owner::Owner;
use serde::{Deserialize, Serialize};

use crate::disk::Disk;
use crate::path;

/// Nanoseconds since 1970.
type Time = u64;

const SECOND: Time = 1_000_000_000;
/// What appears longer than this after a call is not taken to be the work of that call.
const LONGEST_CALL: Time = 30 * 60 * SECOND;

/// What is known of one agent's session. It starts with the first call that is recorded, and owns nothing before.
///
/// It stays under a megabyte, and can be stored with serde between calls.
///
/// ```
/// use shellsieve_scanner::{Call, Decision, Scanner, Session};
///
/// let (scanner, mut session) = (Scanner::new("/srv/project"), Session::default());
/// let (verdict, footprint) = scanner.scan_call(&session, Call::Command("mkdir plots"), ".");
/// if verdict.verdict != Decision::Block {
///     session.record(&footprint); // And only then let the command run.
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Session {
    /// From the first call to about the latest.
    span: Option<Range<Time>>,
    /// Times in which a file that no call named is not taken to be the agent's.
    pauses: Vec<Range<Time>>,
    /// What calls have named. A mark holds for all under its path, and the nearest decides.
    marks: BTreeMap<String, Mark>,
    /// The same for paths with holes.
    shapes: BTreeMap<String, Mark>,
    listings: BTreeMap<String, Listing>,
    #[serde(default, skip_serializing_if = "copies::Copies::is_empty")]
    secrets: copies::Copies,
    /// The databases, tables and volumes that calls have made, the latest last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    made: Vec<String>,
}

/// The names in a directory, from before a call that may add to them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Listing {
    taken: Time,
    hashes: BTreeSet<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mark {
    /// The agent made it. It may hold a copy of these paths of the person's, so it is free only while they are there.
    Own(BTreeSet<String>),
    Persons,
}

impl Session {
    pub(crate) fn has_made(&self, name: &str) -> bool {
        self.made.iter().any(|own| own == name)
    }

    pub(crate) fn has_put_secret_in(&self, disk: &dyn Disk, file: &str) -> bool {
        self.has_secret_copies() && self.secrets.holds(disk, file)
    }

    pub(crate) fn has_secret_copies(&self) -> bool {
        !self.secrets.is_empty()
    }

    /// The paths that calls may have copied a file to, by itself or with a directory.
    pub(crate) fn copies_of(&self, file: &str) -> Vec<String> {
        let mut copies = Vec::new();
        for (copy, mark) in &self.marks {
            let Mark::Own(originals) = mark else { continue };
            let rests = originals.iter().filter_map(|original| path::within(file, original));
            copies.extend(rests.map(|rest| path::join(copy, rest)).filter(|copy| copy != file));
        }
        copies
    }
}

fn time_of(time: SystemTime) -> Time {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_nanos().try_into().unwrap_or(Time::MAX))
}

/// FNV-1a. Names that collide count as having been there, which errs towards the person.
fn hash_of(name: &str) -> u32 {
    name.to_lowercase().bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
