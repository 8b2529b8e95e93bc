//! Pathname expansion, against the disk and against the names that the policy guards.

use super::zsh::Glob;
use crate::evaluate::Shell;
use crate::path;
use crate::pattern::{self, Pattern};
use crate::process::{Follow, Kind, MOST_WORDS};
use crate::syntax::Dialect;
use crate::text::{Flow, NUMBER, Text, WORD, is_open, shape_of};

/// On a quick look, a glob that goes through more entries than this becomes a shape.
const MOST_ENTRIES: usize = 20_000;

impl Shell<'_> {
    /// Adds the matches of `pattern` to `fields`, or `word` itself if there are none.
    pub fn glob(&mut self, pattern: &str, word: Text, fields: &mut Vec<Text>) {
        let Glob { pattern, qualified, ignores_case, modifiers } = match self.scope.dialect {
            Dialect::Zsh => self.zsh_glob(pattern, &word),
            _ => Glob { pattern: pattern.into(), qualified: false, ignores_case: false, modifiers: String::new() },
        };
        let pattern = pattern.as_str();
        if !qualified && !ignores_case && Pattern::new(pattern).is_literal() {
            return fields.push(word);
        }
        let dotted = self.state.options.dotglob || qualified || self.state.options.extended_glob && ignores_case;
        if !self.spend(pattern.len() / 8) {
            return fields.push(word);
        }
        let mut matches = None;
        if !is_open(pattern) {
            self.looking(MOST_ENTRIES, |shell, budget| {
                matches = shell.matches(pattern, dotted, ignores_case, budget);
                matches.is_some()
            });
        }
        let Some(matches) = matches else {
            return fields.push(self.modified(&word.with(shape_of(pattern)).picked(), &modifiers));
        };
        // Which of the matches are meant depends on a number or a word that is not known.
        let word =
            Text { flow: Flow { partial: word.flow.partial || pattern.contains([NUMBER, WORD]), ..word.flow }, ..word };
        if !matches.is_empty() {
            let word = Text { flow: Flow { globbed: pattern.ends_with("/*") || pattern == "*", ..word.flow }, ..word };
            let matches = self.gathered(matches.into_iter().map(|path| word.with(path).picked()).collect(), MOST_WORDS);
            return fields.extend(matches.iter().map(|path| self.modified(path, &modifiers)));
        }
        // A guarded file may be there by the time the command runs.
        self.spend(16);
        let mut directory = String::new();
        pattern::escape_into(&mut directory, &self.resolve(".", Follow::All));
        let absolute = path::tidy(&path::from(&directory, pattern));
        let components: Vec<&str> = absolute.split('/').collect();
        let named = |landmark: &&String| {
            landmark.split('/').count() == components.len()
                && landmark.split('/').zip(&components).all(|(name, own)| name_matches(own, name))
        };
        let mut doubtful = word.clone();
        doubtful.flow.partial = true;
        if !matches!(components.last(), Some(&"*" | &".*")) {
            fields.extend(self.around.sensitive.landmarks().iter().filter(named).map(|name| doubtful.with(name)));
        }
        if self.state.options.failglob || self.scope.dialect == Dialect::Zsh {
            self.may_abandon();
        }
        if !self.state.options.nullglob || self.choose(2) == Some(1) {
            fields.push(word);
        }
    }

    /// The paths that match, or nothing if there is too much to look through.
    fn matches(&mut self, pattern: &str, dotted: bool, ignores_case: bool, budget: &mut usize) -> Option<Vec<String>> {
        let mut paths = vec![if pattern.starts_with('/') { "/".to_owned() } else { String::new() }];
        let mut is_listed = false;
        let deep = self.state.options.globstar || self.scope.dialect == Dialect::Zsh;
        let nocase = self.state.options.nocaseglob || ignores_case;
        for component in pattern.split('/').filter(|component| !component.is_empty()) {
            let compiled = Pattern::new(&if nocase { component.to_lowercase() } else { component.into() });
            let widened = component.contains([NUMBER, WORD]).then(|| {
                let component = if nocase { component.to_lowercase() } else { component.into() };
                Pattern::new(&component.replace(NUMBER, "?(-)+([0-9])").replace(WORD, "?*"))
            });
            is_listed = !compiled.is_literal();
            // Most names already differ in the plain start or end of the pattern.
            let is_plain = |c: char| !nocase && (c.is_ascii_alphanumeric() || c == '.' || c == '_');
            let start = &component[..component.len() - component.trim_start_matches(is_plain).len()];
            let end = &component[component.trim_end_matches(is_plain).len()..];
            if compiled.is_literal() && (!ignores_case || component == "." || component.starts_with("..")) {
                paths.iter_mut().for_each(|path| *path = path::join(path, &pattern::unescape(component)));
                continue;
            }
            let recursive = deep && component == "**";
            let mut pending = std::mem::take(&mut paths);
            if recursive {
                paths.clone_from(&pending);
            }
            while let Some(directory) = pending.pop() {
                let real = self.resolve(&path::join(&directory, "."), Follow::All);
                let names = self.list(&real, *budget + 1);
                *budget = budget.checked_sub(names.len()).filter(|_| !is_open(&real))?;
                for name in names.iter().filter(|name| dotted || !hides(component, name)) {
                    let fits = |name: String| {
                        compiled.matches(&name) || widened.as_ref().is_some_and(|widened| widened.matches(&name))
                    };
                    if name.starts_with(start)
                        && name.ends_with(end)
                        && fits(if nocase { name.to_lowercase() } else { name.clone() })
                    {
                        paths.push(path::join(&directory, name));
                    }
                    if recursive && self.kind(&path::join(&real, name)) == Some(Kind::Directory) {
                        pending.push(path::join(&directory, name));
                    }
                }
            }
        }
        paths.retain(|path| match pattern.ends_with('/') {
            true => self.is_directory(path),
            false => (is_listed && !pattern.ends_with("**")) || self.exists(path),
        });
        if pattern.ends_with('/') {
            paths.iter_mut().for_each(|path| path.push('/'));
        }
        paths.sort_unstable();
        Some(paths)
    }
}

fn hides(pattern: &str, name: &str) -> bool {
    name.starts_with('.')
        && !pattern.trim_start_matches('\\').starts_with('.')
        && !pattern.contains("(.")
        && !pattern.contains("|.")
}

fn name_matches(pattern: &str, name: &str) -> bool {
    let is_literal = || pattern.contains('\\') && pattern::unescape(pattern) == name;
    pattern == name
        || is_literal()
        || (pattern::is_pattern(pattern) && !hides(pattern, name) && pattern::matches(pattern, name))
}
