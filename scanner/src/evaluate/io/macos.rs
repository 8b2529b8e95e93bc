//! The other names that a file has on macOS.

use unicode_normalization::UnicodeNormalization as _;

use crate::evaluate::Shell;
use crate::path;

/// The writable volume, whose folders also appear in the root.
const DATA_VOLUME: &str = "/System/Volumes/Data";

impl Shell<'_> {
    /// An absolute path as the policy spells it, or else the disk.
    pub fn as_macos_knows_it(&mut self, absolute: String) -> String {
        let absolute = path::below(&absolute, DATA_VOLUME).map(|rest| format!("/{rest}")).unwrap_or(absolute);
        if absolute.is_ascii() || absolute.len() > path::LONGEST_PATH || !absolute.starts_with('/') {
            return absolute;
        }
        let mut known = String::new();
        for name in absolute[1..].split('/') {
            let usual = if name.is_ascii() { None } else { self.usual_form(&path::tidy(&known), name) };
            known.extend(["/", usual.as_deref().unwrap_or(name)]);
        }
        known
    }

    fn usual_form(&mut self, directory: &str, name: &str) -> Option<String> {
        let is_same = |other: &&str| !other.is_ascii() && other.nfc().eq(name.nfc());
        let sensitive = self.around.sensitive;
        let landmarks = sensitive.landmarks().iter();
        let guarded = landmarks.filter_map(|own| path::below(own, directory)?.split('/').next()).find(is_same);
        let listed = || self.list(directory, usize::MAX).into_iter().find(|own| is_same(&own.as_str()));
        let is_matched = |form: &String| sensitive.is_protected(&path::join(directory, form));
        let matched = || [name.nfc().collect(), name.nfd().collect()].into_iter().find(is_matched);
        guarded.map(str::to_owned).or_else(matched).or_else(listed)
    }
}
