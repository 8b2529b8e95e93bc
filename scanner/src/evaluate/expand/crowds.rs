//! Long lists of files. Those that may matter to the policy stay words of their own, and a few words stand for the
//! rest, so that a command costs the same to follow whatever the size of the tree.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::evaluate::Shell;
use crate::path::{self, Resolved};
use crate::process::{Follow, Kind};
use crate::text::{Text, is_known};

/// Of a long list, this many are still followed as they are, and this many more whose names a shell may misread.
const SAMPLE: usize = 16;
const MOST_ODD: usize = 128;
const MOST_CROWDS: usize = 64;

impl Shell<'_> {
    /// The words, or fewer that stand for them if there are more than `most`.
    pub fn gathered(&mut self, words: Vec<Text>, most: usize) -> Vec<Text> {
        if words.len() <= most || !self.spend(words.len() / 64) {
            return words;
        }
        let (sensitive, paid) = (self.around.sensitive, self.budget.mark());
        let holders: HashSet<&str> = sensitive.landmarks().iter().flat_map(|own| path::ancestors(own)).collect();
        let names: HashSet<&str> = sensitive.landmarks().iter().map(|own| path::base_name(own)).collect();
        let shared = shared_directory(words.iter().map(|word| &**word)).len();
        let (mut kept, mut odd, mut directories) = (Vec::new(), 0, HashMap::<String, Resolved>::default());
        let mut crowds = BTreeMap::<(String, String), Vec<Text>>::new();
        for word in words {
            let (directory, name) = word.split_at(word.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1));
            if !directories.contains_key(directory) {
                let real = self.resolve(&path::join(directory, "."), Follow::All);
                self.listing(&real, usize::MAX);
                directories.insert(directory.into(), real);
            }
            let real = path::join(&directories[directory], name.trim_end_matches('/'));
            let is_odd = word.contains([' ', ';', '$', '`', '\'', '"', '\n', '*', '?', '[']);
            odd += usize::from(is_odd);
            let stands_out = kept.len() < SAMPLE
                || !is_known(&word)
                || (is_odd && odd <= MOST_ODD)
                || holders.contains(real.as_str())
                || names.contains(name)
                || sensitive.is_protected(&real)
                || sensitive.is_secret(&real)
                || (self.kind(&real) == Some(Kind::Link) && self.may_matter(&word));
            self.budget.refund(paid);
            if stands_out {
                kept.push(word);
                continue;
            }
            // What filters and patterns look at stays in view: the start of the path, and the extension.
            let is_linked =
                !directories[directory].ends_with(directory.trim_start_matches(['.', '/']).trim_end_matches('/'));
            let start = if is_linked {
                directory.len()
            } else {
                word[shared..directory.len().max(shared)].find('/').map_or(shared, |at| shared + at + 1)
            };
            let ending = name.rfind('.').filter(|dot| *dot > 0).map_or("", |dot| &name[dot..]);
            let key = (word[..start].to_owned(), ending.to_owned());
            let has_room = is_linked || crowds.len() < MOST_CROWDS || crowds.contains_key(&key);
            crowds
                .entry(if has_room { key } else { (word[..shared].to_owned(), String::new()) })
                .or_default()
                .push(word);
        }
        for ((start, ending), members) in crowds {
            let middles = members.iter().map(|word| word[start.len()..word.len() - ending.len()].to_owned()).collect();
            let mut crowd = members[0].with([start, self.trace.ledger.crowd(middles), ending].concat());
            // It is no one word, so nothing may be concluded from how many there are, or from which comes last.
            crowd.flow.partial = true;
            kept.push(crowd);
        }
        kept
    }
}

/// The longest start that all the paths have, up to a slash.
fn shared_directory<'p>(mut paths: impl Iterator<Item = &'p str>) -> &'p str {
    let up_to_slash = |path: &'p str| &path[..path.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1)];
    let first = up_to_slash(paths.next().unwrap_or_default());
    paths.fold(first, |mut shared, path| {
        while !up_to_slash(path).starts_with(shared) {
            shared = up_to_slash(shared);
        }
        shared
    })
}
