//! Which content a command would leave nowhere: in no file, index entry, stash or reference.
//!
//! The evaluator only keeps a [`Ledger`] of what is done to files and repositories. Where something in it may destroy
//! content, it is replayed here on a [`World`], which says where each thing that existed before the command is by then.
//! What the command itself writes is never at stake.

mod checkout;
mod git;
mod keepers;
mod ledger;
mod replay;
mod snapshot;
mod store;
mod stored;
mod view;
mod weigh;
mod worth;

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
pub use git::{Cleaning, Committing, GitCall, Ignored, Operation, ResetMode, Restoring, Stashing, Switching};
pub use ledger::{Choice, Copied, Deed, Existing, Ledger, Past, Portion, Transfer};
use replay::World;
use store::Store;
pub use worth::{MOST_COUNTED, may_hold_data};

use crate::disk::Disk;
use crate::effect::{Action, Effect, Stake, Trace, Way};
use crate::limits::Limit;
use crate::policy::Places;
use crate::repository::{Id, Unreadable};

/// How much of what would be lost is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// As much as a prompt can say.
    Enough,
    All,
    /// None. Each git command that can discard work is taken to, so that a rule's examples hold on any disk.
    BySpelling,
}

/// Why a step was not followed to its end.
#[derive(Clone, Copy)]
enum Stop {
    /// The program would refuse, and change nothing.
    Refused,
    /// Enough has been found.
    Enough,
    Unreadable(Unreadable),
}

impl From<Unreadable> for Stop {
    fn from(why: Unreadable) -> Self {
        Self::Unreadable(why)
    }
}

type Followed<T = ()> = Result<T, Stop>;

struct Judge<'a> {
    places: Places<'a>,
    disk: &'a dyn Disk,
    extent: Extent,
    /// What the step at hand has been found to do.
    found: Vec<Action>,
    /// How many things have been found lost in all.
    lost: usize,
    files_seen: usize,
    bytes_hashed: usize,
    /// By git directory.
    stores: HashMap<String, Option<Rc<Store<'a>>>>,
    /// The checkout that each directory on the disk is in.
    enclosing: HashMap<String, Option<Rc<Store<'a>>>>,
    /// Each checkout as the disk has it, by git directory.
    pristine: HashMap<Rc<str>, Rc<checkout::Checkout<'a>>>,
    disposable: HashMap<String, bool>,
    /// The entries with a like name beside each path that is removed.
    neighbours: HashMap<String, Vec<String>>,
    mounts: Option<Vec<String>>,
    /// For each file on the disk that the command has put at some other path, those paths.
    holders: HashMap<String, HashSet<String>>,
    /// The same for each version that git checks out.
    checked_out: HashMap<Id, HashSet<String>>,
    /// The file on the disk behind each version that only the command gives to git.
    origins: HashMap<Id, String>,
    /// The removed names of each file that has several.
    unlinked: HashMap<(u64, u64), HashSet<String>>,
    /// The paths that any step removes or empties. A copy that is there saves nothing.
    doomed: HashSet<String>,
}

/// Adds to the trace what its commands would lose, and the protected files that git would change.
pub fn judge(trace: &mut Trace, places: Places<'_>, extent: Extent) {
    let ledger = &trace.ledger;
    let deeds = || ledger.steps.iter().map(|step| &step.effect.action);
    let mut judge = Judge {
        places,
        disk: places.disk,
        extent,
        found: Vec::new(),
        lost: 0,
        files_seen: 0,
        bytes_hashed: 0,
        stores: HashMap::default(),
        enclosing: HashMap::default(),
        disposable: HashMap::default(),
        mounts: None,
        pristine: HashMap::default(),
        neighbours: HashMap::default(),
        checked_out: HashMap::default(),
        holders: HashMap::default(),
        origins: HashMap::default(),
        unlinked: HashMap::default(),
        doomed: HashSet::default(),
    };
    // Following git costs most, and is often for the sake of nothing but a log that is written after it.
    let first_move = deeds().position(Deed::moves_content).unwrap_or(usize::MAX);
    let matters = |(at, deed): (usize, &Deed)| deed.may_destroy() && (at > first_move || !judge.is_trivial(deed));
    let Some(last) = deeds().enumerate().rposition(matters) else { return };
    for deed in deeds() {
        _ = ledger.each_meaning(deed, |meant| -> Followed {
            if let Deed::Remove(path, ..) | Deed::Empty(path, _) = meant {
                judge.doomed.insert(path.clone());
            }
            Ok(())
        });
    }
    let (mut after, mut reported) = (vec![vec![World::default()]], HashSet::default());
    for step in &ledger.steps[..=last] {
        let mut worlds = judge.merged(step.past.steps().iter().flat_map(|earlier| &after[*earlier as usize]));
        if matches!(step.effect.action, Deed::Never) {
            worlds.clear();
        }
        let stopped = ledger.each_meaning(&step.effect.action, |deed| {
            worlds.iter_mut().try_for_each(|world| judge.replay(world, deed, step.effect.standing))
        });
        let stake = match stopped {
            Ok(()) | Err(Stop::Refused) => None,
            Err(Stop::Enough) => Some(Stake::More),
            Err(Stop::Unreadable(why)) => step.effect.action.may_destroy().then_some(Stake::Unchecked(why)),
        };
        let way = judge.found.iter().rev().find_map(Action::way_of_loss).unwrap_or(Way::Sweep);
        let is_over = stake == Some(Stake::More);
        judge.found.extend(stake.map(|stake| Action::Lose(way, stake)));
        let is_new = |action: &Action| reported.insert((step.effect.command, step.effect.span.start, action.clone()));
        trace.effects.extend(judge.found.drain(..).filter(is_new).map(|action| Effect::like(&step.effect, action)));
        if is_over {
            return;
        }
        after.push(worlds);
    }
}

impl Judge<'_> {
    /// Counts entries that are looked at against their limit.
    fn spend(&mut self, files: usize) -> Followed {
        self.files_seen += files;
        if self.files_seen > Limit::Files.value() { Err(Unreadable::Limit(Limit::Files).into()) } else { Ok(()) }
    }

    fn lose(&mut self, way: Way, stake: Stake) -> Followed {
        self.found.push(Action::Lose(way, stake));
        self.lost += 1;
        if self.lost > MOST_COUNTED && self.extent == Extent::Enough { Err(Stop::Enough) } else { Ok(()) }
    }
}
