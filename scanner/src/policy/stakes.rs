//! Puts what a command would lose into one sentence, so that a prompt can be answered at a glance.

use foldhash::{HashMap, HashSet};

use super::detect::{Hit, shown};
use super::{Detection, Places};
use crate::effect::{Action, Effect, Lost, Stake, Trace, Way};
use crate::loss::MOST_COUNTED;
use crate::repository::Unreadable;

/// A prompt names this many files.
const MOST_NAMED: usize = 3;

/// All that one command in the text loses in one way, however often it runs.
#[derive(Default)]
struct Group<'t> {
    stakes: Vec<&'t Stake>,
    /// The first loss of each run of it, since an allow rule may match only some.
    effects: Vec<&'t Effect>,
}

pub fn hits<'t>(places: &Places<'_>, trace: &'t Trace) -> Vec<(&'t Effect, Hit)> {
    let (mut groups, mut positions) = (Vec::<(Way, Group<'t>)>::new(), HashMap::default());
    let (mut seen_stakes, mut seen_runs, mut hits) = (HashSet::default(), HashSet::default(), Vec::new());
    for effect in &trace.effects {
        let Action::Lose(way, stake) = &effect.action else { continue };
        if let Stake::Unchecked(why) = stake {
            hits.push((effect, unchecked(effect, *way, *why)));
            continue;
        }
        let start = effect.command.map_or(effect.span, |command| trace.commands[command].span).start;
        let at = *positions.entry((*way, start)).or_insert_with(|| {
            groups.push((*way, Group::default()));
            groups.len() - 1
        });
        groups[at].1.stakes.extend(seen_stakes.insert((at, stake)).then_some(stake));
        groups[at].1.effects.extend(seen_runs.insert((at, effect.command)).then_some(effect));
    }
    for (way, Group { stakes, effects }) in groups {
        let detection = match way {
            Way::Git => Detection::GitDiscard,
            Way::Database => Detection::DatabaseWipe,
            Way::Outside => Detection::LossOutside,
            Way::Precious => Detection::LossPrecious,
            Way::Sweep => Detection::LossSweep,
        };
        let paths = || {
            stakes.iter().filter_map(|own| {
                if let Stake::File(path, _) | Stake::Commits(path, _) = own { Some(path) } else { None }
            })
        };
        // Only the user may let anything outside the project go.
        let Some(path) = paths().find(|path| !places.is_inside(path)).or(paths().next()) else { continue };
        let is_certain = stakes.iter().any(|own| !matches!(own, Stake::File(_, Lost::Perhaps) | Stake::More));
        let reason = format!(
            "{} {} {}",
            effects[0].form,
            if is_certain { "would" } else { "might" },
            sentence(places, way, &stakes)
        );
        hits.extend(effects.into_iter().map(|effect| {
            let hit = Hit::new(detection, reason.clone()).at(places, path, None);
            (effect, if is_certain { hit } else { hit.uncertain() })
        }));
    }
    hits
}

fn unchecked(effect: &Effect, way: Way, why: Unreadable) -> Hit {
    let who = effect.form;
    match why {
        Unreadable::State if way == Way::Git => {
            let reason =
                format!("{who} would discard work that may exist nowhere else: the repository's state cannot be told");
            Hit::new(Detection::GitDiscard, reason)
        }
        Unreadable::State => {
            Hit::new(Detection::LossUnchecked, format!("{who} would delete something that cannot be looked into"))
                .unsure()
        }
        Unreadable::Limit(limit) => {
            Hit::new(Detection::LossUnchecked, format!("what {who} would lose cannot be worked out within {limit}"))
                .unsure()
        }
    }
}

/// "delete 14 files that exist nowhere else: a, b, c and 11 more".
fn sentence(places: &Places<'_>, way: Way, stakes: &[&Stake]) -> String {
    let (mut names, mut commits, mut stores) = (Vec::new(), 0, Vec::new());
    let (mut deletes, mut replaces, mut has_more) = (false, false, stakes.len() > MOST_COUNTED);
    for stake in stakes.iter().take(MOST_COUNTED) {
        match stake {
            Stake::File(path, lost) => {
                names.push(shown(places, path));
                *if *lost == Lost::Replaced { &mut replaces } else { &mut deletes } = true;
            }
            Stake::Commits(store, count) => {
                stores.push(shown(places, store));
                (commits, deletes) = (commits + count, true);
            }
            Stake::More | Stake::Unchecked(_) => has_more = true,
        }
    }
    names.sort_unstable();
    names.dedup();
    let files = names.len();
    let verb = match (way, deletes, replaces) {
        (Way::Git, ..) => "discard",
        (Way::Database, ..) => "destroy data in",
        (_, true, true) => "delete or overwrite",
        (_, true, false) => "delete",
        (_, false, _) => "overwrite",
    };
    let counted =
        |count: usize, noun: &str| (count > 0).then(|| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
    let what: Vec<String> = [counted(files, "file"), counted(commits, "commit")].into_iter().flatten().collect();
    let what = format!("{}{}", if has_more { "over " } else { "" }, what.join(" and "));
    let what = match way {
        Way::Git if files > 0 => format!("work that exists nowhere else, in {what}"),
        _ => format!("{what} that exist{} nowhere else", if files + commits == 1 { "s" } else { "" }),
    };
    names.extend(stores);
    let rest = match names.len().saturating_sub(MOST_NAMED) {
        _ if has_more => " and more".into(),
        0 => String::new(),
        rest => format!(" and {rest} more"),
    };
    format!("{verb} {what}: {}{rest}", names[..names.len().min(MOST_NAMED)].join(", "))
}
